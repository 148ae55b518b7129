//! The player's stored games. Bests are worked out from the results, and are never stored.

use tessera_blocks::Mode;
use tessera_blocks::record::{self, Heading, IN_PROGRESS, RESULT};
use tessera_core::record::Body;

use crate::kit::model::calendar::Calendar;
use crate::kit::model::saved_games::{self, GameRecord};

pub type SavedGame = saved_games::SavedGame<Heading>;
pub type SavedGames = saved_games::SavedGames<Heading>;

impl GameRecord for Heading {
    const RESULT: &str = RESULT.id;
    const IN_PROGRESS: &str = IN_PROGRESS.id;

    fn read(body: &Body) -> Option<Self> {
        record::heading(body).ok()
    }

    fn game_id(&self) -> &str {
        &self.game
    }
}

impl SavedGames {
    pub fn results_of(&self, mode: Mode) -> impl Iterator<Item = &SavedGame> {
        self.results.iter().filter(move |result| result.heading.mode == mode)
    }

    /// A Daily game that was played on another day than its own is left out.
    fn counted_results_of(&self, mode: Mode) -> impl Iterator<Item = &SavedGame> {
        self.results_of(mode).filter(|result| !result.heading.is_out_of_date(result.entry.created))
    }

    /// Returns the days whose Daily game was played to its end.
    pub fn daily_calendar(&self) -> Calendar {
        self.counted_results_of(Mode::Daily).map(|result| result.heading.seed).collect()
    }

    /// Daily has a best for each day, and the other modes ignore `day`. Of equal results the earliest is the best.
    pub fn best(&self, mode: Mode, day: u64) -> Option<&SavedGame> {
        self.counted_results_of(mode)
            .filter(|result| mode != Mode::Daily || result.heading.seed == day)
            .filter_map(|result| Some((result.heading.board_position()?.order, result)))
            .min_by_key(|(order, result)| (*order, result.entry.created))
            .map(|(_, result)| result)
    }
}

#[cfg(test)]
mod tests {
    use Mode::{Daily, Sprint, Ultra, Zen};

    use tessera_core::DAY_MS;
    use tessera_core::record::Visibility;

    use super::super::examples::{TODAY, heading, record, results};
    use super::*;

    #[test]
    fn the_best_is_the_earliest_highest_score_or_the_quickest_finished_sprint() {
        let mut saved = results(&[
            (Ultra, 1, 500),
            (Ultra, 2, 900),
            (Ultra, 3, 900),
            (Sprint, 1, 70),
            (Sprint, 2, 60),
            (Daily, 7, 100),
            (Daily, 8, 200),
            (Sprint, 3, 1),
        ]);
        saved.results[0].heading.summary.is_completed = false;
        let bests = [Ultra, Sprint, Daily, Zen].map(|mode| saved.best(mode, 7).map(|best| best.entry.created));
        assert_eq!(bests, [Some(1), Some(4), Some(7 * DAY_MS + 5), None]);
    }

    #[test]
    fn racing_the_dailies_of_earlier_days_makes_no_streak_and_no_best() {
        let mut saved = results(&[(Daily, TODAY - 3, 100), (Daily, TODAY, 100)]);
        for day in TODAY - 3..TODAY {
            let noon_today = TODAY * DAY_MS + DAY_MS / 2;
            saved.results.push(record(RESULT.id, heading(Daily, day, 900), noon_today, Visibility::Private));
        }
        assert_eq!((saved.daily_calendar().streak(TODAY), saved.daily_calendar().days()), (1, 2));
        let best_scores = [TODAY - 3, TODAY - 1].map(|day| saved.best(Daily, day).map(|it| it.heading.summary.score));
        assert_eq!(best_scores, [Some(100), None]);
    }
}
