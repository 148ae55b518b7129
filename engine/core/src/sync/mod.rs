//! Sync between a player's devices, by way of the server. `docs/contributors/sync.md` explains the rules.
//!
//! Both sides are written against small traits for storage and the network, so the simulation in this crate's
//! `tests/sync` runs exactly the code that ships.

pub mod client;
pub mod history;
pub mod mail;
mod predecessor;
pub mod server;
mod version;
pub mod wire;

pub use version::{Rev, Version};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
