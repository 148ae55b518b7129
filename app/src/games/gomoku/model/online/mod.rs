//! The logic of online play.

pub mod chat;
pub mod connection;
pub mod lobby;
pub mod notes;
pub mod ratings;
pub mod room;
#[cfg(test)]
mod testing;
