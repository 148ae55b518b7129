//! Online Gomoku. [`Hall`] is the one authority: a state machine with no clock and no I/O. [`Rooms`] runs it, and
//! connects it to the store and to the transports, which only carry messages.

mod chat;
mod connection;
mod engine;
mod hall;
mod keeper;
mod queue;
mod room;
mod round;
mod service;
pub mod tcp;
#[cfg(test)]
mod tests;
pub mod text;

pub use connection::{Wire, attend, read_json};
pub use service::Rooms;

/// Milliseconds on a clock that never goes back. Its start means nothing.
type Moment = u64;

/// A person in the hall, for as long as they are connected or have a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct MemberId(u64);
