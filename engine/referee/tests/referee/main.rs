//! The referee and the devices' mailboxes, joined by storage and a network that live in memory.
#![allow(clippy::unwrap_used)]

mod challenges;
mod clocks;
mod device;
#[path = "../../../core/tests/sync/disk.rs"]
#[allow(dead_code, reason = "the core's tests use all of it")]
mod disk;
mod friends;
mod games;
mod restores;
mod server;
mod simulation;
