//! The player's games as records. Their totals are computed here, and never stored.

use tessera_core::record::Body;
use tessera_gomoku::Level;
use tessera_gomoku::record::{self, IN_PROGRESS, Player, RESULT, StoredGame};

use crate::kit::model::saved_games::{self, GameRecord};

pub type SavedGame = saved_games::SavedGame<StoredGame>;
pub type SavedGames = saved_games::SavedGames<StoredGame>;

impl GameRecord for StoredGame {
    const RESULT: &str = RESULT.id;
    const IN_PROGRESS: &str = IN_PROGRESS.id;

    fn read(body: &Body) -> Option<Self> {
        record::decode(body).ok()
    }

    fn game_id(&self) -> &str {
        &self.id
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub won: usize,
    pub drawn: usize,
    pub lost: usize,
    /// A game with help says nothing of the player's strength, so it is neither won, drawn nor lost.
    pub helped: usize,
}

impl Tally {
    /// Only finished games in which the player had exactly one colour count.
    fn of<'a>(sheets: impl Iterator<Item = &'a StoredGame>) -> Self {
        let mut tally = Self::default();
        for sheet in sheets {
            let Some((own, outcome)) = sheet.own().zip(sheet.game.outcome()) else { continue };
            match outcome.winner() {
                _ if sheet.helped => tally.helped += 1,
                None => tally.drawn += 1,
                Some(winner) if winner == own => tally.won += 1,
                Some(_) => tally.lost += 1,
            }
        }
        tally
    }
}

impl SavedGames {
    fn result_sheets(&self) -> impl Iterator<Item = &StoredGame> {
        self.results.iter().map(|result| &result.heading)
    }

    /// Imported games are left out, because others played them.
    pub fn own_results(&self) -> impl Iterator<Item = &SavedGame> {
        self.results.iter().filter(|result| result.heading.players.contains(&Player::Person))
    }

    pub fn highest_level_beaten_unaided(&self) -> Option<Level> {
        let level_beaten = |sheet: &StoredGame| {
            let (own, level) = sheet.against_engine()?;
            (!sheet.helped && sheet.game.outcome()?.winner() == Some(own)).then_some(level)
        };
        self.result_sheets().filter_map(level_beaten).max()
    }

    /// This counts the games against the engine and those against people online.
    pub fn total_tally(&self) -> Tally {
        Tally::of(self.result_sheets())
    }

    /// Levels that the player has never finished a game against are left out.
    pub fn tallies_by_level(&self) -> Vec<(Level, Tally)> {
        let tally_against = |level: Level| {
            let is_against =
                |sheet: &&StoredGame| sheet.against_engine().is_some_and(|(_, opponent)| opponent == level);
            (level, Tally::of(self.result_sheets().filter(is_against)))
        };
        Level::all().map(tally_against).filter(|(_, tally)| *tally != Tally::default()).collect()
    }

    /// Returns the game that was played last, if it is unfinished. Imported and online games have no steps, and do not
    /// count as played here.
    pub fn game_to_continue(&self) -> Option<&SavedGame> {
        let last_result = self.results.iter().find(|result| result.heading.steps > 0);
        self.unfinished.first().filter(|game| last_result.is_none_or(|it| it.entry.created <= game.entry.updated))
    }
}

#[cfg(test)]
mod tests {
    use tessera_gomoku::Outcome;

    use super::super::testing::*;
    use super::*;

    fn imported() -> StoredGame {
        StoredGame { steps: 0, ..sheet(BLACK_WINS, ["a", "b"].map(|name| Player::Named(name.into()))) }
    }

    fn mixed_results() -> SavedGames {
        let mut draw = sheet("h8", black_against(3));
        draw.game.concede(Outcome::Agreement).unwrap();
        let sheets = [
            sheet(BLACK_WINS, black_against(1)),
            sheet(BLACK_WINS, black_against(3)),
            draw,
            StoredGame { helped: true, ..sheet(BLACK_WINS, black_against(6)) },
            sheet(BLACK_WINS, white_against(8)),
            sheet(BLACK_WINS, [Player::Person, Player::Named("bo".into())]),
            sheet(BLACK_WINS, TWO_PEOPLE),
            imported(),
        ];
        SavedGames { results: sheets.map(|sheet| saved(sheet, 1)).to_vec(), unfinished: Vec::new() }
    }

    #[test]
    fn the_best_win_is_one_without_help() {
        assert_eq!(mixed_results().highest_level_beaten_unaided(), Some(level(3)));
    }

    #[test]
    fn tallies_count_the_games_against_one_opponent_and_keep_those_with_help_apart() {
        let (games, tally) =
            (mixed_results(), |[won, drawn, lost, helped]: [usize; 4]| Tally { won, drawn, lost, helped });
        let expected = [(1, [1, 0, 0, 0]), (3, [1, 1, 0, 0]), (6, [0, 0, 0, 1]), (8, [0, 0, 1, 0])];
        assert_eq!(games.tallies_by_level(), expected.map(|(number, counts)| (level(number), tally(counts))));
        assert_eq!(games.total_tally(), tally([3, 1, 1, 1]));
        assert_eq!(games.own_results().count(), 7);
    }

    #[test]
    fn an_unfinished_game_is_offered_until_a_later_one_has_been_played_to_its_end() {
        let is_offered = |result: StoredGame, time| {
            let unfinished = vec![saved(sheet("h8", TWO_PEOPLE), 5)];
            SavedGames { results: vec![saved(result, time)], unfinished }.game_to_continue().is_some()
        };
        assert!(is_offered(sheet(BLACK_WINS, TWO_PEOPLE), 4));
        assert!(!is_offered(sheet(BLACK_WINS, TWO_PEOPLE), 6));
        assert!(is_offered(imported(), 6));
    }
}
