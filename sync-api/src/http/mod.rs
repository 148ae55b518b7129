//! The HTTP side: Warp routes over hyper, with the limits and timeouts that a public server needs.

mod account;
mod body_budget;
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
mod request_body;
mod routes;
mod site;
mod sync;
mod tls;
mod websocket;

use std::sync::Arc;

use body_budget::BodyMemoryBudget;
pub use listener::serve;
pub use metrics::serve_metrics;
pub use site::Site;
pub use tls::tls_acceptor;

use crate::auth::{PasswordHashPool, Throttle};
use crate::maintenance::Backups;
use crate::rooms::RoomService;
use crate::state::ServerState;

/// The state that all HTTP requests share.
pub struct HttpState {
    server: Arc<ServerState>,
    rooms: Arc<RoomService>,
    backups: Option<Backups>,
    site: Site,
    hasher: PasswordHashPool,
    throttle: Throttle,
    metrics: metrics::Metrics,
    upload_budget: BodyMemoryBudget,
    download_budget: BodyMemoryBudget,
}

impl HttpState {
    pub fn new(server: Arc<ServerState>, rooms: Arc<RoomService>, backups: Option<Backups>, site: Site) -> Self {
        Self {
            upload_budget: BodyMemoryBudget::new(server.options.max_push.max(16 << 20)),
            download_budget: BodyMemoryBudget::new(server.options.max_body.max(12 << 20)),
            server,
            rooms,
            backups,
            site,
            hasher: PasswordHashPool::default(),
            throttle: Throttle::default(),
            metrics: metrics::Metrics::default(),
        }
    }
}
