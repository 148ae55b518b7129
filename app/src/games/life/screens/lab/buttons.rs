//! These buttons each give the Lab one command.

use dioxus::prelude::*;
use tessera_life::Turn;
use tessera_life::lab::protocol::Command;

use super::connection::LabHandle;
use crate::games::life::model::lab::client::Event;
use crate::games::life::msg;
use crate::kit::ui::{Glyph, Icon};

#[derive(Clone, PartialEq)]
pub struct Action {
    glyph: Glyph,
    label: &'static str,
    command: Command,
    is_enabled: bool,
}

impl Action {
    pub fn new(glyph: Glyph, label: &'static str, command: Command) -> Self {
        Self { glyph, label, command, is_enabled: true }
    }

    pub fn enabled_if(self, is_enabled: bool) -> Self {
        Self { is_enabled, ..self }
    }
}

pub fn turn_actions() -> Vec<Action> {
    vec![
        Action::new(Glyph::RESET, msg::lab_rotate_left(), Command::Turn(Turn::Anticlockwise)),
        Action::new(Glyph::ROTATE, msg::lab_rotate_right(), Command::Turn(Turn::Clockwise)),
        Action::new(Glyph::FLIP_ACROSS, msg::lab_flip_across(), Command::Turn(Turn::LeftRight)),
        Action::new(Glyph::FLIP_DOWN, msg::lab_flip_down(), Command::Turn(Turn::TopBottom)),
    ]
}

#[component]
pub fn Buttons(lab: LabHandle, actions: Vec<Action>, #[props(default)] shows_labels: bool) -> Element {
    // Only the button of a tool stays pressed.
    let is_pressed = |command: &Command| match command {
        Command::Tool(tool) => Some(lab.view().read().controls.tool == *tool),
        _ => None,
    };
    rsx! {
        for Action { glyph, label, command, is_enabled } in actions {
            button {
                class: if shows_labels { "button" } else { "icon-button" },
                r#type: "button",
                aria_label: label,
                title: label,
                aria_pressed: is_pressed(&command).map(|is_pressed| is_pressed.to_string()),
                disabled: !is_enabled,
                onclick: move |_| lab.send(Event::ButtonPressed(command.clone())),
                Icon { glyph }
                if shows_labels { span { "{label}" } }
            }
        }
    }
}
