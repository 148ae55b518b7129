//! The games. Each has a `model`, its `screens`, and a `Game` value that tells the shell about it.

pub mod blocks;
pub mod gomoku;
pub mod life;
pub mod piano;
