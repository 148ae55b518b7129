//! The coach has games analysed, and turns the wins that the player missed into puzzles.

use tessera_gomoku::puzzle::Puzzle;
use tessera_gomoku::record::{Player, StoredGame};
use tessera_gomoku::review::Verdict;
use tessera_gomoku::{Game, Stone};

use super::job_slot::{JobId, JobSlot};
use crate::kit::model::Model;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    Working,
    Done { puzzle_count: usize },
    Failed,
}

pub struct Analysis {
    /// The verdicts go from the last position back, as far as the engine has got.
    pub verdicts: Vec<Verdict>,
    pub progress: Progress,
    job: JobId,
    game: Game,
    /// Wins that these colours missed become puzzles. The list is empty for a game that is only being looked at.
    own_colours: Vec<Stone>,
}

impl Analysis {
    /// Returns the verdict on the position after `ply` moves.
    pub fn verdict_at(&self, ply: usize) -> Option<&Verdict> {
        self.verdicts.get(self.game.moves().len().checked_sub(ply)?)
    }

    /// An analysis that may give puzzles is finished whatever the player does next.
    fn must_finish(&self) -> bool {
        self.progress == Progress::Working && !self.own_colours.is_empty()
    }
}

pub enum Event {
    /// The player has just finished this game.
    GameFinished(StoredGame),
    ReviewOpened(Game),
    ReviewClosed,
    Verdict(JobId, Verdict),
    EngineStopped {
        job: JobId,
        is_complete: bool,
    },
    /// This answers [`Effect::SavePuzzles`], and hands back its `progress`.
    PuzzlesSaved {
        job: JobId,
        progress: Progress,
    },
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    /// The analysis may be given up as soon as [`Coach::needs`] says so.
    Analyse {
        job: JobId,
        game: Box<Game>,
    },
    SavePuzzles {
        job: JobId,
        puzzles: Vec<Puzzle>,
        progress: Progress,
    },
}

#[derive(Default)]
pub struct Coach {
    /// This is the analysis of the game that was last finished or opened.
    latest: Option<Analysis>,
    /// These earlier analyses go on only for the sake of their puzzles.
    in_background: Vec<Analysis>,
    job_ids: JobSlot,
}

impl Model for Coach {
    type Event = Event;
    type Effect = Effect;

    fn update(&mut self, event: Event) -> Vec<Effect> {
        match event {
            Event::GameFinished(sheet) => {
                let own_colours = Stone::BOTH.into_iter().filter(|&it| *sheet.player(it) == Player::Person).collect();
                return self.analyse(sheet.game, own_colours);
            }
            Event::ReviewOpened(game) => {
                if self.analysis_of(&game).is_none_or(|analysis| analysis.progress == Progress::Failed) {
                    return self.analyse(game, Vec::new());
                }
            }
            Event::ReviewClosed => {
                self.latest.take_if(|analysis| analysis.progress == Progress::Working && !analysis.must_finish());
            }
            Event::Verdict(job, verdict) => {
                if let Some(analysis) = self.analysis_mut(job) {
                    analysis.verdicts.push(verdict);
                }
            }
            Event::EngineStopped { job, is_complete } => {
                if let Some(Analysis { game, verdicts, own_colours, .. }) = self.analysis_mut(job) {
                    let puzzles = Puzzle::missed(game, verdicts, |stone| own_colours.contains(&stone));
                    let done = Progress::Done { puzzle_count: puzzles.len() };
                    let progress = if is_complete { done } else { Progress::Failed };
                    return vec![Effect::SavePuzzles { job, puzzles, progress }];
                }
            }
            Event::PuzzlesSaved { job, progress } => {
                if let Some(analysis) = self.analysis_mut(job) {
                    analysis.progress = progress;
                }
                self.in_background.retain(Analysis::must_finish);
            }
        }
        Vec::new()
    }
}

impl Coach {
    pub fn analysis_of(&self, game: &Game) -> Option<&Analysis> {
        self.latest.as_ref().filter(|analysis| analysis.game == *game)
    }

    /// Counts the puzzles that came of a finished game. They count only once they are saved.
    pub fn puzzles_from(&self, game: &Game) -> usize {
        match self.analysis_of(game).map(|analysis| analysis.progress) {
            Some(Progress::Done { puzzle_count }) => puzzle_count,
            _ => 0,
        }
    }

    pub fn needs(&self, job: JobId) -> bool {
        self.latest.iter().chain(&self.in_background).any(|analysis| analysis.job == job)
    }

    fn analysis_mut(&mut self, job: JobId) -> Option<&mut Analysis> {
        self.latest.iter_mut().chain(&mut self.in_background).find(|analysis| analysis.job == job)
    }

    fn analyse(&mut self, game: Game, own_colours: Vec<Stone>) -> Vec<Effect> {
        let job = self.job_ids.start();
        let effect = Effect::Analyse { job, game: Box::new(game.clone()) };
        let analysis = Analysis { verdicts: Vec::new(), progress: Progress::Working, job, game, own_colours };
        self.in_background.extend(self.latest.replace(analysis).filter(Analysis::must_finish));
        vec![effect]
    }
}

#[cfg(test)]
impl Coach {
    /// Sends an event that starts an analysis, and returns its job.
    fn start(&mut self, event: Event) -> JobId {
        match self.update(event).as_slice() {
            [Effect::Analyse { job, .. }] => *job,
            other => panic!("{other:?}"),
        }
    }

    pub fn reviewing(game: Game, verdicts: Vec<Verdict>) -> Self {
        let mut coach = Self::default();
        let job = coach.start(Event::ReviewOpened(game));
        for verdict in verdicts {
            coach.update(Event::Verdict(job, verdict));
        }
        coach
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;

    /// Plays the part of the engine and of the storage, and returns the puzzles that were saved.
    fn run_job(coach: &mut Coach, job: JobId, is_complete: bool) -> Vec<Puzzle> {
        for verdict in verdicts_on_flawed() {
            coach.update(Event::Verdict(job, verdict));
        }
        let Some(Effect::SavePuzzles { puzzles, progress, .. }) =
            coach.update(Event::EngineStopped { job, is_complete }).pop()
        else {
            return Vec::new();
        };
        assert_eq!(coach.puzzles_from(&game(FLAWED)), 0);
        coach.update(Event::PuzzlesSaved { job, progress });
        puzzles
    }

    #[test]
    fn only_wins_that_the_player_missed_become_puzzles() {
        let cases = [
            (Event::GameFinished(sheet(FLAWED, black_against(2))), 1),
            (Event::GameFinished(sheet(FLAWED, white_against(2))), 0),
            (Event::ReviewOpened(game(FLAWED)), 0),
        ];
        for (event, count) in cases {
            let mut coach = Coach::default();
            let job = coach.start(event);
            assert_eq!(run_job(&mut coach, job, true), vec![Puzzle { game: game("c3d4d3e5e3n14"), length: 2 }; count]);
            assert_eq!((coach.puzzles_from(&game(FLAWED)), coach.puzzles_from(&game("h8"))), (count, 0));
        }
    }

    #[test]
    fn the_players_own_game_is_analysed_to_the_end_whatever_they_do_next() {
        let mut coach = Coach::default();
        let job = coach.start(Event::GameFinished(sheet(FLAWED, TWO_PEOPLE)));
        assert_eq!(coach.update(Event::ReviewOpened(game(FLAWED))), []);
        coach.update(Event::ReviewClosed);
        coach.start(Event::ReviewOpened(game("h8")));
        assert_eq!(run_job(&mut coach, job, true).len(), 1);
        assert!(!coach.needs(job));
        let shown = coach.analysis_of(&game("h8")).unwrap();
        assert_eq!((shown.verdicts.len(), shown.progress), (0, Progress::Working));
    }

    #[test]
    fn any_other_analysis_stops_with_its_screen_and_its_late_verdicts_are_dropped() {
        let mut coach = Coach::default();
        let first = coach.start(Event::ReviewOpened(game(FLAWED)));
        coach.update(Event::ReviewClosed);
        assert!(!coach.needs(first));
        coach.start(Event::ReviewOpened(game(FLAWED)));
        run_job(&mut coach, first, true);
        assert_eq!(coach.analysis_of(&game(FLAWED)).unwrap().verdicts, []);
    }

    #[test]
    fn opening_a_review_again_repeats_only_an_analysis_that_failed() {
        for is_complete in [true, false] {
            let mut coach = Coach::default();
            let job = coach.start(Event::ReviewOpened(game(FLAWED)));
            run_job(&mut coach, job, is_complete);
            coach.update(Event::ReviewClosed);
            assert_eq!(coach.update(Event::ReviewOpened(game(FLAWED))).is_empty(), is_complete);
        }
    }
}
