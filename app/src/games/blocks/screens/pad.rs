//! The buttons on a touch screen.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_blocks::Mode;

use super::keys::Action;
use super::session;
use crate::kit::ui::{Glyph, Icon};

/// With the names of their places in the stylesheet's grid.
const BUTTONS: [(Action, Glyph, &str); 8] = [
    (Action::Hold, Glyph::SWAP, "hold"),
    (Action::SoftDrop, Glyph::DOWN, "soft"),
    (Action::Left, Glyph::BACK, "left"),
    (Action::Right, Glyph::FORWARD, "right"),
    (Action::Half, Glyph::SYNC, "half"),
    (Action::HardDrop, Glyph::DROP, "hard"),
    (Action::Anticlockwise, Glyph::RESET, "back"),
    (Action::Clockwise, Glyph::ROTATE, "turn"),
];

#[component]
pub fn Pad(mode: Mode) -> Element {
    let act = |action, is_down| {
        move |event: PointerEvent| {
            let event = event.as_web_event();
            session::act(format!("finger {}", event.pointer_id()), action, is_down, event.time_stamp());
        }
    };
    // A keyboard or a screen reader clicks without a pointer.
    let click = |action| {
        move |event: MouseEvent| {
            let event = event.as_web_event();
            for is_down in [true, false].into_iter().filter(|_| event.detail() == 0) {
                session::act("click".into(), action, is_down, event.time_stamp());
            }
        }
    };
    rsx! {
        div { class: if mode.is_modern() { "blocks-pad" } else { "blocks-pad classic" },
            for (action, glyph, place) in BUTTONS.into_iter().filter(|button| button.0.is_in(mode)) {
                button {
                    class: "button {place}",
                    aria_label: action.name(),
                    onpointerdown: act(action, true),
                    onpointerup: act(action, false),
                    onpointerleave: act(action, false),
                    onpointercancel: act(action, false),
                    onclick: click(action),
                    oncontextmenu: |event| event.prevent_default(),
                    Icon { glyph }
                }
            }
        }
    }
}
