//! The button that rebinds a key.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::page;
use wasm_bindgen::JsCast;

/// Once pressed, it shows `prompt` in place of its children, and gives `onkey` the code of the next physical key.
/// Escape ends the wait, and so does Tab, which moves the focus as usual.
#[component]
pub fn KeyButton(prompt: Element, onkey: EventHandler<String>, children: Element) -> Element {
    let mut is_listening = use_signal(|| false);
    let listen = move |event: MouseEvent| {
        // Safari does not give a clicked button the focus.
        let target = event.as_web_event().target().and_then(|it| it.dyn_into::<web_sys::Element>().ok());
        if let Some(button) = target.and_then(|it| it.closest("button").ok()?) {
            page::focus(&button);
        }
        is_listening.set(true);
    };
    let capture = move |event: KeyboardEvent| {
        let code = event.as_web_event().code();
        if is_listening() && !["Tab", ""].contains(&code.as_str()) {
            event.prevent_default();
            event.as_web_event().stop_propagation();
            // The Enter that has pressed the button may still be held.
            if !event.is_auto_repeating() {
                is_listening.set(false);
                if code != "Escape" {
                    onkey(code);
                }
            }
        }
    };
    rsx! {
        button {
            class: "button",
            aria_pressed: "{is_listening}",
            onclick: listen,
            onkeydown: capture,
            onblur: move |_| is_listening.set(false),
            if is_listening() { {prompt} } else { {children} }
        }
    }
}
