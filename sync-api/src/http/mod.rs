//! The HTTP side: Warp routes over hyper, with the limits and timeouts that a public server needs.

mod account;
mod answers;
mod call;
mod device_link;
mod download;
mod error;
mod friends;
mod games;
mod gomoku;
mod headers;
mod history;
mod listener;
mod live;
mod login;
mod mailbox;
mod metrics;
mod notifications;
mod paced_stream;
mod passwords;
mod public;
mod push_checks;
mod request_body;
mod routes;
mod site;
mod spool;
mod sync;
mod websocket;

use std::path::PathBuf;
use std::sync::Arc;

pub use listener::serve;
pub use metrics::serve_metrics;
pub use site::Site;

use crate::auth::{Throttle, hashing_pool};
use crate::fairness::{FairPool, Shares};
use crate::maintenance::Backups;
use crate::rooms::RoomService;
use crate::state::ServerState;

/// The state that all HTTP requests share.
pub struct HttpState {
    server: Arc<ServerState>,
    rooms: Arc<RoomService>,
    backups: Option<Backups>,
    site: Site,
    hashing: FairPool,
    throttle: Throttle,
    device_links: std::sync::Mutex<crate::auth::DeviceLinks>,
    metrics: metrics::Metrics,
    spool_space: Arc<spool::SpoolSpace>,
    answers: answers::AnswerBuilders,
    push_checks: push_checks::PushChecks,
    /// This thread replays the results that come with challenges.
    run_checks: FairPool,
    /// An account has one unit for each 64 KiB of acts that it may have in memory.
    act_memory: Shares,
}

impl HttpState {
    /// Large bodies that are on their way are kept in nameless files in `spool_folder`.
    pub fn new(
        server: Arc<ServerState>,
        rooms: Arc<RoomService>,
        backups: Option<Backups>,
        site: Site,
        spool_folder: PathBuf,
    ) -> Self {
        let largest_body_bytes = server.options.max_push.max(server.options.max_body);
        Self {
            spool_space: Arc::new(spool::SpoolSpace::new(spool_folder, largest_body_bytes)),
            answers: answers::AnswerBuilders::default(),
            push_checks: push_checks::PushChecks::new(server.options.max_push),
            server,
            rooms,
            backups,
            site,
            hashing: hashing_pool(),
            run_checks: FairPool::new(1),
            act_memory: Shares::new(32),
            throttle: Throttle::default(),
            device_links: Default::default(),
            metrics: metrics::Metrics::default(),
        }
    }
}
