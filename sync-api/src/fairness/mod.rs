//! Shares the server's time and memory between those who ask for them, so that a greedy client holds up only itself.

mod pool;
mod queue;
mod schedule;
mod shares;

use std::net::IpAddr;

pub use pool::{FairPool, JobPanicked};
pub use queue::FairQueue;
pub use shares::{Share, Shares};

/// The one on whose behalf some work is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Party {
    Account([u8; 16]),
    /// A client that is not logged in is known only by its address.
    Address(IpAddr),
    /// The server's own work, and whatever is too short to be worth telling apart.
    Server,
}
