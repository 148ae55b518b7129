//! The score as text.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::page;
use wasm_bindgen::JsCast;
use web_sys::HtmlTextAreaElement;

use super::handle::EditorHandle;
use crate::games::piano::model::document;
use crate::games::piano::model::editor::{Event, caret};
use crate::games::piano::msg;
use crate::games::piano::screens::records::song_draft::DOCUMENT;
use crate::games::piano::screens::wording;
use crate::kit::ui::{Glyph, Icon};

/// The field is written to only when the text has changed elsewhere, which keeps input methods working.
fn show_text(field: &HtmlTextAreaElement, text: &str) {
    let old_text = field.value();
    if old_text == text {
        return;
    }
    let scroll_top = field.scroll_top();
    field.set_value(text);
    if page::document().active_element().is_some_and(|active| active == ***field) {
        let caret = caret::after_replacement(&old_text, text);
        let _ = field.set_selection_range(caret, caret);
    }
    field.set_scroll_top(scroll_top);
}

#[component]
pub fn ScoreTextField(editor: EditorHandle) -> Element {
    let mut field = use_signal(|| None::<HtmlTextAreaElement>);
    use_effect(move || {
        if let Some(field) = field() {
            show_text(&field, &DOCUMENT.read().content);
        }
    });
    let type_text = |event: FormEvent| {
        DOCUMENT.send(document::Event::Type { content: event.value().into(), at_ms: page::clock() });
    };
    let follow_caret = move || {
        if let Some(caret) = field().and_then(|field| field.selection_start().ok()?) {
            editor.send(Event::CaretMoved(caret));
        }
    };
    let select_error = move |_| {
        let (Some(field), Some(error)) = (field(), editor.peek().error.clone()) else { return };
        let start = caret::unit_offset(&DOCUMENT.peek().content, error.offset);
        let _ = field.set_selection_range(start, start + 1);
        page::focus(&field);
    };
    rsx! {
        div { class: "piano-text",
            textarea {
                aria_label: msg::piano_score_text(),
                spellcheck: false,
                autocapitalize: "none",
                "autocorrect": "off",
                onmounted: move |event| field.set(Some(event.as_web_event().unchecked_into())),
                oninput: type_text,
                onkeyup: move |_| follow_caret(),
                onclick: move |_| follow_caret(),
            }
            div { role: "status",
                if let Some(error) = &editor.read().error {
                    button { class: "note bad", "data-testid": "score-error", onclick: select_error,
                        Icon { glyph: Glyph::ALERT }
                        span { {wording::score_error(error)} }
                    }
                }
            }
        }
    }
}
