//! The keyboard on Gomoku's screens.

use std::rc::Rc;

use dioxus::prelude::*;
use gloo_events::{EventListener, EventListenerOptions};
use tessera_app::platform::page;
use wasm_bindgen::JsCast;
use web_sys::KeyboardEvent;

/// Listens to the keys of a screen. `handle` gets the key's name, and returns whether it had a use for the key.
pub fn use_keys(handle: impl FnMut(String) -> bool + 'static) {
    let handle = use_callback(handle);
    use_hook(|| {
        let options = EventListenerOptions::enable_prevent_default();
        Rc::new(EventListener::new_with_options(&page::window(), "keydown", options, move |event| {
            let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
            if !is_meant_for_others(event) && handle(event.key()) {
                event.prevent_default();
            }
        }))
    });
}

/// Tells whether a key belongs to the browser, to a dialog, or to the control that has the focus.
fn is_meant_for_others(event: &KeyboardEvent) -> bool {
    let presses_buttons = ["Enter", " "].contains(&event.key().as_str());
    let owners =
        if presses_buttons { "dialog, input, textarea, select, button, a" } else { "dialog, input, textarea, select" };
    let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    let has_owner = target.is_some_and(|target| matches!(target.closest(owners), Ok(Some(_))));
    has_owner || event.ctrl_key() || event.meta_key() || event.alt_key()
}
