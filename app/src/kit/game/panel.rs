//! The frame of a game's panel in the profile.

use dioxus::prelude::*;

use crate::kit::model::address::Address;
use crate::kit::text::msg;
use crate::kit::ui::{Glyph, Icon};

pub type Figures = Vec<(String, String)>;

pub fn figures(figures: Figures) -> Element {
    rsx! { dl { class: "figures", for (label, value) in figures { div { dt { "{label}" } dd { "{value}" } } } } }
}

/// One game's figures. `shown` is `None` while its records are being read.
#[component]
pub fn GamePanel(
    game: &'static str,
    title: &'static str,
    #[props(!optional)] shown: Option<Figures>,
    #[props(into)] to: Address,
    link: &'static str,
) -> Element {
    rsx! {
        section { class: "panel {game}", aria_label: title,
            div { class: "page-head",
                h2 { "{title}" }
                Link { class: "button quiet", to, "{link}" Icon { glyph: Glyph::FORWARD } }
            }
            {shown.map_or_else(|| rsx! { p { class: "loading", {msg::loading()} } }, figures)}
        }
    }
}
