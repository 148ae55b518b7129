//! Leaderboards, and the player's own history.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_blocks::Mode;
use tessera_blocks::record::{self as blocks, RESULT};
use tessera_core::record::rank::Entry;

use super::shelf::{self, SHELF, use_shelf};
use super::{session, words};
use crate::games::blocks::msg;
use crate::games::blocks::routes::{Route, replay_route};
use crate::kit::records::leaderboard::{OptIn, Ranking};
use crate::kit::records::{actions, lookup};
use crate::kit::session::state;
use crate::kit::text;
use crate::kit::ui::{
    Choices, EmptyState, Glyph, Icon, IconButton, IconLink, Loading, Pager, page_of, toast, use_title,
};

const PAGE_SIZE: usize = 20;

static MODE: GlobalSignal<Mode> = Signal::global(|| Mode::Sprint);

async fn race(entry: Entry) {
    let found = lookup::find(RESULT.id, Some(entry.owner.clone()), entry.name).await;
    match found.and_then(|found| blocks::verify(&found.body).map_err(|error| lookup::unreadable(&error))) {
        Ok((_, replay)) => session::race(entry.owner, replay),
        Err(problem) => toast::failure(problem).show(),
    }
}

#[component]
pub fn BlocksScores() -> Element {
    use_title(msg::blocks_scores());
    use_shelf();
    let (mode, mut days_ago) = (MODE(), use_signal(|| 0));
    let day = session::today().saturating_sub(days_ago());
    let actions = |entry: Entry| {
        rsx! {
            IconLink { glyph: Glyph::PLAY, label: msg::replay(), to: replay_route(Some(&entry.owner), &entry.name) }
            IconButton { glyph: Glyph::FLAG, label: msg::blocks_race(), onclick: move |()| _ = spawn_forever(race(entry.clone())) }
        }
    };
    rsx! {
        div { class: "page blocks",
            div { class: "page-head",
                h1 { {msg::blocks_scores()} }
                Link { class: "button primary", to: Route::Blocks, Icon { glyph: Glyph::PLAY } {msg::play()} }
            }
            Choices { label: msg::blocks_modes(), labels: Mode::ALL.map(|it| words::mode(it).into()).to_vec(), chosen: mode as usize, onchoose: |index: usize| *MODE.write() = Mode::ALL[index] }
            if mode != Mode::Zen {
                div { class: "page-head",
                    h2 { {msg::leaderboard()} }
                    if mode == Mode::Daily {
                        div { class: "inline",
                            IconButton { glyph: Glyph::BACK, label: msg::blocks_day_before(), repeats: true, onclick: move |()| days_ago += 1 }
                            b { "data-testid": "day", {text::utc_date(day)} }
                            IconButton { glyph: Glyph::FORWARD, label: msg::blocks_day_after(), repeats: true, disabled: days_ago() == 0, onclick: move |()| days_ago -= 1 }
                        }
                    }
                }
                Ranking { kind: RESULT.id, family: mode.id().to_owned(), board: blocks::board(mode, day), figure: move |figure| words::figure(mode, figure), actions }
                OptIn { onjoin: |()| shelf::publish_bests(session::today()) }
            }
            h2 { {msg::blocks_history()} }
            for key in [mode.id()] {
                History { key: "{key}", mode }
            }
        }
    }
}

#[component]
fn History(mode: Mode) -> Element {
    let (shelf, mut page) = (SHELF.read(), use_signal(|| 0));
    let Some(shelf) = shelf.as_ref() else { return rsx! { Loading {} } };
    let games: Vec<_> = shelf.results.iter().filter(|game| game.heading.mode == mode).cloned().collect();
    let (shown, shown_page) = page_of(&games, page(), PAGE_SIZE);
    rsx! {
        if games.is_empty() {
            EmptyState { title: msg::blocks_no_games(), hint: words::goal(mode) }
        } else {
            ul { class: "ranking",
                for game in shown.iter().cloned() {
                    li { key: "{game.entry.key.name}", "data-testid": "record-row",
                        div { class: "who",
                            span { b { {words::outcome(mode, game.heading.summary)} }
                                if shelf.best(mode, game.heading.seed) == Some(&game) { span { class: "badge", {msg::blocks_your_best()} } }
                            }
                            small { {text::time(game.entry.created)} " · " {msg::blocks_pace(&words::pieces_per_second(game.heading.summary))} }
                        }
                        IconLink { glyph: Glyph::PLAY, label: msg::replay(), to: replay_route(state::username().as_deref(), &game.entry.key.name) }
                        IconButton { glyph: Glyph::TRASH, label: msg::delete(), onclick: move |()| actions::delete(&game.entry) }
                    }
                }
            }
            Pager { page: shown_page, pages: games.len().div_ceil(PAGE_SIZE), onturn: move |turned| page.set(turned) }
        }
    }
}
