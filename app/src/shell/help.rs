//! The help screen: how each game is played, and what becomes of the things that a player makes.
#![cfg(target_arch = "wasm32")]

use dioxus::prelude::*;

use super::games::GAMES;
use crate::kit::model::routes::AppRoute;
use crate::kit::text::msg;
use crate::kit::ui::{Glyph, Icon, use_title};

#[component]
pub fn Help() -> Element {
    use_title(msg::help());
    let app_topics: [(_, &[_]); 6] = [
        (msg::help_offline(), &[msg::help_offline_ready(), msg::help_offline_install()]),
        (msg::help_saving(), &[msg::help_saving_records(), msg::help_saving_drafts(), msg::help_saving_export()]),
        (
            msg::help_devices(),
            &[
                msg::help_devices_account(),
                msg::help_devices_players(),
                msg::help_devices_chip(),
                msg::help_devices_conflict(),
            ],
        ),
        (msg::help_sharing(), &[msg::help_sharing_private(), msg::help_sharing_leaderboards()]),
        (msg::friends_play(), &[msg::help_friends_adding(), msg::help_friends_moves(), msg::help_friends_races()]),
        (msg::help_trouble(), &[msg::help_trouble_deleted(), msg::help_trouble_password(), msg::help_trouble_crash()]),
    ];
    rsx! {
        div { class: "page narrow",
            h1 { {msg::help()} }
            h2 { {msg::help_games()} }
            div { class: "rows",
                for game in GAMES { {topic(game.kind, (game.title)(), &(game.help)())} }
            }
            h2 { {msg::the_app()} }
            div { class: "rows",
                for (title, paragraphs) in app_topics { {topic("", title, paragraphs)} }
            }
            Link { class: "button", to: AppRoute::About, {msg::about_title()} }
        }
    }
}

fn topic(game: &str, title: &str, paragraphs: &[&str]) -> Element {
    rsx! {
        details { class: "topic {game}",
            summary { "{title}" Icon { glyph: Glyph::DOWN } }
            for paragraph in paragraphs { p { "{paragraph}" } }
        }
    }
}
