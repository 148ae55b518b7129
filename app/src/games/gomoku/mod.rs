//! Gomoku: play on the device and online, review and puzzles.

pub mod game;
mod model;
mod msg;
mod routes;
mod screens;
