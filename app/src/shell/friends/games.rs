//! The list of the player's games by correspondence.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_core::Millis;
use tessera_core::sync::client::Mailbox;

use crate::kit::text::msg;
use crate::kit::together::mailbox::use_now;
use crate::kit::together::{GameRow, Urgency};
use crate::kit::ui::{Glyph, Icon};
use crate::shell::games::correspondence;

/// Returns the games with the most urgent first.
pub fn rows(mailbox: &Mailbox, now: Millis) -> Vec<GameRow> {
    let mut rows: Vec<GameRow> = correspondence().flat_map(|(_, game)| (game.games)(mailbox, now)).collect();
    rows.sort_by_key(|row| (row.urgency, row.order));
    rows
}

#[component]
pub fn GameList(mailbox: Rc<Mailbox>, shows_open: bool) -> Element {
    let mut rows = rows(&mailbox, use_now());
    rows.retain(|row| (row.urgency != Urgency::Over) == shows_open);
    rsx! {
        if !rows.is_empty() {
            h2 { if shows_open { {msg::games_in_progress()} } else { {msg::games_finished()} } }
            ul { class: "rows",
                for GameRow { game, to, opponent, status, urgency, picture, .. } in rows {
                    li { key: "{to}", class: "row game-row {game}", "data-testid": "game-row",
                        div { class: "thumbnail", {picture} }
                        div { class: "about",
                            Link { class: "name covering", to: to.clone(), bdi { "{opponent}" } }
                            match urgency {
                                Urgency::Endangered => rsx! { span { class: "note warn", "{status}" } },
                                Urgency::AwaitsPlayer => rsx! { b { class: "meta own-turn", "{status}" } },
                                Urgency::Waiting | Urgency::Over => rsx! { span { class: "meta", "{status}" } },
                            }
                        }
                        Icon { glyph: Glyph::FORWARD }
                    }
                }
            }
        }
    }
}
