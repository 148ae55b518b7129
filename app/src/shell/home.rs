//! The home screen.
#![cfg(target_arch = "wasm32")]

use dioxus::prelude::*;

use super::games::HOME_PARTS;
use super::install::InstallButton;
use crate::kit::text::msg;
use crate::kit::ui::use_title;

#[component]
pub fn Home() -> Element {
    use_title("");
    rsx! {
        div { class: "page home",
            div { class: "welcome",
                div {
                    h1 { {msg::home_title()} }
                    p { {msg::home_hint()} }
                }
                InstallButton {}
            }
            for banner in HOME_PARTS.iter().filter_map(|game| game.banner) { {banner()} }
            div { class: "cards", for game in &HOME_PARTS { {(game.card)()} } }
        }
    }
}
