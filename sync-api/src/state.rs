//! The state that the HTTP side, the Gomoku rooms and the maintenance tasks all share.

use std::sync::OnceLock;

use tessera_referee::Alert;
use tokio::sync::{Notify, mpsc, watch};

use crate::auth::{self, AuthError, Caller, Token};
use crate::config::ServeOptions;
use crate::connections::ConnectionLimit;
use crate::notifier::ChangeNotifier;
use crate::store::{AccountId, Store};

pub struct ServerState {
    pub options: ServeOptions,
    pub store: Store,
    pub notifier: ChangeNotifier,
    pub connections: ConnectionLimit,
    /// The alerts that are sent here go out as notifications.
    pub alerts: mpsc::Sender<Alert>,
    /// The server has announced this origin as its own. Invitation links begin with it.
    pub address: OnceLock<String>,
    /// This wakes the rooms to look for players whose account has been disabled or deleted.
    pub account_check: Notify,
    is_stopping: watch::Sender<bool>,
}

impl ServerState {
    pub fn new(options: ServeOptions, store: Store, alerts: mpsc::Sender<Alert>) -> Self {
        let connections = ConnectionLimit::new(options.max_connections);
        Self {
            options,
            store,
            notifier: ChangeNotifier::default(),
            connections,
            alerts,
            address: OnceLock::new(),
            account_check: Notify::new(),
            is_stopping: watch::Sender::new(false),
        }
    }

    pub fn token_lifetime_ms(&self) -> u64 {
        self.options.token_lifetime.as_millis() as u64
    }

    pub async fn authenticate(&self, token: Token) -> Result<Caller, AuthError> {
        auth::authenticate(&self.store, token, self.token_lifetime_ms()).await
    }

    /// Makes an account's sockets and its seat follow a change at once, which may mean that they end.
    pub fn account_changed(&self, account: AccountId) {
        self.notifier.nudge(account);
        self.account_check.notify_one();
    }

    pub fn begin_shutdown(&self) {
        self.is_stopping.send_replace(true);
    }

    /// Waits until the server begins to shut down.
    pub async fn stopped(&self) {
        let _ = self.is_stopping.subscribe().wait_for(|is_stopping| *is_stopping).await;
    }
}
