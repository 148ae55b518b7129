//! What Gomoku shows, and how its models reach the browser.
#![cfg(target_arch = "wasm32")]

mod board;
pub mod card;
mod coach;
mod controls;
pub mod correspondence;
mod dialogs;
mod engine;
mod export;
mod frame_room;
pub mod games;
mod graph;
mod hints;
pub mod import;
mod keys;
pub mod online;
mod opening;
mod painter;
pub mod play;
mod play_state;
pub mod preferences;
pub mod puzzle;
mod puzzle_records;
pub mod puzzles;
pub mod review;
mod saved_games;
mod sound;
pub mod statistics;
pub mod study;
pub mod thumbnail;
pub mod words;
