//! The tools above the piano roll.

use dioxus::prelude::*;
use tessera_app::platform::page;
use tessera_piano::{Hand, Hazard};

use super::handle::EditorHandle;
use super::roll;
use crate::games::piano::model::editor::{Event, NOTE_LENGTHS, Tool};
use crate::games::piano::msg;
use crate::games::piano::screens::wording;
use crate::kit::ui::{Choices, Glyph, IconButton, Menu};

const TOOLS: [Tool; 6] = [
    Tool::Notes(Hand::Right),
    Tool::Notes(Hand::Left),
    Tool::Hazard(Hazard::Monster),
    Tool::Hazard(Hazard::Beam),
    Tool::Hazard(Hazard::Volley),
    Tool::Boss,
];
/// These name the note lengths, in quarter notes.
const LENGTH_LABELS: [&str; NOTE_LENGTHS.len()] = ["4", "3", "2", "1½", "1", "½", "⅓", "¼"];

fn tool_label(tool: Tool) -> String {
    match tool {
        Tool::Notes(Hand::Right) => msg::piano_right().into(),
        Tool::Notes(Hand::Left) => msg::piano_left().into(),
        Tool::Hazard(hazard) => wording::hazards()[hazard as usize].into(),
        Tool::Boss => msg::piano_boss().into(),
    }
}

/// A list that kept the focus would take the letters that are notes. Someone who moves through the tools with the
/// arrow keys keeps the focus there.
fn return_focus_to_roll() {
    let active = page::document().active_element();
    let is_using_keys = active.is_some_and(|it| it.matches("input:focus-visible") == Ok(true));
    if !is_using_keys && let Some(roll) = roll::canvas_element() {
        page::focus(&roll);
    }
}

#[component]
pub fn Tools(editor: EditorHandle) -> Element {
    let labels = TOOLS.map(tool_label).to_vec();
    let chosen = TOOLS.iter().position(|&tool| tool == editor.read().tool);
    let choose_tool = move |index: usize| editor.send(Event::ChooseTool(TOOLS[index]));
    let choose_length = move |event: FormEvent| {
        if let Ok(length) = event.value().parse() {
            editor.send(Event::ChooseLength(length));
        }
    };
    let delete_back = move |()| editor.send(Event::DeleteBack);
    rsx! {
        div { class: "piano-tools", onchange: |_| return_focus_to_roll(),
            // The styles show the buttons where there is room for them, and the menu elsewhere.
            Choices { label: msg::piano_tool(), labels: labels.clone(), chosen, onchoose: choose_tool }
            Menu { label: msg::piano_tool(), labels, chosen, onchoose: choose_tool }
            select { aria_label: msg::piano_length(), title: msg::piano_length(), onchange: choose_length,
                for (length, label) in NOTE_LENGTHS.into_iter().zip(LENGTH_LABELS) {
                    option { value: "{length}", selected: length == editor.read().note_length, "{label} ♩" }
                }
            }
            IconButton { glyph: Glyph::CLEAR, label: msg::piano_delete_back(), repeats: true, onclick: delete_back }
        }
    }
}
