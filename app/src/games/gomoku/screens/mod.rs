//! What Gomoku shows, and how it reaches the browser.
#![cfg(target_arch = "wasm32")]

pub mod board;
pub mod card;
pub mod coach;
pub mod engine;
pub mod files;
pub mod games;
pub mod graph;
pub mod keys;
pub mod online;
pub mod options;
pub mod paint;
pub mod play;
pub mod preferences;
pub mod puzzle;
pub mod puzzles;
pub mod review;
pub mod session;
pub mod shelf;
pub mod statistics;
pub mod words;
