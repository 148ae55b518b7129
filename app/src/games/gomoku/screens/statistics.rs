//! Gomoku's panel in the profile.

use dioxus::prelude::*;
use tessera_core::Millis;

use super::puzzle_records::use_puzzle_list;
use super::saved_games::{SAVED_GAMES, use_saved_games};
use super::words;
use crate::games::gomoku::model::saved_games::{SavedGames, Tally};
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::kit::game::panel::{Figures, GamePanel};
use crate::kit::text::number;

pub fn times_played() -> Vec<Millis> {
    SAVED_GAMES.read().iter().flat_map(SavedGames::own_results).map(|result| result.entry.created).collect()
}

fn figures(saved: &SavedGames, puzzles_solved: usize) -> Figures {
    let Tally { won, drawn, lost, helped } = saved.total_tally();
    let mut figures = vec![
        (msg::profile_games().into(), number(saved.own_results().count())),
        (msg::profile_tally().into(), [won, drawn, lost].map(number).join(" · ")),
        (msg::profile_puzzles().into(), number(puzzles_solved)),
    ];
    if helped > 0 {
        figures.push((msg::gomoku_helped().into(), number(helped)));
    }
    if let Some(level) = saved.highest_level_beaten_unaided() {
        figures.push((msg::profile_best_win().into(), words::level(level)));
    }
    figures
}

#[component]
pub fn Statistics() -> Element {
    use_saved_games();
    let puzzles = use_puzzle_list();
    let shown = SAVED_GAMES.read().as_ref().zip(puzzles).map(|(saved, puzzles)| figures(saved, puzzles.solved_count()));
    rsx! {
        GamePanel { game: "gomoku", title: msg::gomoku(), shown, to: Route::GomokuGames, link: msg::gomoku_games() }
    }
}
