//! Records for the tests of the models.

use tessera_blocks::record::{Heading, IN_PROGRESS, RESULT};
use tessera_blocks::{Mode, Summary};
use tessera_core::DAY_MS;
use tessera_core::record::{Visibility, setting};

use super::saved_games::{SavedGame, SavedGames};
use crate::kit::model::listing::Entry;

pub const TODAY: u64 = 20_000;

/// Describes a finished game of ten pieces and three lines. `figure` is both its score and its time.
pub fn heading(mode: Mode, seed: u64, figure: u32) -> Heading {
    let summary =
        Summary { score: figure.into(), lines: 3, pieces: 10, faults: 0, duration_ms: figure, is_completed: true };
    Heading { game: format!("game {figure}"), mode, seed, summary, began_on_its_day: false }
}

/// Makes a record that is named after the time at which it was created.
pub fn record(kind: &str, heading: Heading, created: u64, visibility: Visibility) -> SavedGame {
    let entry = Entry::example(kind, &created.to_string(), setting::encode(&created), created, visibility);
    SavedGame { entry, heading, has_diverged: false }
}

pub fn unfinished(heading: Heading) -> SavedGame {
    record(IN_PROGRESS.id, heading, 0, Visibility::Private)
}

/// Stores private results, given as mode, seed and figure with the earliest first. They are made at the times 0, 1 and
/// so on, which for a Daily game count from the start of its day.
pub fn results(games: &[(Mode, u64, u32)]) -> SavedGames {
    let result = |(index, &(mode, seed, figure)): (usize, _)| {
        let start = if mode == Mode::Daily { seed * DAY_MS } else { 0 };
        record(RESULT.id, heading(mode, seed, figure), start + index as u64, Visibility::Private)
    };
    SavedGames { results: games.iter().enumerate().rev().map(result).collect(), unfinished: Vec::new() }
}
