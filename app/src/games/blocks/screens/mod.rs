//! What Blocks shows, and how it reaches the browser.
#![cfg(target_arch = "wasm32")]

mod board;
mod board_canvas;
pub mod card;
pub mod challenge;
mod controls_dialog;
mod figures;
mod hints;
mod input_devices;
mod menu;
mod painter;
pub mod play;
pub mod preferences;
pub mod races;
mod result;
mod saved_games;
pub mod scores;
pub mod session;
pub mod statistics;
pub mod thumbnail;
mod touch_buttons;
pub mod viewer;
mod well_painter;
pub mod words;
