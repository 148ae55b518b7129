//! Gomoku in the profile.

use dioxus::prelude::*;
use tessera_core::Millis;
use tessera_gomoku::record::Player;

use super::puzzles::use_exercises;
use super::shelf::{Played, SHELF, SavedGames, use_shelf};
use super::words;
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::kit::game::panel::GamePanel;
use crate::kit::text::number;

/// Imported games were played by others.
fn played(shelf: &SavedGames) -> impl Iterator<Item = &Played> {
    shelf.results.iter().filter(|it| it.heading.players.contains(&Player::Person))
}

pub fn moments() -> Vec<Millis> {
    SHELF.read().iter().flat_map(played).map(|it| it.entry.created).collect()
}

#[component]
pub fn Statistics() -> Element {
    use_shelf();
    let solved = use_exercises()().flatten().map(|all| all.iter().filter(|it| it.is_solved).count());
    let shown = SHELF.read().as_ref().zip(solved).map(|(shelf, solved)| {
        // For each game against one opponent: whether it was won. A draw has no winner.
        let outcomes = || {
            played(shelf).filter_map(|Played { heading: sheet, .. }| {
                let own = sheet.own()?;
                Some(sheet.game.outcome()?.winner().map(|winner| winner == own))
            })
        };
        let count = |wanted| number(outcomes().filter(|&outcome| outcome == wanted).count());
        let figures = [
            Some((msg::profile_games(), number(played(shelf).count()))),
            Some((msg::profile_tally(), [Some(true), None, Some(false)].map(count).join(" · "))),
            Some((msg::profile_puzzles(), number(solved))),
            shelf.best().map(|level| (msg::profile_best_win(), words::level(level))),
        ];
        figures.into_iter().flatten().map(|(label, value)| (label.into(), value)).collect()
    });
    rsx! { GamePanel { game: "gomoku", title: msg::gomoku(), shown, to: Route::GomokuGames, link: msg::gomoku_games() } }
}
