//! A room's chat.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_gomoku::online::{MAX_CHAT_CHARS, Request};
use wasm_bindgen::JsCast;

use super::link::{ONLINE, send};
use super::words::Who;
use crate::games::gomoku::msg;
use crate::kit::ui::{Check, Glyph, Icon};

#[component]
pub fn Chat() -> Element {
    let mut field = use_hook(|| CopyValue::new(None::<web_sys::HtmlInputElement>));
    let lines = use_memo(|| ONLINE.read().chat.clone());
    // What was typed stays until the server has taken it, so that a refused line is not lost.
    let mut sent = use_hook(|| CopyValue::new(String::new()));
    use_effect(move || {
        let is_own = lines.read().last().zip(ONLINE.peek().you.as_ref()).is_some_and(|(line, you)| line.from == *you);
        field
            .cloned()
            .filter(|field| is_own && field.value() == std::mem::take(&mut *sent.write()))
            .inspect(|field| field.set_value(""));
    });
    let submit = move |event: FormEvent| {
        event.prevent_default();
        if let Some(text) = field.cloned().map(|field| field.value()).filter(|text| !text.trim().is_empty()) {
            sent.set(text.clone());
            send(Request::Say { text });
        }
    };
    rsx! {
        div { class: "online-chat",
            // The outer box is laid out from its end, which keeps the latest line in view.
            div { class: "online-log", role: "log", aria_label: msg::online_chat(), tabindex: "0",
                div {
                    for line in lines() {
                        p { Who { person: line.from } " " bdi { "{line.text}" } }
                    }
                }
            }
            form { onsubmit: submit,
                input {
                    r#type: "text",
                    aria_label: msg::online_message(),
                    placeholder: msg::online_message(),
                    autocomplete: "off",
                    maxlength: "{MAX_CHAT_CHARS}",
                    onmounted: move |event| field.set(event.as_web_event().dyn_into().ok()),
                }
                button { class: "icon-button", r#type: "submit", aria_label: msg::online_send(), Icon { glyph: Glyph::FORWARD } }
                Check { label: msg::online_mute(), checked: ONLINE.read().is_muted, onchange: |on| send(Request::Mute { on }) }
            }
        }
    }
}
