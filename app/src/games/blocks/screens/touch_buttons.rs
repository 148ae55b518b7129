//! The buttons that play a game on a touch screen.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_blocks::Mode;

use super::{session, words};
use crate::games::blocks::model::action::Action;
use crate::games::blocks::model::held_actions::Source;
use crate::kit::ui::{Glyph, Icon};

/// Each button's class gives it its place in the stylesheet's grid.
const BUTTONS: [(Action, Glyph, &str); 8] = [
    (Action::Hold, Glyph::SWAP, "hold"),
    (Action::SoftDrop, Glyph::DOWN, "soft"),
    (Action::Left, Glyph::BACK, "left"),
    (Action::Right, Glyph::FORWARD, "right"),
    (Action::HalfTurn, Glyph::SYNC, "half"),
    (Action::HardDrop, Glyph::DROP, "hard"),
    (Action::Anticlockwise, Glyph::RESET, "back"),
    (Action::Clockwise, Glyph::ROTATE, "turn"),
];

#[component]
pub fn TouchButtons(mode: Mode) -> Element {
    let on_pointer = |action, is_down| {
        move |event: PointerEvent| {
            let event = event.as_web_event();
            session::press_or_release(Source::Pointer(event.pointer_id()), action, is_down, event.time_stamp());
        }
    };
    let on_click = |action| {
        move |event: MouseEvent| {
            let event = event.as_web_event();
            // A pointer has acted already. Only a keyboard or a screen reader clicks without one.
            if event.detail() == 0 {
                session::click(action, event.time_stamp());
            }
        }
    };
    rsx! {
        div { class: if mode.is_modern() { "blocks-pad" } else { "blocks-pad classic" },
            for (action, glyph, place) in BUTTONS.into_iter().filter(|(action, ..)| action.exists_in(mode)) {
                button {
                    class: "button {place}",
                    aria_label: words::action(action),
                    onpointerdown: on_pointer(action, true),
                    onpointerup: on_pointer(action, false),
                    onpointerleave: on_pointer(action, false),
                    onpointercancel: on_pointer(action, false),
                    onclick: on_click(action),
                    oncontextmenu: |event| event.prevent_default(),
                    Icon { glyph }
                }
            }
        }
    }
}
