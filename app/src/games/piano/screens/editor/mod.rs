//! The editor: one score as text and as a piano roll, under a preview of its staff and its land.

mod desk;
pub mod draft;
mod entry;
mod files;
mod grid;
mod more;
mod preview;
mod recording;
mod roll;
mod text;

use dioxus::prelude::*;
use tessera_piano::Hand;
use tessera_piano::manual::Manual;

use super::board::{Keyboard, Scene};
use super::practice::BarField;
use super::show::Phase;
use super::{import, play, tune};
use crate::games::piano::msg;
use crate::games::piano::routes::Route;
use crate::kit::records::save::SaveForm;
use crate::kit::ui::{Choices, Glyph, Icon, IconButton, IconLink, Loading, dropped, use_title};
use desk::use_desk;
use draft::{EDITOR, HISTORY};
use entry::use_entry;
use more::More;
use preview::{listen, use_preview};

pub use files::{PianoEdit, open_new, open_text};

#[component]
pub fn PianoEditor() -> Element {
    use_title(msg::piano_editor());
    let restored = use_resource(|| EDITOR.restored());
    rsx! { if restored().is_some() { Editor {} } else { Loading {} } }
}

#[component]
fn Editor() -> Element {
    let desk = use_desk();
    let mut show = use_preview(desk);
    let onstroke = use_entry(desk, show);
    let (mut tab, mut octave, mut has_menu, mut has_help) =
        (use_signal(|| 0), use_signal(|| 4), use_signal(|| false), use_signal(|| false));
    use_effect(move || {
        show.manuals.set((
            Hand::BOTH.map(|hand| Manual::from_c(hand, octave() - hand as i32)).to_vec(),
            desk.reading.read().score.key,
        ))
    });
    let is_playing = use_memo(move || show.hud.read().phase == Phase::Playing);
    let head = use_memo(move || {
        if is_playing() {
            desk.reading.read().score.timeline.tick(show.hud.read().now, 100)
        } else {
            desk.cursor.cloned()
        }
    });
    let (bar, bars, has_notes) = desk
        .reading
        .with(|it| (it.score.timeline.bar_at(desk.cursor.cloned()), it.score.bars(), !it.score.notes.is_empty()));
    let go_to_bar = move |bar| {
        let start = desk.reading.peek().score.timeline.bar_start(bar);
        desk.move_cursor(start.into());
    };
    let mut has_recording = use_signal(|| false);
    rsx! {
        div { class: "piano piano-editor", "data-tab": ["text", "roll"][tab()], ondragover: |event| event.prevent_default(), ondrop: |event| import::open_first(dropped(&event)),
            div { class: "piano-head",
                IconLink { glyph: Glyph::BACK, label: msg::piano_back(), to: Route::Piano }
                h1 { {msg::piano_editor()} }
                Choices { label: msg::piano_view(), labels: [msg::piano_text(), msg::piano_roll()].map(String::from).to_vec(), chosen: tab(), onchoose: move |index| tab.set(index) }
                for (glyph, label, is_back) in [(Glyph::UNDO, msg::undo(), true), (Glyph::REDO, msg::piano_redo(), false)] {
                    IconButton { glyph, label, repeats: true, disabled: HISTORY.with(|it| if is_back { &it.past } else { &it.future }.is_empty()), onclick: move |()| draft::travel(is_back) }
                }
                IconButton { glyph: Glyph::SHEET, label: msg::piano_more(), onclick: move |()| has_menu.set(true) }
            }
            div { class: "piano-view", Scene { show } }
            div { class: "piano-transport",
                button { class: "button primary", disabled: !has_notes, onclick: move |_| listen(desk, show),
                    if is_playing() { Icon { glyph: Glyph::PAUSE } {msg::pause()} } else { Icon { glyph: Glyph::PLAY } {msg::play()} }
                }
                BarField { label: msg::piano_from_bar(), bar, bars: bars + 1, onchange: go_to_bar }
                button { class: "button", disabled: !has_notes || desk.error.read().is_some(), onclick: move |_| play::start(tune::DRAFT, if bar < bars { bar } else { 0 }), Icon { glyph: Glyph::FLAG } {msg::piano_try()} }
            }
            text::TextView { desk }
            // A roll that was hidden has no size to follow the cursor with.
            for key in [tab()] { roll::Roll { key: "{key}", desk, head } }
            div { class: "piano-entry",
                div {
                    for (glyph, label, by) in [(Glyph::PLUS, msg::piano_octave_up(), 1), (Glyph::MINUS, msg::piano_octave_down(), -1)] {
                        IconButton { glyph, label, repeats: true, disabled: !(2..=6).contains(&(octave() + by)), onclick: move |()| octave += by }
                    }
                }
                div { class: "piano-entry-keys", "data-hand": if (desk.tool)() == desk::Tool::Notes(Hand::Left) { "left" } else { "right" }, Keyboard { show, onstroke } }
            }
            SaveForm { editor: &EDITOR, hint: msg::piano_name_hint() }
            if has_menu() {
                More { onrecording: move |()| has_recording.set(true), onhelp: move |()| has_help.set(true), onclose: move |()| has_menu.set(false) }
            }
            if has_recording() {
                recording::RecordingDialog { is_playing: is_playing(), onlisten: move |()| listen(desk, show), onclose: move |()| has_recording.set(false) }
            }
            if has_help() { text::Help { onclose: move |()| has_help.set(false) } }
        }
    }
}
