//! The editor: one score as text and as a piano roll, under a preview of its staff and its land.

mod files;
mod handle;
mod help;
mod keys;
mod menu;
mod preview;
mod recording;
mod roll;
mod roll_painter;
mod text_field;
mod tools;

use dioxus::prelude::*;
use tessera_piano::Hand;
use tessera_piano::record::song_id;

use super::controls::BarField;
use super::records::song_draft::{DOCUMENT, EDITOR};
use super::stage::{Keyboard, PlaybackController, Scene};
use super::{import, play};
use crate::games::piano::model::document::{self, Direction};
use crate::games::piano::model::editor::{Event, OCTAVES, Tool};
use crate::games::piano::model::song::FULL_TEMPO;
use crate::games::piano::msg;
use crate::games::piano::routes::Route;
use crate::kit::model::phase::Phase;
use crate::kit::records::save::SaveForm;
use crate::kit::ui::{Choices, Glyph, Icon, IconButton, IconLink, Loading, dropped, use_title};
use handle::{EditorHandle, use_editor};
use menu::{EditorDialog, EditorDialogs};

pub use files::PianoEdit;

#[component]
pub fn PianoEditor() -> Element {
    use_title(msg::piano_editor());
    let restored = use_resource(|| EDITOR.restored());
    rsx! { if restored().is_some() { EditorScreen {} } else { Loading {} } }
}

#[component]
fn EditorScreen() -> Element {
    let editor = use_editor();
    let playback = preview::use_preview(editor);
    let onstroke = keys::use_keys(editor, playback);
    let mut tab = use_signal(|| 0);
    let mut dialog = use_signal(|| None);
    let playhead = use_memo(move || match playback.phase.cloned() {
        Phase::Playing => editor.read().score().timeline.tick(playback.hud.read().position, FULL_TEMPO),
        _ => editor.read().cursor,
    });
    let written_hand = if editor.read().tool == Tool::Notes(Hand::Left) { "left" } else { "right" };
    let open_menu = move |()| dialog.set(Some(EditorDialog::Menu));
    rsx! {
        div {
            class: "piano piano-editor",
            "data-tab": ["text", "roll"][tab()],
            ondragover: |event| event.prevent_default(),
            ondrop: |event| import::open_first(dropped(&event)),
            div { class: "piano-head",
                IconLink { glyph: Glyph::BACK, label: msg::piano_back(), to: Route::Piano }
                h1 { {msg::piano_editor()} }
                Choices {
                    label: msg::piano_view(),
                    labels: [msg::piano_text(), msg::piano_roll()].map(String::from).to_vec(),
                    chosen: tab(),
                    onchoose: move |index| tab.set(index),
                }
                HistoryButtons {}
                IconButton { glyph: Glyph::SHEET, label: msg::piano_more(), onclick: open_menu }
            }
            div { class: "piano-view", Scene { playback } }
            EditorTransport { editor, playback }
            text_field::ScoreTextField { editor }
            // A roll that was hidden had no size to follow the cursor with, so the key makes a new one.
            for key in [tab()] { roll::PianoRoll { key: "{key}", editor, playhead } }
            div { class: "piano-entry",
                OctaveButtons { editor }
                div { class: "piano-entry-keys", "data-hand": written_hand, Keyboard { playback, onstroke } }
            }
            SaveForm { editor: &EDITOR, hint: msg::piano_name_hint() }
            EditorDialogs { dialog, editor, playback }
        }
    }
}

#[component]
fn HistoryButtons() -> Element {
    let buttons = [
        (Glyph::UNDO, msg::undo(), Direction::Undo, DOCUMENT.read().can_undo()),
        (Glyph::REDO, msg::piano_redo(), Direction::Redo, DOCUMENT.read().can_redo()),
    ];
    let travel = |direction| DOCUMENT.send(document::Event::Travel(direction));
    rsx! {
        for (glyph, label, direction, is_possible) in buttons {
            IconButton { glyph, label, repeats: true, disabled: !is_possible, onclick: move |()| travel(direction) }
        }
    }
}

#[component]
fn EditorTransport(editor: EditorHandle, playback: PlaybackController) -> Element {
    let state = editor.read();
    let is_empty = state.score().notes.is_empty();
    let is_playing = playback.phase.cloned() == Phase::Playing;
    let try_song = move |_| play::start(song_id::DRAFT, editor.peek().start_bar());
    rsx! {
        div { class: "piano-transport",
            button { class: "button primary", disabled: is_empty, onclick: move |_| preview::toggle(editor, playback),
                Icon { glyph: if is_playing { Glyph::PAUSE } else { Glyph::PLAY } }
                if is_playing { {msg::pause()} } else { {msg::play()} }
            }
            BarField {
                label: msg::piano_from_bar(),
                bar: state.cursor_bar(),
                bar_count: state.score().bars() + 1,
                onchange: move |bar| editor.send(Event::GoToBar(bar)),
            }
            button { class: "button", disabled: is_empty || state.error.is_some(), onclick: try_song,
                Icon { glyph: Glyph::FLAG }
                {msg::piano_try()}
            }
        }
    }
}

#[component]
fn OctaveButtons(editor: EditorHandle) -> Element {
    let buttons = [(Glyph::PLUS, msg::piano_octave_up(), 1), (Glyph::MINUS, msg::piano_octave_down(), -1)];
    rsx! {
        div {
            for (glyph, label, by) in buttons {
                IconButton {
                    glyph,
                    label,
                    repeats: true,
                    disabled: !OCTAVES.contains(&(editor.read().octave + by)),
                    onclick: move |()| editor.send(Event::ShiftOctave(by)),
                }
            }
        }
    }
}
