//! The app's side of `recovery.js`, which puts a screen of its own in the app's place after a crash.
#![cfg(target_arch = "wasm32")]

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::platform::page::{announce, listen, window};

use crate::kit::lazy_chunk;

pub fn watch() {
    // An exception that has passed through the wasm can stop Dioxus without a panic. Then no task runs.
    let answer = Callback::new(|()| _ = spawn_forever(async { announce("tessera-pong", "") }));
    listen(&window(), "tessera-ping", move |_| answer(()));
    // This may well panic too, but by then the screen is up.
    let stash = Callback::new(|()| lazy_chunk::keep_work());
    listen(&window(), "tessera-stash", move |_| stash(()));
}
