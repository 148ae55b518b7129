//! Blocks: its menu, play, replays and scores.

pub mod game;
mod model;
mod msg;
mod routes;
mod screens;
