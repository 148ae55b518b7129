//! The chat of a game by correspondence.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_gomoku::correspondence::Step;
use tessera_gomoku::online::MAX_CHAT_CHARS;
use wasm_bindgen::JsCast;

use super::{steps, words};
use crate::games::gomoku::model::correspondence::listed::ListedGame;
use crate::games::gomoku::msg;
use crate::kit::text;
use crate::kit::ui::{Glyph, Icon};

/// `draft` outlives the dialog, so that closing it loses no typing.
#[component]
pub fn Chat(listed: ReadSignal<ListedGame>, draft: CopyValue<String>) -> Element {
    let mut input = use_hook(|| CopyValue::new(None::<web_sys::HtmlInputElement>));
    // A second press of Enter must not send the line again while it is being saved.
    let mut is_edited = use_hook(|| CopyValue::new(true));
    let submit = move |event: FormEvent| {
        event.prevent_default();
        let Some(input) = input.cloned().filter(|input| !input.value().trim().is_empty()) else { return };
        let line = input.value();
        if !is_edited.replace(false) {
            return;
        }
        // The field is emptied only once the line is safe.
        steps::take_then(&listed.read().view.game.id, &Step::Say(line.clone()), move || {
            if input.value() == line {
                input.set_value("");
                _ = draft.try_write().map(|mut draft| draft.clear());
            }
        });
    };
    let ListedGame { view, delivered_lines, .. } = &*listed.read();
    rsx! {
        div { class: "online-chat",
            div { class: "online-log", role: "log", aria_label: msg::online_chat(), tabindex: "0",
                div {
                    for (index, line) in view.game.chat.iter().enumerate() {
                        p {
                            span { class: "online-who",
                                bdi { {words::name(view.game.seat(line.by))} }
                                " "
                                small { if index < *delivered_lines { {text::time(line.at)} } else { {msg::correspondence_made()} } }
                            }
                            br {}
                            bdi { "{line.text}" }
                        }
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
                    initial_value: draft.cloned(),
                    oninput: move |event| {
                        draft.set(event.value());
                        is_edited.set(true);
                    },
                    onmounted: move |event| input.set(event.as_web_event().dyn_into().ok()),
                }
                button { class: "icon-button", r#type: "submit", aria_label: msg::online_send(), Icon { glyph: Glyph::FORWARD } }
            }
        }
    }
}
