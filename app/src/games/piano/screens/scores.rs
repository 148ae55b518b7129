//! A song's leaderboard, and the player's own performances of it.

use dioxus::prelude::*;
use tessera_core::record::rank::Entry;
use tessera_piano::Hands;
use tessera_piano::record::RESULT;

use super::play::{self, WithTune};
use super::practice::HandChoices;
use super::result::Stars;
use super::rival::Rival;
use super::shelf::{self, SHELF, use_shelf};
use super::tune::Tune;
use super::{instrument, words};
use crate::games::piano::msg;
use crate::games::piano::routes::{replay_route, song_route};
use crate::kit::model::address::Segment;
use crate::kit::records::actions;
use crate::kit::records::leaderboard::{OptIn, Ranking};
use crate::kit::session::state;
use crate::kit::text;
use crate::kit::ui::{EmptyState, Glyph, Icon, IconButton, IconLink, Loading, Pager, page_of, toast, use_title};

const PAGE_SIZE: usize = 20;

#[component]
pub fn PianoScores(song: Segment) -> Element {
    use_shelf();
    rsx! { WithTune { id: song.0, show: |tune| rsx! { Scores { tune } } } }
}

#[component]
fn Race(tune: ReadSignal<Tune>, owner: Option<String>, name: String) -> Element {
    let race = move |()| {
        instrument::wake();
        let (owner, name) = (owner.clone(), name.clone());
        spawn(async move {
            match Rival::find(&tune(), owner, name).await {
                Ok(rival) => play::race(&tune.peek().id, rival),
                Err(problem) => toast::failure(problem).show(),
            }
        });
    };
    rsx! { IconButton { glyph: Glyph::FLAG, label: msg::piano_race(), onclick: race } }
}

#[component]
fn Scores(tune: ReadSignal<Tune>) -> Element {
    use_title(&tune.read().title());
    let mut hands = use_signal(|| tune.peek().score.ways()[0]);
    let board = use_memo(move || tune.read().board(hands(), 100));
    rsx! {
        div { class: "page piano",
            div { class: "page-head",
                h1 { bdi { {tune.read().title()} } }
                Link { class: "button primary", to: song_route(&tune.read().id), Icon { glyph: Glyph::PLAY } {msg::play()} }
            }
            HandChoices { ways: tune.read().score.ways(), chosen: hands(), onchoose: move |chosen| hands.set(chosen) }
            h2 { {msg::leaderboard()} }
            Ranking { kind: RESULT.id, family: board(), board: board(), figure: words::percent::<u64>, actions: move |entry: Entry| rsx! { Race { tune, owner: entry.owner.clone(), name: entry.name.clone() } IconLink { glyph: Glyph::PLAY, label: msg::replay(), to: replay_route(Some(&entry.owner), &entry.name) } } }
            if !tune.read().is_public { p { class: "muted small", {msg::piano_board_private()} } }
            OptIn { onjoin: move |()| shelf::publish_bests(&tune.peek()) }
            h2 { {msg::piano_history()} }
            History { tune: tune(), hands: hands() }
        }
    }
}

#[component]
fn History(tune: Tune, hands: Hands) -> Element {
    let (shelf, mut page) = (SHELF.read(), use_signal(|| 0));
    let Some(shelf) = shelf.as_ref() else { return rsx! { Loading {} } };
    let runs: Vec<_> = shelf
        .results
        .iter()
        .filter(|it| (it.heading.song == tune.id || tune.was_played_in(&it.heading)) && it.heading.setup.hands == hands)
        .cloned()
        .collect();
    let ((shown, shown_page), best) = (page_of(&runs, page(), PAGE_SIZE), shelf.best_at(&tune, Some(hands)));
    rsx! {
        if runs.is_empty() { EmptyState { title: msg::piano_no_runs(), hint: msg::piano_no_runs_hint() } }
        ul { class: "ranking",
            for run in shown.iter().cloned() {
                li { key: "{run.entry.key.name}", "data-testid": "record-row",
                    Stars { count: run.heading.summary.stars }
                    div { class: "who",
                        span { b { {words::percent(run.heading.summary.accuracy)} } if best == Some(&run) { span { class: "badge", {msg::piano_your_best()} } } }
                        small { {text::time(run.entry.created)} if run.heading.setup.tempo < 100 { " · " {msg::piano_at_tempo(&run.heading.setup.tempo.to_string())} } }
                    }
                    if run.heading.setup.tempo == 100 && run.heading.board == tune.board(hands, 100) { Race { tune: tune.clone(), owner: None, name: run.entry.key.name.clone() } }
                    IconLink { glyph: Glyph::PLAY, label: msg::replay(), to: replay_route(state::username().as_deref(), &run.entry.key.name) }
                    IconButton { glyph: Glyph::TRASH, label: msg::delete(), onclick: move |()| actions::delete(&run.entry) }
                }
            }
        }
        Pager { page: shown_page, pages: runs.len().div_ceil(PAGE_SIZE), onturn: move |turned| page.set(turned) }
    }
}
