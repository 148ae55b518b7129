//! The modes, with the player's bests, and the games that wait to be continued.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_blocks::Mode;

use super::shelf::{self, Played, SHELF};
use super::{session, settings, words};
use crate::games::blocks::msg;
use crate::games::blocks::routes::Route;
use crate::kit::records::progress::DivergedBadge;
use crate::kit::text::{self, number};
use crate::kit::ui::{FirstRun, Glyph, Icon, IconButton};

#[component]
pub fn Menu() -> Element {
    let (shelf, mut is_tuning) = (SHELF.read(), use_signal(|| false));
    rsx! {
        div { class: "blocks blocks-menu",
            div { class: "page",
                div { class: "page-head",
                    h1 { {msg::blocks()} }
                    div { class: "actions",
                        Link { class: "button", to: Route::BlocksScores, Icon { glyph: Glyph::LIST } {msg::blocks_scores()} }
                        IconButton { glyph: Glyph::SETTINGS, label: msg::blocks_controls(), onclick: move |()| is_tuning.set(true) }
                    }
                }
                FirstRun { game: "blocks", text: msg::blocks_first_run() }
                for game in shelf.iter().flat_map(|shelf| &shelf.unfinished) {
                    Unfinished { key: "{game.entry.key.name}", game: game.clone() }
                }
                ul { class: "blocks-modes",
                    for mode in Mode::ALL {
                        ModeCard { mode, best: shelf.as_ref().and_then(|shelf| shelf.best(mode, session::today()).cloned()) }
                    }
                }
            }
            if is_tuning() {
                settings::Controls { onclose: move |()| is_tuning.set(false) }
            }
        }
    }
}

#[component]
fn Unfinished(game: ReadSignal<Played>) -> Element {
    let Played { entry, heading, has_diverged } = game();
    // A game that is given up still counts, as far as it got.
    let end = move |()| {
        let game = game();
        spawn_forever(async move {
            session::carry_on(game).await;
            session::retire();
        });
    };
    rsx! {
        div { class: "blocks-unfinished", "data-testid": "unfinished",
            p {
                b { {words::mode(heading.mode)} " · " {number(heading.summary.score)} " · " {msg::blocks_line_count(heading.summary.lines.into())} }
                small { {text::time(entry.updated)} if has_diverged { " " DivergedBadge {} } }
            }
            IconButton { glyph: Glyph::CLOSE, label: msg::blocks_end(), onclick: end }
            button { class: "button primary", onclick: move |_| _ = spawn_forever(session::carry_on(game())), {msg::carry_on()} }
        }
    }
}

pub async fn race_best(best: Played) {
    if let Some(replay) = shelf::replay_of(&best).await {
        session::race(msg::blocks_your_best().into(), replay);
    }
}

#[component]
fn ModeCard(mode: Mode, best: Option<Played>) -> Element {
    rsx! {
        li {
            div { class: "blocks-mode",
                button { class: "covering", aria_describedby: "about-{mode.id()}", onclick: move |_| session::start(mode), {words::mode(mode)} }
                span { id: "about-{mode.id()}",
                    span { {words::goal(mode)} }
                    if let Some(best) = &best { em { {msg::blocks_best(&words::outcome(mode, best.heading.summary))} } }
                }
            }
            if let Some(best) = best.filter(|_| mode != Mode::Zen) {
                IconButton { glyph: Glyph::FLAG, label: msg::blocks_race_best(words::mode(mode)), onclick: move |()| _ = spawn_forever(race_best(best.clone())) }
            }
        }
    }
}
