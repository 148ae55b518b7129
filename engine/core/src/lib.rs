//! Tessera's records and sync decisions. Nothing here knows any game: a game describes its records to this crate with
//! [`record::Kind`] values.
//!
//! Like every library under `engine`, this one has no clock, no I/O and no ambient randomness. Time, seeds, storage and
//! the network are arguments, so the browser, the server and the simulation run the very same code.

pub mod account;
pub mod digest;
pub mod json;
mod name;
pub mod random;
pub mod record;
pub mod sync;
pub mod text;
pub mod together;
pub mod varint;

/// A moment as milliseconds since 1970-01-01 UTC. Sync settles no conflict by it.
pub type Millis = u64;

pub const DAY_MS: Millis = 86_400_000;

/// The day of a moment in UTC, counted from 1970-01-01.
pub fn day_of(time: Millis) -> u64 {
    time / DAY_MS
}
