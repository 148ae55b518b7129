//! Limits how much of something each party may hold at once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::Party;

/// Some of a party's units. Dropping this gives them back.
pub type Share = OwnedSemaphorePermit;

pub struct Shares {
    units_per_party: u32,
    parties: Mutex<HashMap<Party, Arc<Semaphore>>>,
}

impl Shares {
    pub fn new(units_per_party: u32) -> Self {
        Self { units_per_party, parties: Mutex::default() }
    }

    /// Waits until the party has that many units free. To ask for more than it may hold is to ask for all of them.
    pub async fn take(&self, party: Party, units: usize) -> Share {
        let units = units.min(self.units_per_party as usize) as u32;
        self.semaphore(party).acquire_many_owned(units).await.expect("these semaphores are never closed")
    }

    fn semaphore(&self, party: Party) -> Arc<Semaphore> {
        let mut parties = self.parties.lock().unwrap_or_else(PoisonError::into_inner);
        // Before the table grows, it forgets the parties that neither hold a share nor wait for one.
        if parties.len() == parties.capacity() {
            parties.retain(|_, semaphore| Arc::strong_count(semaphore) > 1);
            let in_use = parties.len();
            parties.reserve(in_use.max(64));
        }
        parties.entry(party).or_insert_with(|| Arc::new(Semaphore::new(self.units_per_party as usize))).clone()
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn a_party_waits_only_for_its_own_units_and_is_remembered_only_while_it_holds_some() {
        let shares = Shares::new(3);
        let take = |number: u128, units| shares.take(Party::Account(number.to_le_bytes()), units).now_or_never();
        let held = take(0, 2).unwrap();
        assert!((1..5_000).all(|other| take(other, 99).is_some()));
        assert!(shares.parties.lock().unwrap().len() < 500);
        assert!(take(0, 2).is_none() && take(0, 1).is_some());
        drop(held);
        assert!(take(0, 3).is_some());
    }
}
