//! The state that the HTTP side, the Gomoku rooms and the maintenance tasks all share.

use tokio::sync::watch;

use crate::auth::{self, AuthError, Caller, Token};
use crate::config::ServeOptions;
use crate::connections::ConnectionLimit;
use crate::notifier::ChangeNotifier;
use crate::store::Store;

pub struct ServerState {
    pub options: ServeOptions,
    pub store: Store,
    pub notifier: ChangeNotifier,
    pub connections: ConnectionLimit,
    is_stopping: watch::Sender<bool>,
}

impl ServerState {
    pub fn new(options: ServeOptions, store: Store) -> Self {
        let connections = ConnectionLimit::new(options.max_connections);
        Self {
            options,
            store,
            notifier: ChangeNotifier::default(),
            connections,
            is_stopping: watch::Sender::new(false),
        }
    }

    pub fn token_lifetime_ms(&self) -> u64 {
        self.options.token_lifetime.as_millis() as u64
    }

    pub async fn authenticate(&self, token: Token) -> Result<Caller, AuthError> {
        auth::authenticate(&self.store, token, self.token_lifetime_ms()).await
    }

    pub fn begin_shutdown(&self) {
        self.is_stopping.send_replace(true);
    }

    /// Waits until the server begins to shut down.
    pub async fn stopped(&self) {
        let _ = self.is_stopping.subscribe().wait_for(|is_stopping| *is_stopping).await;
    }
}
