//! The score as text.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::page;
use wasm_bindgen::JsCast;
use web_sys::HtmlTextAreaElement;

use super::desk::Desk;
use super::draft::{self, TEXT};
use crate::games::piano::msg;
use crate::games::piano::screens::words;
use crate::kit::ui::{Dialog, Glyph, Icon};

/// A field counts in UTF-16 units, and a text in bytes.
fn byte_offset(text: &str, units: u32) -> usize {
    let mut ends = text
        .char_indices()
        .scan(0, |seen, (offset, letter)| Some((std::mem::replace(seen, *seen + letter.len_utf16()), offset)));
    ends.find(|end| end.0 >= units as usize).map_or(text.len(), |end| end.1)
}

#[component]
pub fn TextView(desk: Desk) -> Element {
    let mut field = use_signal(|| None::<HtmlTextAreaElement>);
    // The field is written to only when the text changes by itself, which keeps input methods working.
    use_effect(move || {
        let text = TEXT();
        let Some((field, old)) = field().map(|field| (field.clone(), field.value())).filter(|it| it.1 != *text) else {
            return;
        };
        // The caret goes to the end of what has changed.
        let same_start = old
            .chars()
            .zip(text.chars())
            .take_while(|pair| pair.0 == pair.1)
            .map(|pair| pair.0.len_utf16())
            .sum::<usize>();
        let same_end = old
            .chars()
            .rev()
            .zip(text.chars().rev())
            .take_while(|pair| pair.0 == pair.1)
            .map(|pair| pair.0.len_utf16());
        let (caret, top) =
            ((text.encode_utf16().count() - same_end.sum::<usize>()).max(same_start) as u32, field.scroll_top());
        field.set_value(&text);
        if page::document().active_element().is_some_and(|active| active == **field) {
            let _ = field.set_selection_range(caret, caret);
        }
        field.set_scroll_top(top);
    });
    let follow_caret = move || {
        let Some(caret) = field().and_then(|field| field.selection_start().ok()?) else { return };
        let caret = byte_offset(&TEXT.peek(), caret);
        let place = desk
            .reading
            .peek()
            .places
            .iter()
            .rev()
            .filter(|place| place.0 <= caret)
            .max_by_key(|place| place.0)
            .copied();
        place.inspect(|place| desk.move_cursor(place.1.into()));
    };
    let go_to_error = move |_| {
        let (Some(field), Some(error), text) = (field(), desk.error.cloned(), TEXT()) else { return };
        let at = text.get(..error.offset).unwrap_or(&text).encode_utf16().count() as u32;
        let _ = field.set_selection_range(at, at + 1);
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
                oninput: move |event| draft::type_in(&event.value()),
                onkeyup: move |_| follow_caret(),
                onclick: move |_| follow_caret(),
            }
            div { role: "status",
                if let Some(error) = desk.error.cloned() {
                    button { class: "note bad", "data-testid": "score-error", onclick: go_to_error, Icon { glyph: Glyph::ALERT } span { {words::score_error(&error)} } }
                }
            }
        }
    }
}

#[component]
pub fn Help(onclose: EventHandler<()>) -> Element {
    let rows = [
        ("1=G 3/4 tempo=96", msg::piano_help_header()),
        ("1 2 3 4 5 6 7 0", msg::piano_help_notes()),
        ("1' 1, #4 b7", msg::piano_help_octaves()),
        ("1 -  1.  1_  1__", msg::piano_help_lengths()),
        ("(1 2)_  (3: 1 2 3)_", msg::piano_help_groups()),
        ("[1 3 5]  1~ 1", msg::piano_help_chords()),
        ("R:  L:  |  |: :|", msg::piano_help_hands()),
        ("{boss} {end}", msg::piano_help_boss()),
        ("{monster} {beam} {volley}", msg::piano_help_hazards()),
        ("2\n3030405050403020", msg::piano_help_compact()),
    ];
    rsx! {
        Dialog { title: msg::piano_help(), onclose,
            dl { class: "piano-help", for (example, meaning) in rows { dt { code { "{example}" } } dd { "{meaning}" } } }
            p { class: "muted small", {msg::piano_help_roll()} }
        }
    }
}
