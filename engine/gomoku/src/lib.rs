//! Gomoku: the rules, the engine, the coach, and game files.

pub mod analysis;
mod board;
pub mod brain;
pub mod correspondence;
pub mod format;
mod game;
pub mod job;
mod level;
pub mod online;
pub mod opening;
mod opening_play;
mod point;
pub mod puzzle;
mod rating;
pub mod record;
mod refusal;
mod renju;
pub mod review;
pub mod search;
mod size;
pub mod study;

pub use board::{Board, Rule};
pub use game::{Game, Outcome};
pub use level::Level;
pub use opening_play::opening_step;
pub use point::{DIRECTIONS, Point, Stone};
pub use refusal::Refusal;
pub use renju::Foul;
pub use size::Size;
