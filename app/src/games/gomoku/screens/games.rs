//! The list of the player's games, with the score against each level.

use dioxus::prelude::*;

use super::controls::{Button, LinkButton, Look};
use super::import::ImportDialog;
use super::saved_games::{SAVED_GAMES, use_saved_games};
use super::thumbnail::thumbnail;
use super::{play_state, words};
use crate::games::gomoku::model::current_game::Event;
use crate::games::gomoku::model::saved_games::{SavedGame, SavedGames, Tally};
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::{Route, review_route};
use crate::kit::records::actions;
use crate::kit::records::progress::DivergedBadge;
use crate::kit::records::row::Badges;
use crate::kit::session::state;
use crate::kit::text::{self, number};
use crate::kit::ui::place::use_place;
use crate::kit::ui::{EmptyState, Glyph, Icon, IconButton, Loading, Pager, go, page_of, use_title};

const PAGE_SIZE: usize = 20;

#[component]
pub fn GomokuGames() -> Element {
    use_title(msg::gomoku_games());
    use_saved_games();
    let mut place = use_place();
    let mut is_importing = use_signal(|| false);
    let saved = SAVED_GAMES.read();
    let games: Vec<&SavedGame> = saved.iter().flat_map(|it| it.unfinished.iter().chain(&it.results)).collect();
    let (shown, page) = page_of(&games, place.read().page, PAGE_SIZE);
    let tallies = saved.as_ref().map(SavedGames::tallies_by_level).unwrap_or_default();
    rsx! {
        div { class: "page gomoku",
            div { class: "page-head",
                h1 { {msg::gomoku_games()} }
                div { class: "actions",
                    LinkButton { glyph: Glyph::SEARCH, label: msg::gomoku_analyse(), to: Route::GomokuAnalysis }
                    Button { glyph: Glyph::UPLOAD, label: msg::import(), onclick: move |()| is_importing.set(true) }
                    LinkButton { look: Look::Primary, glyph: Glyph::PLAY, label: msg::play(), to: Route::Gomoku }
                }
            }
            dl { class: "gomoku-tallies",
                for (level, Tally { won, drawn, lost, helped }) in tallies {
                    div {
                        dt { {words::level(level)} }
                        dd { {msg::gomoku_tally(&number(won), &number(drawn), &number(lost))} }
                        if helped > 0 { dd { {msg::gomoku_helped_count(helped as u64)} } }
                    }
                }
            }
            if saved.is_none() {
                Loading {}
            } else if games.is_empty() {
                EmptyState { title: msg::gomoku_no_games(), hint: msg::gomoku_no_games_hint() }
            } else {
                ul { class: "rows",
                    for &game in shown {
                        GameRow { key: "{game.entry.key.name}", game: game.clone() }
                    }
                }
                Pager { page, pages: games.len().div_ceil(PAGE_SIZE), onturn: move |page| place.write().page = page }
            }
            if is_importing() {
                ImportDialog { onclose: move |()| is_importing.set(false) }
            }
        }
    }
}

#[component]
fn GameRow(game: ReadSignal<SavedGame>) -> Element {
    let SavedGame { entry, heading: sheet, has_diverged } = game();
    let is_result = game.read().is_result();
    let review_address = review_route(state::username().as_deref(), &entry.key.name);
    let move_count = sheet.game.moves().len() as u64;
    let play_on = move |()| {
        play_state::send(Event::Continue(game()));
        go(Route::Gomoku);
    };
    let delete = move |()| {
        play_state::send(Event::Deleted { game_id: game.read().heading.id.clone() });
        actions::delete(&game.read().entry);
    };
    rsx! {
        li { class: "row", "data-testid": "record-row",
            div { class: "thumbnail", {thumbnail(&sheet.game)} }
            div { class: "about",
                if is_result {
                    Link { class: "name", to: review_address, bdi { "{entry.label}" } }
                } else {
                    bdi { class: "name", {words::title(&sheet)} }
                }
                div { class: "meta",
                    if let Some(outcome) = sheet.game.outcome() { b { {words::outcome(outcome, sheet.own())} } }
                    span { {words::rules(&sheet.game)} " · " {msg::gomoku_move_count(move_count)} }
                    span { {text::time(if is_result { entry.created } else { entry.updated })} }
                }
                div { class: "badges",
                    Badges { entry: entry.clone() }
                    if has_diverged { DivergedBadge {} }
                    if sheet.helped { span { class: "badge", Icon { glyph: Glyph::BULB } {msg::gomoku_helped()} } }
                }
            }
            div { class: "row-actions",
                if !is_result {
                    Button { look: Look::Primary, glyph: Glyph::PLAY, label: msg::carry_on(), onclick: play_on }
                }
                IconButton { glyph: Glyph::TRASH, label: msg::delete(), onclick: delete }
            }
        }
    }
}
