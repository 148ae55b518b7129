//! Entering notes by playing them, and the editor's other keys.

use dioxus::prelude::*;
use tessera_app::platform::page;
use wasm_bindgen::JsCast;

use super::handle::EditorHandle;
use super::{preview, roll};
use crate::games::piano::model::document::{self, Direction};
use crate::games::piano::model::editor::Event;
use crate::games::piano::model::strokes::Stroke;
use crate::games::piano::screens::records::song_draft::DOCUMENT;
use crate::games::piano::screens::stage::PlaybackController;
use crate::games::piano::screens::stage::input::{is_meant_elsewhere, use_input};

fn is_roll_in_use() -> bool {
    roll::canvas_element().is_some_and(|roll| roll.client_width() > 0) && !page::has_open_dialog()
}

/// Returns the handler of strokes, for the on-screen piano.
pub fn use_keys(editor: EditorHandle, playback: PlaybackController) -> Callback<Stroke> {
    let onstroke = use_callback(move |stroke| {
        let struck = playback.stroke(stroke);
        if let Some((pitch, hand)) = struck.filter(|_| !playback.is_playing() && is_roll_in_use()) {
            editor.send(Event::NotePlayed(pitch, hand));
        } else if editor.peek().is_entering_chord() && !playback.model.read().has_key_down() {
            editor.send(Event::AllKeysReleased);
        }
    });
    let onkey = use_callback(move |event: web_sys::KeyboardEvent| {
        let is_on = |selector| {
            event.target().is_some_and(|it| it.unchecked_into::<web_sys::Element>().matches(selector) == Ok(true))
        };
        let is_shortcut =
            (event.ctrl_key() || event.meta_key()) && !is_on("input[type=text]") && !page::has_open_dialog();
        let travel = |direction| DOCUMENT.send(document::Event::Travel(direction));
        match event.key().to_lowercase().as_str() {
            "z" if is_shortcut && !event.shift_key() => travel(Direction::Undo),
            "z" | "y" if is_shortcut => travel(Direction::Redo),
            _ if is_meant_elsewhere(&event) || !is_on("canvas, body") => return,
            "arrowleft" => editor.send(Event::Step(-1)),
            "arrowright" => editor.send(Event::Step(1)),
            "backspace" => editor.send(Event::DeleteBack),
            "enter" => editor.send(Event::ToggleAtCursor),
            " " => preview::toggle(editor, playback),
            _ => return,
        }
        event.prevent_default();
    });
    use_input(playback, onstroke, onkey);
    onstroke
}
