//! What the games and the shell share. It knows no game.
//!
//! The modules are listed from the lowest up, and each imports only those before it.

pub mod model;

pub mod text;

pub mod session;

pub mod ui;

pub mod account_api;
pub mod change;
pub mod lazy_chunk;
pub mod preferences;
pub mod sound;

pub mod records;

pub mod together;

pub mod game;
