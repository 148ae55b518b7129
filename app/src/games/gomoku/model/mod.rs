//! The logic of the screens of Gomoku. It needs no browser, and is tested natively.

pub mod board_input;
pub mod coach;
pub mod correspondence;
pub mod current_game;
pub mod geometry;
pub mod graph;
pub mod job_slot;
pub mod online;
pub mod play;
pub mod puzzle;
pub mod puzzle_list;
pub mod review;
pub mod saved_games;
pub mod scene;
pub mod setup;
pub mod sound;
pub mod study;
#[cfg(test)]
mod testing;
pub mod title;
