//! Tessera's rules, record formats and sync decisions.
//!
//! The library has no clock, no I/O and no ambient randomness: time, seeds, storage and the
//! network are arguments. The browser and the server therefore run the very same code.

pub mod account;
pub mod blocks;
pub mod digest;
pub mod gomoku;
pub mod life;
pub mod piano;
pub mod random;
pub mod record;
pub mod sync;
pub mod text;
mod varint;

/// A moment as milliseconds since 1970-01-01 UTC. Sync settles no conflict by it.
pub type Millis = u64;
