//! The home screen.

use dioxus::prelude::*;

use super::games::GAMES;
use super::install::InstallButton;
use crate::text::msg;
use crate::ui::use_title;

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
            div { class: "cards",
                for game in &GAMES {
                    {(game.card)()}
                }
            }
        }
    }
}
