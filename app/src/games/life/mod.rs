//! Conway's Life is played on the classic board and in the Lab.

pub mod game;
mod model;
mod msg;
mod routes;
mod screens;
