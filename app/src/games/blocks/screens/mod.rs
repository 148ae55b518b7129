//! What Blocks shows, and how it reaches the browser.
#![cfg(target_arch = "wasm32")]

pub mod card;
pub mod challenge;
pub mod controls;
pub mod keys;
pub mod menu;
pub mod pad;
pub mod paint;
pub mod play;
pub mod preferences;
pub mod result;
pub mod scores;
pub mod session;
pub mod set_aside;
pub mod settings;
pub mod shelf;
pub mod statistics;
pub mod viewer;
pub mod words;
