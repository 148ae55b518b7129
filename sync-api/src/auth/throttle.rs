//! Allows so many events an hour for each key, all at once if need be.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use tessera_engine::Millis;

const HOUR_MS: u64 = 3_600_000;
const MAX_KEYS: usize = 100_000;

/// Each event pushes a key's debt further into the future; time pays it off.
#[derive(Default)]
pub struct Throttle {
    paid_at: Mutex<HashMap<String, Millis>>,
}

impl Throttle {
    /// Counts one event against every `(key, events an hour)`, or against none. If it is refused,
    /// the error is the number of seconds to wait.
    pub fn charge(&self, budgets: &[(String, usize)], now: Millis) -> Result<(), u64> {
        let mut paid_at = self.paid_at.lock().unwrap_or_else(PoisonError::into_inner);
        let after = |paid_at: &HashMap<String, Millis>, (key, per_hour): &(String, usize)| {
            // If the clock has been put back, the debt still ends within the hour.
            paid_at.get(key).map_or(now, |&time| time.clamp(now, now + HOUR_MS)) + HOUR_MS / *per_hour as u64
        };
        let wait_ms = budgets.iter().map(|budget| after(&paid_at, budget).saturating_sub(now + HOUR_MS)).max();
        if let Some(wait_ms @ 1..) = wait_ms {
            return Err(wait_ms.div_ceil(1_000));
        }
        // Under a flood of keys, the smallest debts are forgiven first.
        let mut forgiven_ms = 0;
        while paid_at.len() >= MAX_KEYS - if forgiven_ms > 0 { MAX_KEYS / 4 } else { 0 } {
            paid_at.retain(|_, time| *time > now + forgiven_ms);
            forgiven_ms = forgiven_ms * 2 + 1_000;
        }
        for budget in budgets {
            let time = after(&paid_at, budget);
            paid_at.insert(budget.0.clone(), time);
        }
        Ok(())
    }

    /// Takes a charge back. Charging first keeps guesses made in parallel from slipping through.
    pub fn refund(&self, budgets: &[(String, usize)]) {
        let mut paid_at = self.paid_at.lock().unwrap_or_else(PoisonError::into_inner);
        for (key, per_hour) in budgets {
            paid_at.entry(key.clone()).and_modify(|time| *time = time.saturating_sub(HOUR_MS / *per_hour as u64));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_runs_out_and_comes_back_with_time() {
        let (throttle, budget) = (Throttle::default(), [("ada".to_owned(), 3)]);
        assert_eq!([0; 4].map(|now| throttle.charge(&budget, now)), [Ok(()), Ok(()), Ok(()), Err(1_200)]);
        assert_eq!(throttle.charge(&[("bo".into(), 3)], 0), Ok(()));
        assert_eq!([1_200_000; 2].map(|now| throttle.charge(&budget, now)), [Ok(()), Err(1_200)]);
        throttle.refund(&budget);
        assert_eq!(throttle.charge(&budget, 1_200_000), Ok(()));
    }

    #[test]
    fn a_flood_of_keys_is_bounded_and_frees_no_real_debtor() {
        let (throttle, budget) = (Throttle::default(), [("ada".to_owned(), 1)]);
        throttle.charge(&budget, 0).unwrap();
        (0..MAX_KEYS + 10).for_each(|key| throttle.charge(&[(key.to_string(), 600)], 0).unwrap());
        assert!(throttle.paid_at.lock().unwrap().len() < MAX_KEYS && throttle.charge(&budget, 0).is_err());
    }
}
