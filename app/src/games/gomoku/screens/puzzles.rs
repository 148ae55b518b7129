//! The screen that lists the puzzles.

use dioxus::prelude::*;
use tessera_gomoku::puzzle::Puzzle;

use super::controls::{LinkButton, Look};
use super::puzzle_records::use_puzzle_list;
use super::thumbnail::thumbnail;
use super::words;
use crate::games::gomoku::model::puzzle_list::ListedPuzzle;
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::kit::text::number;
use crate::kit::ui::{Glyph, Icon, Loading, use_title};

pub fn puzzle_route(listed: &ListedPuzzle) -> Route {
    Route::GomokuPuzzle { id: listed.id.as_str().into() }
}

fn group_title(puzzle: &Puzzle) -> String {
    format!("{} · {}", msg::gomoku_win_in(puzzle.length.into()), words::rule(puzzle.game.rule()))
}

#[component]
pub fn GomokuPuzzles() -> Element {
    use_title(msg::gomoku_puzzles());
    let Some(list) = use_puzzle_list() else { return rsx! { Loading {} } };
    let progress = msg::gomoku_solved_of(&number(list.solved_count()), &number(list.count()));
    rsx! {
        div { class: "page gomoku",
            div { class: "page-head",
                h1 { {msg::gomoku_puzzles()} }
                div { class: "actions",
                    Link { class: "button", to: Route::Gomoku, {msg::gomoku()} }
                    if let Some(to) = list.first_unsolved().map(puzzle_route) {
                        LinkButton { look: Look::Primary, glyph: Glyph::PLAY, label: msg::gomoku_solve(), to }
                    }
                }
            }
            p { class: "muted", {msg::gomoku_puzzles_hint()} " " b { "{progress}" } }
            PuzzleGroup { title: msg::gomoku_own_puzzles(), puzzles: list.own().to_vec() }
            for group in list.built_in_by_length() {
                PuzzleGroup { title: group_title(&group[0].puzzle), puzzles: group.to_vec() }
            }
        }
    }
}

#[component]
fn PuzzleGroup(title: String, puzzles: Vec<ListedPuzzle>) -> Element {
    let caption = |listed: &ListedPuzzle| match listed.number {
        Some(_) => words::puzzle_title(listed),
        None => msg::gomoku_win_in(listed.puzzle.length.into()),
    };
    rsx! {
        section { class: "gomoku-puzzles",
            h2 { "{title}" }
            if puzzles.is_empty() { p { class: "muted small", {msg::gomoku_own_puzzles_hint()} } }
            ul {
                for listed in puzzles {
                    li { key: "{listed.id}", "data-testid": "puzzle", "data-solved": "{listed.is_solved}",
                        Link { to: puzzle_route(&listed),
                            {thumbnail(&listed.puzzle.game)}
                            span {
                                if listed.is_solved {
                                    Icon { glyph: Glyph::CHECK }
                                    span { class: "unseen", {msg::gomoku_solved()} " " }
                                }
                                {caption(&listed)}
                            }
                        }
                    }
                }
            }
        }
    }
}
