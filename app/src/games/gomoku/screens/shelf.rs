//! The player's games as records. What they add up to is worked out here, and never stored.

use tessera_core::record::Body;
use tessera_gomoku::Level;
use tessera_gomoku::record::{self as gomoku, IN_PROGRESS, RESULT, Sheet};

use crate::kit::model::saved_games;
use crate::kit::model::saved_games::GameRecord;
use crate::kit::records::progress;
use crate::kit::session::scope::Scoped;

pub type Played = saved_games::Played<Sheet>;
pub type SavedGames = saved_games::SavedGames<Sheet>;

pub static SHELF: Scoped<Option<SavedGames>> = Scoped::new(|| None);

pub fn use_shelf() {
    progress::use_saved_games(&SHELF);
}

impl GameRecord for Sheet {
    const RESULT: &str = RESULT.id;
    const IN_PROGRESS: &str = IN_PROGRESS.id;

    fn read(body: &Body) -> Option<Self> {
        gomoku::decode(body).ok()
    }

    fn game_id(&self) -> &str {
        &self.id
    }
}

impl SavedGames {
    /// Each game against the engine, with its level, and whether the player won it. A draw has neither.
    fn against_engine(&self) -> impl Iterator<Item = (&Sheet, Level, Option<bool>)> {
        self.results.iter().filter_map(|Played { heading: sheet, .. }| {
            let (own, level) = sheet.against_engine()?;
            Some((sheet, level, sheet.game.outcome()?.winner().map(|winner| winner == own)))
        })
    }

    /// The highest level that was beaten without help.
    pub fn best(&self) -> Option<Level> {
        self.against_engine().filter(|(sheet, _, has_won)| !sheet.helped && *has_won == Some(true)).map(|it| it.1).max()
    }

    /// Wins, draws and losses.
    pub fn tally(&self, level: Level) -> [usize; 3] {
        [Some(true), None, Some(false)]
            .map(|result| self.against_engine().filter(|it| (it.1, it.2) == (level, result)).count())
    }

    /// The game to go on with: the one that was last played, if that is unfinished.
    pub fn latest_unfinished(&self) -> Option<&Played> {
        let last_result = self.results.iter().find(|it| it.heading.steps > 0);
        self.unfinished.first().filter(|game| last_result.is_none_or(|it| it.entry.created <= game.entry.updated))
    }
}
