//! The shipping client and server code, joined by storage and a network that live in memory.
#![allow(clippy::unwrap_used)]

mod device;
mod disk;
mod games;
mod ledger;
mod network;
mod scenarios;
mod server;
mod simulation;
