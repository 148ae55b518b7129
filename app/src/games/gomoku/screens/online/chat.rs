//! Shows a room's chat.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_gomoku::online::{MAX_CHAT_CHARS, Request};
use wasm_bindgen::JsCast;

use super::connection::{CONNECTION, request};
use super::seats::PersonName;
use crate::games::gomoku::model::online::chat::MessageField;
use crate::games::gomoku::msg;
use crate::kit::ui::{Check, Glyph, Icon};

#[component]
pub fn ChatPanel() -> Element {
    let mut input = use_hook(|| CopyValue::new(None::<web_sys::HtmlInputElement>));
    let mut field = use_hook(|| CopyValue::new(MessageField::default()));
    let lines = use_memo(|| CONNECTION.read().session.chat.lines.clone());
    let is_muted = use_memo(|| CONNECTION.read().session.chat.is_muted);
    use_effect(move || {
        let last_line = lines.read().last().cloned();
        let you = CONNECTION.peek().session.you.clone();
        if let (Some(line), Some(you), Some(input)) = (last_line, you, input.cloned())
            && field.write().line_arrived(&line, &you, &input.value())
        {
            input.set_value("");
        }
    });
    let submit = move |event: FormEvent| {
        event.prevent_default();
        if let Some(say) = input.cloned().and_then(|input| field.write().submit(input.value())) {
            request(say);
        }
    };
    rsx! {
        div { class: "online-chat",
            // The outer box is laid out from its end, which keeps the latest line in view.
            div { class: "online-log", role: "log", aria_label: msg::online_chat(), tabindex: "0",
                div {
                    for line in lines() {
                        p { PersonName { person: line.from } " " bdi { "{line.text}" } }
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
                    onmounted: move |event| input.set(event.as_web_event().dyn_into().ok()),
                }
                button { class: "icon-button", r#type: "submit", aria_label: msg::online_send(),
                    Icon { glyph: Glyph::FORWARD }
                }
                Check { label: msg::online_mute(), checked: is_muted(), onchange: |on| request(Request::Mute { on }) }
            }
        }
    }
}
