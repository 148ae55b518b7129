//! Piano Runner: its songs, play, practice, replays, scores and editor.

pub mod game;
mod model;
mod msg;
mod routes;
mod screens;
