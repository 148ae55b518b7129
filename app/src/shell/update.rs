//! Switching to a new version of the app.
#![cfg(target_arch = "wasm32")]

use dioxus::core::spawn_forever;
use tessera_app::platform::offline;

use crate::kit::lazy_chunk;

/// Loads the new version, and brings the boards that are open along.
pub fn update() {
    lazy_chunk::keep_work();
    spawn_forever(offline::apply_update());
}
