//! The `tessera` command, as operators and scripts use it.
#![allow(clippy::unwrap_used)]

mod accounts;
mod connections;
mod durability;
mod gallery;
mod harness;
mod leaderboards;
mod records;
mod rooms;
mod site;
mod terminal;
mod upkeep;
