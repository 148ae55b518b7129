//! What Piano Runner shows, and how it reaches the browser.
//!
//! The first group of modules is what the screens are made of, and the second has the screens themselves.
#![cfg(target_arch = "wasm32")]

mod audio;
mod controls;
mod device;
pub mod paint;
pub mod preferences;
mod progress;
pub mod races;
pub mod records;
mod song_picture;
mod stage;
mod wording;

pub mod card;
pub mod editor;
pub mod gallery;
pub mod import;
pub mod menu;
mod options;
pub mod play;
pub mod replay;
pub mod scores;
pub mod skin;
pub mod statistics;
