//! Explains the board in terms of the input that the player is using.

use dioxus::prelude::*;
use tessera_app::platform::page;
use tessera_gomoku::Size;

use super::preferences::CONFIRM_MOVES;
use crate::games::gomoku::model::board_input::are_moves_confirmed;
use crate::games::gomoku::msg;
use crate::kit::ui::InputMethod;

/// The board is about as wide as the window's shorter side.
fn takes_two_presses(size: Size) -> bool {
    let side = page::document().document_element().map_or(0, |root| root.client_width().min(root.client_height()));
    are_moves_confirmed(CONFIRM_MOVES.get(), side.into(), size)
}

fn how_to_place(size: Size) -> &'static str {
    match (InputMethod::in_use(), takes_two_presses(size)) {
        (InputMethod::Touch, false) => msg::gomoku_by_tap(),
        (InputMethod::Touch, true) => msg::gomoku_by_two_taps(),
        (InputMethod::Mouse | InputMethod::Keyboard, false) => msg::gomoku_by_click(),
        (InputMethod::Mouse | InputMethod::Keyboard, true) => msg::gomoku_by_two_clicks(),
        (InputMethod::Gamepad, _) => msg::gomoku_by_gamepad(),
    }
}

pub fn first_run_text(size: Size) -> String {
    msg::gomoku_first_run(how_to_place(size))
}

/// Describes a board that takes moves. `more_keys` tells of the screen's own shortcuts.
#[component]
pub fn PlayHint(
    #[props(default)] size: Size,
    #[props(default = "keys")] class: &'static str,
    more_keys: Option<&'static str>,
) -> Element {
    rsx! {
        p { class, id: "gomoku-keys",
            match InputMethod::in_use() {
                InputMethod::Touch => rsx! { {how_to_place(size)} },
                InputMethod::Mouse | InputMethod::Keyboard => rsx! { {msg::gomoku_keys()} " " {more_keys} },
                InputMethod::Gamepad => rsx! { {msg::gomoku_pad_buttons()} },
            }
        }
    }
}

#[component]
pub fn ReviewHint() -> Element {
    let text = match InputMethod::in_use() {
        InputMethod::Touch => msg::gomoku_review_touch(),
        InputMethod::Mouse | InputMethod::Keyboard => msg::gomoku_review_keys(),
        InputMethod::Gamepad => msg::gomoku_review_pad_buttons(),
    };
    rsx! { p { class: "keys", id: "gomoku-keys", "{text}" } }
}
