//! The `tessera` command, as operators and scripts use it.
#![allow(clippy::unwrap_used)]

mod accounts;
mod backups;
mod connections;
mod durability;
mod gallery;
mod harness;
mod history;
mod leaderboards;
mod operations;
mod published_songs;
mod records;
mod recovery;
mod restores;
mod rooms;
mod site;
mod terminal;
mod visibility;
