//! Passes the news that an account has changed from whoever wrote to it to its connected devices.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use tokio::sync::watch;

use crate::store::AccountId;

/// Wakes the live sockets of an account, which then read for themselves what has changed.
#[derive(Default)]
pub struct ChangeNotifier {
    accounts: Mutex<HashMap<AccountId, watch::Sender<()>>>,
}

impl ChangeNotifier {
    fn accounts(&self) -> std::sync::MutexGuard<'_, HashMap<AccountId, watch::Sender<()>>> {
        self.accounts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn nudge(&self, account: AccountId) {
        if let Some(sockets) = self.accounts().get(&account) {
            sockets.send_replace(());
        }
    }

    pub fn is_connected(&self, account: AccountId) -> bool {
        self.accounts().contains_key(&account)
    }

    pub fn socket_count(&self) -> usize {
        self.accounts().values().map(watch::Sender::receiver_count).sum()
    }

    pub fn subscribe(&self, account: AccountId) -> watch::Receiver<()> {
        self.accounts().entry(account).or_default().subscribe()
    }

    pub fn unsubscribe(&self, account: AccountId, receiver: watch::Receiver<()>) {
        let mut accounts = self.accounts();
        drop(receiver);
        if accounts.get(&account).is_some_and(watch::Sender::is_closed) {
            accounts.remove(&account);
        }
    }
}
