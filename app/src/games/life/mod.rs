//! Conway's Life on the classic board and in the Lab.

pub mod game;
mod model;
mod msg;
mod routes;
mod screens;
