//! The home screen.
#![cfg(target_arch = "wasm32")]

use dioxus::prelude::*;
use tessera_app::platform::page;

use super::games::HOME_PARTS;
use super::install::InstallButton;
use crate::kit::lazy_chunk;
use crate::kit::model::routes::AppRoute;
use crate::kit::session::state::SPACE;
use crate::kit::text::msg;
use crate::kit::ui::{Glyph, Icon, Note, use_title};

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
            if !page::is_secure() {
                Note { glyph: Glyph::ALERT, is_warning: true, text: msg::insecure() }
            }
            AwaitingPlace {}
            for banner in HOME_PARTS.iter().filter_map(|game| game.banner) { {banner()} }
            div { class: "cards", for game in &HOME_PARTS { {(game.card)()} } }
            div { class: "actions home-links",
                Link { class: "button", to: AppRoute::Friends, Icon { glyph: Glyph::FRIENDS } {msg::friends_play()} }
                Link { class: "button quiet", to: AppRoute::Help, {msg::help()} }
                Link { class: "button quiet", to: AppRoute::About, {msg::about_app()} }
            }
        }
    }
}

/// Keeps room for what awaits the player, which the lazy chunk then shows.
#[component]
fn AwaitingPlace() -> Element {
    let summary =
        use_memo(|| SPACE.with(|space| (space.mail.awaiting + space.mail.notices.min(1), space.totals.acts > 0)));
    let (rows, has_unsent) = summary();
    rsx! {
        if rows > 0 || has_unsent {
            div { class: "awaiting", "data-rows": rows.min(4), {lazy_chunk::get().map(|chunk| (chunk.awaiting)())} }
        }
    }
}
