//! The HTTP side: Warp routes over hyper, with the limits and timeouts that a public server needs.

mod account;
mod call;
mod error;
mod gomoku;
mod headers;
mod history;
mod listener;
mod live;
mod login;
mod metrics;
mod public;
mod room;
mod routes;
mod site;
mod socket;
mod sync;
mod upload;

use std::sync::Arc;

pub use listener::{accept, serve, tls_acceptor};
pub use metrics::serve_metrics;
pub use site::Site;
use tokio::sync::{Semaphore, watch};

use crate::auth::{Hasher, Throttle};
use crate::config::ServeOptions;
use crate::rooms::Rooms;
use crate::store::Store;
use crate::upkeep::Backups;

/// What every request shares.
pub struct App {
    pub store: Store,
    pub backups: Option<Backups>,
    pub hub: live::Hub,
    pub rooms: Arc<Rooms>,
    pub options: ServeOptions,
    site: Site,
    hasher: Hasher,
    throttle: Throttle,
    metrics: metrics::Metrics,
    upload_room: room::Room,
    download_room: room::Room,
    /// One permit for each further connection.
    connection_room: Arc<Semaphore>,
    stopping: watch::Sender<bool>,
}

impl App {
    pub fn new(options: ServeOptions, store: Store, backups: Option<Backups>, site: Site) -> Self {
        Self {
            store,
            backups,
            hub: live::Hub::default(),
            rooms: Rooms::new(options.grace),
            site,
            hasher: Hasher::default(),
            throttle: Throttle::default(),
            metrics: metrics::Metrics::default(),
            upload_room: room::Room::new(options.max_push.max(16 << 20)),
            download_room: room::Room::new(options.max_body.max(12 << 20)),
            connection_room: Arc::new(Semaphore::new(options.max_connections)),
            stopping: watch::Sender::new(false),
            options,
        }
    }

    /// Ends when the server begins to shut down.
    pub async fn stopped(&self) {
        let _ = self.stopping.subscribe().wait_for(|stopping| *stopping).await;
    }
}
