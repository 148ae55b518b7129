//! The keyboard on Gomoku's screens.

use std::rc::Rc;

use dioxus::prelude::*;
use gloo_events::{EventListener, EventListenerOptions};
use tessera_app::platform::page;
use tessera_gomoku::{Point, SIZE};
use wasm_bindgen::JsCast;

/// Hears the keys of a screen, unless they are meant for a dialog, a field or the browser. `hear` is given the key's
/// name, and tells whether it had a use for it.
pub fn use_keys(hear: impl FnMut(String) -> bool + 'static) {
    let hear = use_callback(hear);
    use_hook(|| {
        let options = EventListenerOptions::enable_prevent_default();
        Rc::new(EventListener::new_with_options(&page::window(), "keydown", options, move |event| {
            let Some(event) = event.dyn_ref::<web_sys::KeyboardEvent>() else { return };
            let target = event.target().and_then(|it| it.dyn_into::<web_sys::Element>().ok());
            let owners = if ["Enter", " "].contains(&event.key().as_str()) {
                "dialog, input, select, button, a"
            } else {
                "dialog, input, select"
            };
            let is_taken = target.is_some_and(|it| matches!(it.closest(owners), Ok(Some(_))));
            if !(is_taken || event.ctrl_key() || event.meta_key() || event.alt_key()) && hear(event.key()) {
                event.prevent_default();
            }
        }))
    });
}

/// Where a key takes the cursor. A letter is a column, and the digits after it, which `typed` gathers, a row.
pub fn steer(cursor: Point, key: &str, typed: &mut String) -> Option<Point> {
    let before = std::mem::take(typed);
    let step = |direction| Some(cursor.moved(direction, 1).unwrap_or(cursor));
    match *key.to_ascii_lowercase().as_bytes() {
        [letter @ b'a'..=b'o'] => Point::new((letter - b'a').into(), cursor.row()),
        [b'0'..=b'9'] => {
            let in_row = |digits: &String| Point::new(cursor.column(), SIZE - digits.parse::<i32>().ok()?);
            *typed = [before + key, key.into()].into_iter().find(|it| in_row(it).is_some())?;
            in_row(typed)
        }
        _ => step(
            ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]
                .iter()
                .position(|it| *it == key)
                .map(|at| [(-1, 0), (1, 0), (0, -1), (0, 1)][at])?,
        ),
    }
}
