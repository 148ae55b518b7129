//! The coach: what each position of a game was worth, and which moves threw something away.

use serde::{Deserialize, Serialize};

use super::search::score::{Score, WIN, expectation, is_win};
use super::search::{Engine, GaveUp, Limits, MAX_LENGTH, Position, Solver, Threats};
use super::{Game, Point, Stone};

/// For each position. Counts and not times, so that every device comes to the same verdicts.
const SEARCH_NODES: u64 = 120_000;
const SOLVER_NODES: u64 = 100_000;
/// Drops in the share of the point that the mover can expect.
const MISTAKE: f32 = 0.17;
const BLUNDER: f32 = 0.3;
/// Letting a five come within the first number of plies is a blunder, if it was not due within the second.
const SUDDEN_DEATH: (i32, i32) = (3, 10);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    Mistake,
    Blunder,
    /// A proved win was there, and is not after the move.
    MissedWin,
}

/// Of the position after `ply` moves, and of the move that was played in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub ply: usize,
    /// For the player to move.
    pub score: Score,
    /// The best move and what follows. It is empty once the game is over.
    pub line: Vec<Point>,
    /// Set if the line is a proved win, to its length.
    pub win_in: Option<u32>,
    pub mark: Option<Mark>,
}

impl Verdict {
    /// From 0 to 1.
    pub fn blacks_share(&self) -> f32 {
        expectation(if Stone::after(self.ply) == Stone::Black { self.score } else { -self.score })
    }

    fn of(engine: &mut Engine, position: &mut Position) -> Self {
        let mut verdict = Self { ply: position.stones(), score: 0, line: Vec::new(), win_in: None, mark: None };
        // Fours alone are searched first, since they reach much further for the same work.
        let mut solve =
            |threats, max_length| Solver::new(threats, SOLVER_NODES).solve(position, max_length).ok().flatten();
        let by_fours = solve(Threats::Fours, MAX_LENGTH);
        let by_threes = solve(Threats::ThreesAndFours, by_fours.as_ref().map_or(MAX_LENGTH, |it| it.length - 1));
        if let Some(proof) = by_threes.or(by_fours) {
            (verdict.score, verdict.win_in, verdict.line) =
                (WIN - proof.line.len() as i32, Some(proof.length), proof.line);
        } else if let Some(thought) = engine.think(position, Limits::nodes(SEARCH_NODES), &|| 0, &mut |_| {}) {
            (verdict.score, verdict.line) = (thought.score, [vec![thought.best], thought.then].concat());
        }
        verdict
    }

    fn judge(&self, position: &mut Position, played: Point, next: &Self) -> Option<Mark> {
        if self.line.first() == Some(&played) || is_win(-next.score) {
            return None;
        } else if self.win_in.is_some() {
            let mut defence = |threats| {
                position.after(played, |it| Solver::new(threats, 4 * SOLVER_NODES).best_defence(it, MAX_LENGTH))
            };
            let is_missed = match [Threats::Fours, Threats::ThreesAndFours].map(&mut defence) {
                [Ok(Some(_)), _] | [_, Ok(Some(_))] => false,
                [_, Ok(None)] => true,
                // Nothing is proved either way, so the search has the say.
                [_, Err(GaveUp)] => expectation(next.score) >= MISTAKE,
            };
            return is_missed.then_some(Mark::MissedWin);
        }
        let drop = expectation(self.score) - expectation(-next.score);
        let is_sudden = next.score >= WIN - SUDDEN_DEATH.0 && self.score > SUDDEN_DEATH.1 - WIN;
        let allows_win = next.win_in.is_some() && !is_win(-self.score);
        if drop >= BLUNDER || is_sudden || allows_win {
            Some(Mark::Blunder)
        } else {
            (drop >= MISTAKE).then_some(Mark::Mistake)
        }
    }
}

/// Tells of every position, from the last to the first: what is found late in a game then shows earlier in it.
pub fn review(engine: &mut Engine, game: &Game, mut tell: impl FnMut(&Verdict)) {
    engine.forget();
    let mut position = Position::of(game);
    let mut next = match game.outcome().filter(|outcome| outcome.is_on_board()) {
        Some(outcome) => Verdict {
            ply: position.stones(),
            score: outcome.winner().map_or(0, |_| -WIN),
            line: Vec::new(),
            win_in: None,
            mark: None,
        },
        None => Verdict::of(engine, &mut position),
    };
    tell(&next);
    for &played in game.moves().iter().rev() {
        position.undo();
        let verdict = Verdict::of(engine, &mut position);
        next = Verdict { mark: verdict.judge(&mut position, played, &next), ..verdict };
        tell(&next);
    }
}
