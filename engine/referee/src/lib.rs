//! The server's decisions about friends, challenges and games by correspondence.
//!
//! A [`Referee`] changes things within one transaction, and a [`Reader`] shows them. Both reach the database only through
//! the traits [`Registry`] and [`RegistryMut`], and are told the time, so the simulation runs the code that ships.

mod acts;
mod challenges;
mod clock;
mod friends;
mod games;
mod invitations;
mod items;
mod leaving;
mod listing;
mod recovery;
mod referee;
mod registry;

pub use acts::{CheckedAct, Received};
pub use clock::HEARTBEAT_MS;
pub use referee::{Alert, Effects, News, Referee};
pub use registry::{Error, Reader, Registry, RegistryMut, Result};
