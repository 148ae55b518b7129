//! The player's games: those to go on with, those to review, and the score against each level.

use dioxus::prelude::*;
use tessera_gomoku::Level;

use super::files::Import;
use super::session::{self, Origin, SESSION};
use super::shelf::{Played, SHELF, SavedGames, use_shelf};
use super::{paint, words};
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::{Route, review_route};
use crate::kit::records::actions;
use crate::kit::records::progress::DivergedBadge;
use crate::kit::records::row::Badges;
use crate::kit::session::state;
use crate::kit::text;
use crate::kit::ui::place::use_place;
use crate::kit::ui::{EmptyState, Glyph, Icon, IconButton, Loading, Pager, go, page_of, use_title};

const PAGE_SIZE: usize = 20;

#[component]
pub fn GomokuGames() -> Element {
    use_title(msg::gomoku_games());
    use_shelf();
    let (mut place, mut is_importing, shelf) = (use_place(), use_signal(|| false), SHELF.read());
    let games: Vec<&Played> = shelf.iter().flat_map(|shelf| shelf.unfinished.iter().chain(&shelf.results)).collect();
    let (shown, page) = page_of(&games, place.read().page, PAGE_SIZE);
    let tallies = shelf
        .iter()
        .flat_map(|shelf: &SavedGames| Level::all().map(|level| (level, shelf.tally(level))))
        .filter(|it| it.1 != [0; 3]);
    rsx! {
        div { class: "page gomoku",
            div { class: "page-head",
                h1 { {msg::gomoku_games()} }
                div { class: "actions",
                    button { class: "button", onclick: move |_| is_importing.set(true), Icon { glyph: Glyph::UPLOAD } {msg::import()} }
                    Link { class: "button primary", to: Route::Gomoku, Icon { glyph: Glyph::PLAY } {msg::play()} }
                }
            }
            dl { class: "gomoku-tallies",
                for (level, [won, drawn, lost]) in tallies {
                    div { dt { {words::level(level)} } dd { {msg::gomoku_tally(&text::number(won), &text::number(drawn), &text::number(lost))} } }
                }
            }
            if shelf.is_none() {
                Loading {}
            } else if games.is_empty() {
                EmptyState { title: msg::gomoku_no_games(), hint: msg::gomoku_no_games_hint() }
            } else {
                ul { class: "rows",
                    for &game in shown {
                        GameRow { key: "{game.entry.key.name}", played: game.clone() }
                    }
                }
                Pager { page, pages: games.len().div_ceil(PAGE_SIZE), onturn: move |page| place.write().page = page }
            }
            if is_importing() {
                Import { onclose: move |()| is_importing.set(false) }
            }
        }
    }
}

#[component]
fn GameRow(played: ReadSignal<Played>) -> Element {
    let (Played { entry, heading: sheet, has_diverged }, is_result) = (played(), played.read().is_result());
    let carry_on = move |_| {
        session::open(&played(), Origin::SavedGames);
        go(Route::Gomoku);
    };
    let delete = move |()| {
        SESSION.write().take_if(|it| it.sheet.id == played.read().heading.id);
        actions::delete(&played.read().entry);
    };
    rsx! {
        li { class: "row", "data-testid": "record-row",
            div { class: "thumbnail", {paint::thumbnail(&sheet.game)} }
            div { class: "about",
                if is_result {
                    Link { class: "name", to: review_route(state::username().as_deref(), &entry.key.name), bdi { "{entry.label}" } }
                } else {
                    bdi { class: "name", {words::title(&sheet)} }
                }
                div { class: "meta",
                    if let Some(outcome) = sheet.game.outcome() { b { {words::outcome(outcome, sheet.own())} } }
                    span { {words::rule(sheet.game.rule())} " · " {msg::gomoku_move_count(sheet.game.moves().len() as u64)} }
                    span { {text::time(if is_result { entry.created } else { entry.updated })} }
                }
                div { class: "badges", Badges { entry: entry.clone() } if has_diverged { DivergedBadge {} } }
            }
            div { class: "row-actions",
                if !is_result { button { class: "button primary", onclick: carry_on, Icon { glyph: Glyph::PLAY } {msg::carry_on()} } }
                IconButton { glyph: Glyph::TRASH, label: msg::delete(), onclick: delete }
            }
        }
    }
}
