//! Conway's Game of Life.

pub mod classic;
mod error;
pub mod preview;
pub mod rle;

pub use error::ParseError;
