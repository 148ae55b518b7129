//! The small parts that several of Gomoku's screens have around their boards.

use dioxus::prelude::*;
use tessera_gomoku::{Point, Stone};

use super::words;
use crate::games::gomoku::msg;
use crate::kit::model::address::Address;
use crate::kit::ui::{Glyph, Icon, is_single_click};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Look {
    #[default]
    Plain,
    Primary,
    Quiet,
}

impl Look {
    fn class(self) -> &'static str {
        match self {
            Self::Plain => "button",
            Self::Primary => "button primary",
            Self::Quiet => "button quiet",
        }
    }
}

/// A button that `acts_once` ignores the second click of a double click.
#[component]
pub fn Button(
    #[props(default)] look: Look,
    glyph: Option<Glyph>,
    label: String,
    #[props(default)] disabled: bool,
    #[props(default)] acts_once: bool,
    is_pressed: Option<bool>,
    is_busy: Option<bool>,
    onclick: EventHandler<()>,
) -> Element {
    rsx! {
        button {
            class: look.class(),
            disabled,
            aria_pressed: is_pressed.map(|it| it.to_string()),
            aria_busy: is_busy.map(|it| it.to_string()),
            onclick: move |event| if !acts_once || is_single_click(&event) { onclick(()) },
            if let Some(glyph) = glyph { Icon { glyph } }
            "{label}"
        }
    }
}

#[component]
pub fn LinkButton(#[props(default)] look: Look, glyph: Glyph, label: String, #[props(into)] to: Address) -> Element {
    rsx! { Link { class: look.class(), to, Icon { glyph } "{label}" } }
}

/// This button confirms the point that is aimed at, so that a thumb need not find the point twice.
#[component]
pub fn PlaceButton(point: Point, onplay: EventHandler<Point>) -> Element {
    let label = msg::gomoku_place(&point.to_string());
    rsx! { Button { look: Look::Primary, glyph: Glyph::CHECK, label, onclick: move |()| onplay(point) } }
}

/// A screen reader announces each change of the status.
#[component]
pub fn StatusBox(
    #[props(default)] is_over: bool,
    is_busy: Option<bool>,
    heading: String,
    children: Element,
) -> Element {
    rsx! {
        div {
            class: if is_over { "gomoku-status over" } else { "gomoku-status" },
            role: "status",
            "data-testid": "gomoku-status",
            aria_busy: is_busy.map(|it| it.to_string()),
            strong { "{heading}" }
            {children}
        }
    }
}

#[component]
pub fn StoneIcon(stone: Stone) -> Element {
    let class = if stone == Stone::Black { "stone black" } else { "stone white" };
    rsx! { i { class, role: "img", aria_label: words::colour(stone) } }
}

/// Shows who has which colour, and whose turn it is. Black's name comes first.
#[component]
pub fn PlayerNames(names: [String; 2], to_move: Option<Stone>) -> Element {
    rsx! {
        ul { class: "gomoku-seats",
            for (stone, name) in Stone::BOTH.into_iter().zip(names) {
                li { aria_current: "{to_move == Some(stone)}", StoneIcon { stone } bdi { "{name}" } }
            }
        }
    }
}
