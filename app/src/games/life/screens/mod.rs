//! What Life shows, and how it reaches the browser.
#![cfg(target_arch = "wasm32")]

pub mod board;
pub mod card;
pub mod free;
pub mod lab;
pub mod list;
pub mod paint;
pub mod preferences;
pub mod replay;
pub mod statistics;
pub mod table;
