//! The `tessera-engine` command, run as a process.
#![allow(clippy::unwrap_used)]

mod gomoku;
mod piano;
