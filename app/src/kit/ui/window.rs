//! What a screen asks of the window around it.

use std::cell::RefCell;
use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::page;
use tessera_app::platform::wake::WakeLock;

/// Names the tab. The browser's history keeps a title after a logout, so it must be a fixed text, and cannot hold the
/// name of a record or of a player. Dioxus's own `Title` needs `eval`, which the content policy forbids.
pub fn use_title(title: &'static str) {
    page::document().set_title(&if title.is_empty() { "Tessera".into() } else { format!("{title} · Tessera") });
}

/// Keeps the screen on during play.
pub fn use_awake(is_playing: bool) {
    let awake = use_hook(|| Rc::new(RefCell::new(None)));
    if awake.borrow().is_some() != is_playing {
        awake.replace(is_playing.then(WakeLock::keep));
    }
}

/// Navigates from anywhere, also from a task that has outlived its screen.
pub fn go(target: impl Into<NavigationTarget>) {
    if let Some(router) = dioxus::router::root_router() {
        router.push(target);
    }
}
