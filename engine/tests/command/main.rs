//! The `tessera-engine` command, run as a process.
#![allow(clippy::unwrap_used)]

mod files;
mod gomoku;
mod piano;
