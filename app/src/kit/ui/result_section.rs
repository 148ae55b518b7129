//! The frame of the card that ends a game in real time, which appears while the player's hands are still at work.

use std::rc::Rc;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::{page, sleep};
use wasm_bindgen::JsCast;

/// A player who has touched nothing for this long has stopped playing.
const STILL_MS: u32 = 800;

/// The card takes the focus itself, so that no key presses one of its buttons. It is guarded until the player has
/// stopped playing: the styles keep taps from its buttons, and Escape does not reach the screen.
#[component]
pub fn ResultSection(class: &'static str, test_id: &'static str, label: String, children: Element) -> Element {
    let mut is_guarded = use_signal(|| true);
    let mut wait = use_future(move || async move {
        sleep(STILL_MS).await;
        is_guarded.set(false);
    });
    let on_input = use_callback(move |event: web_sys::Event| {
        if !*is_guarded.peek() {
            return;
        }
        if event.dyn_ref::<web_sys::KeyboardEvent>().is_some_and(|key| key.code() == "Escape") {
            // The player meant to pause the game that has just ended.
            event.stop_propagation();
        } else {
            wait.restart();
        }
    });
    use_hook(|| {
        Rc::new(page::intercept(["keydown", "pointerdown", "pointerup"], move |event| on_input(event.clone())))
    });
    rsx! {
        section {
            class,
            "data-testid": test_id,
            "data-guarded": "{is_guarded}",
            aria_label: "{label}",
            tabindex: "-1",
            onmounted: |event| page::focus(&event.as_web_event()),
            {children}
        }
    }
}
