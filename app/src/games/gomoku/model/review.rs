//! Going through a game with the coach.

use tessera_gomoku::puzzle::Puzzle;
use tessera_gomoku::review::{Mark, Verdict};
use tessera_gomoku::search::score::is_decided;
use tessera_gomoku::{Game, Outcome, Point, Stone};

use super::coach::{Analysis, Progress};
use super::scene::Scene;

/// The cursor is the player's place in the game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReviewCursor {
    /// This many moves have been played.
    pub ply: usize,
    pub shows_line: bool,
}

/// The coach says this about a position, or about the move that led to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comment {
    StillAnalysing,
    EngineFailed,
    Mistake { better: Point },
    Blunder { better: Point },
    MissedWin { length: u32, better: Point },
    Over(Outcome),
    WinsIn { leader: Stone, length: u32 },
    ForcedWin { leader: Stone },
    Chances { leader: Stone, percent: u64 },
}

/// A step is everything that the screen shows at one place of the cursor.
pub struct ReviewStep {
    /// The game has got this far. The scene is one move earlier while it shows the line that was not played.
    pub position: Game,
    pub scene: Scene,
    pub comment: Option<Comment>,
    pub is_after_error: bool,
    pub has_line: bool,
    /// The search for the next error goes round to the start of the game.
    pub next_error_ply: Option<usize>,
    /// A win that the last move missed can be practised.
    pub puzzle: Option<Puzzle>,
}

impl ReviewCursor {
    pub fn at(ply: usize, game: &Game) -> Self {
        Self { ply: ply.min(game.moves().len()), shows_line: false }
    }

    /// Returns `None` for a key that means nothing here.
    pub fn after_key(self, key: &str, game: &Game) -> Option<Self> {
        let ply = match key {
            "ArrowLeft" => self.ply.saturating_sub(1),
            "ArrowRight" => self.ply + 1,
            "Home" => 0,
            "End" => game.moves().len(),
            _ => return None,
        };
        Some(Self::at(ply, game))
    }

    pub fn step(self, game: &Game, analysis: Option<&Analysis>, shows_move_numbers: bool) -> ReviewStep {
        let before = self.ply.checked_sub(1).and_then(|ply| analysis?.verdict_at(ply));
        let after = analysis.and_then(|it| it.verdict_at(self.ply));
        let error = before.filter(|verdict| verdict.mark.is_some());
        // After an error the line to see is the one that was not played. Otherwise it is what should come next.
        let with_line = error.or(after).filter(|verdict| !verdict.line.is_empty());
        let scene = match with_line.filter(|_| self.shows_line) {
            Some(it) => Scene { game: game.after(it.ply), continuation: it.line.clone(), ..Scene::default() },
            None => Scene {
                // This drops a resignation, so that the last position can be taken over.
                game: game.after(self.ply),
                shows_move_numbers,
                advised_move: error.and_then(|verdict| verdict.line.first().copied()),
                ..Scene::default()
            },
        };
        let position = if self.ply == game.moves().len() { game.clone() } else { game.after(self.ply) };
        let comment = match analysis.map(|it| it.progress) {
            Some(Progress::Failed) => Some(Comment::EngineFailed),
            Some(Progress::Working) if before.is_none() => Some(Comment::StillAnalysing),
            _ if position.moves().is_empty() => None,
            _ => error.and_then(comment_on_error).or(position.outcome().map(Comment::Over)).or(after.map(assessment)),
        };
        ReviewStep {
            position,
            scene,
            comment,
            is_after_error: error.is_some(),
            has_line: with_line.is_some(),
            next_error_ply: analysis.and_then(|it| self.next_error_ply(it)),
            puzzle: error.and_then(|it| Some(Puzzle { length: it.win_in?, game: game.after(it.ply) })),
        }
    }

    fn next_error_ply(self, analysis: &Analysis) -> Option<usize> {
        let errors = || analysis.verdicts.iter().rev().filter(|it| it.mark.is_some()).map(|it| it.ply + 1);
        errors().find(|&ply| ply > self.ply).or_else(|| errors().next())
    }
}

fn comment_on_error(verdict: &Verdict) -> Option<Comment> {
    let better = *verdict.line.first()?;
    Some(match verdict.mark? {
        Mark::Mistake => Comment::Mistake { better },
        Mark::Blunder => Comment::Blunder { better },
        Mark::MissedWin => Comment::MissedWin { length: verdict.win_in.unwrap_or(0), better },
    })
}

fn assessment(verdict: &Verdict) -> Comment {
    let blacks_share = verdict.blacks_share();
    let leader = if blacks_share >= 0.5 { Stone::Black } else { Stone::White };
    match verdict.win_in {
        Some(length) => Comment::WinsIn { leader, length },
        None if is_decided(verdict.score) => Comment::ForcedWin { leader },
        None => {
            // Only a proof makes a win certain.
            let percent = ((0.5 + (blacks_share - 0.5).abs()) * 100.0).min(99.0) as u64;
            Comment::Chances { leader, percent }
        }
    }
}

#[cfg(test)]
mod tests {
    use tessera_gomoku::search::score::WIN;

    use super::super::coach::Coach;
    use super::super::testing::*;
    use super::*;

    /// The engine has reported on the last `known` positions.
    fn step_with(known: usize, ply: usize, shows_line: bool) -> ReviewStep {
        let coach = Coach::reviewing(game(FLAWED), verdicts_on_flawed().into_iter().take(known).collect());
        ReviewCursor { ply, shows_line }.step(&game(FLAWED), coach.analysis_of(&game(FLAWED)), false)
    }

    fn step(ply: usize, shows_line: bool) -> ReviewStep {
        step_with(usize::MAX, ply, shows_line)
    }

    #[test]
    fn keys_stay_within_the_game_and_hide_the_line() {
        let after = |ply, key| ReviewCursor { ply, shows_line: true }.after_key(key, &game(FLAWED));
        let cases = [(0, "ArrowLeft", 0), (5, "ArrowRight", 6), (13, "ArrowRight", 13), (5, "Home", 0), (5, "End", 13)];
        for (from, key, ply) in cases {
            assert_eq!(after(from, key), Some(ReviewCursor { ply, shows_line: false }), "{key}");
        }
        assert_eq!(after(5, "Tab"), None);
    }

    #[test]
    fn each_move_gets_its_comment() {
        assert_eq!(step(2, false).comment, Some(Comment::Chances { leader: Stone::Black, percent: 50 }));
        assert_eq!(step(6, false).comment, Some(Comment::Blunder { better: point("f3") }));
        assert_eq!(step(7, false).comment, Some(Comment::MissedWin { length: 2, better: point("f3") }));
        assert_eq!(step(13, false).comment, Some(Comment::Over(Outcome::Five(Stone::Black))));
        assert_eq!(step_with(3, 7, false).comment, Some(Comment::StillAnalysing));
    }

    #[test]
    fn a_lead_is_certain_only_if_it_is_proved() {
        let white_to_move =
            |score, win_in| assessment(&Verdict { ply: 1, score, line: Vec::new(), win_in, mark: None });
        assert_eq!(white_to_move(WIN - 5, Some(3)), Comment::WinsIn { leader: Stone::White, length: 3 });
        assert_eq!(white_to_move(4 - WIN, None), Comment::ForcedWin { leader: Stone::Black });
        assert_eq!(white_to_move(4_000, None), Comment::Chances { leader: Stone::White, percent: 99 });
    }

    #[test]
    fn the_line_after_an_error_starts_before_the_move_and_any_other_after_it() {
        assert_eq!(step(7, false).scene.advised_move, Some(point("f3")));
        let better = step(7, true).scene;
        assert_eq!((better.game, better.continuation.len()), (game("c3d4d3e5e3n14"), 3));
        let best = step(2, true).scene;
        assert_eq!((best.game, best.continuation), (game("c3d4"), vec![point("h8")]));
        assert!(!step(13, true).has_line);
    }

    #[test]
    fn the_next_error_goes_round_and_only_a_missed_win_is_a_puzzle() {
        assert_eq!([0, 6, 7, 13].map(|ply| step(ply, false).next_error_ply), [6, 7, 6, 6].map(Some));
        assert_eq!(step(7, false).puzzle, Some(Puzzle { game: game("c3d4d3e5e3n14"), length: 2 }));
        assert_eq!(step(6, false).puzzle, None);
    }

    #[test]
    fn a_resigned_game_says_so_at_its_end_and_can_be_taken_over_there() {
        let (mut resigned, outcome) = (game("h8a1"), Outcome::Resignation(Stone::White));
        resigned.concede(outcome).unwrap();
        let step = ReviewCursor::at(99, &resigned).step(&resigned, None, false);
        assert_eq!((step.comment, step.scene.game), (Some(Comment::Over(outcome)), game("h8a1")));
    }
}
