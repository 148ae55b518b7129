//! The parts of every screen that shows a performance: its canvas, its keys, and the controller behind them.

mod controller;
pub mod input;
mod keyboard;
mod preview;
mod scene;

pub use controller::{PlaybackController, use_playback};
pub use keyboard::Keyboard;
pub use preview::{Preview, Transport, use_watched_playback};
pub use scene::{Figures, Scene};
