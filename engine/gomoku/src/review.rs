//! The coach: what each position of a game was worth, and which moves threw something away.

use serde::{Deserialize, Serialize};

use super::search::score::{Score, WIN, expectation, is_win};
use super::search::{AttackWith, Engine, GaveUp, Limits, MAX_LENGTH, Position, Solver};
use super::{Game, Point, Stone};

/// Each position is searched for this many nodes. A time limit would let devices come to different verdicts.
const SEARCH_NODES: u64 = 120_000;
const SOLVER_NODES: u64 = 100_000;
/// A move is a mistake or a blunder if it lowers the mover's expected share of the point by this much.
const MISTAKE: f32 = 0.17;
const BLUNDER: f32 = 0.3;
/// A move is a blunder if it lets the opponent make five within this many plies, unless the game was lost anyway.
const SUDDEN_LOSS_PLIES: i32 = 3;
/// A game is lost anyway if the opponent's five was already due within this many plies.
const ALREADY_LOST_PLIES: i32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    Mistake,
    Blunder,
    /// The mover had a proved win before the move, and has none after it.
    MissedWin,
}

/// The review's judgement of the position after `ply` moves, and of the move that was played in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub ply: usize,
    /// The score is from the view of the player to move.
    pub score: Score,
    /// This is the best move and what follows it. It is empty once the game is over.
    pub line: Vec<Point>,
    /// If the line is a proved win, this is its length.
    pub win_in: Option<u32>,
    pub mark: Option<Mark>,
}

impl Verdict {
    /// Returns the share of the point that Black can expect, from 0 to 1.
    pub fn blacks_share(&self) -> f32 {
        expectation(if Stone::after(self.ply) == Stone::Black { self.score } else { -self.score })
    }

    fn of(engine: &mut Engine, position: &mut Position) -> Self {
        let mut verdict = Self { ply: position.stone_count(), score: 0, line: Vec::new(), win_in: None, mark: None };
        // Fours alone are searched first, since they reach much further for the same work.
        let mut solve =
            |threats, max_length| Solver::new(threats, SOLVER_NODES).solve(position, max_length).ok().flatten();
        let by_fours = solve(AttackWith::Fours, MAX_LENGTH);
        let by_threes = solve(AttackWith::ThreesAndFours, by_fours.as_ref().map_or(MAX_LENGTH, |it| it.length - 1));
        if let Some(proof) = by_threes.or(by_fours) {
            verdict.score = WIN - proof.line.len() as i32;
            verdict.win_in = Some(proof.length);
            verdict.line = proof.line;
        } else if let Some(searched) = engine.think(position, Limits::nodes(SEARCH_NODES), &|| 0, &mut |_| {}) {
            verdict.score = searched.score;
            verdict.line = [vec![searched.best], searched.continuation].concat();
        }
        verdict
    }

    fn mark_of_move(&self, position: &mut Position, played: Point, next: &Self) -> Option<Mark> {
        if self.line.first() == Some(&played) || is_win(-next.score) {
            return None;
        } else if self.win_in.is_some() {
            let mut defence = |threats| {
                position.after(played, |it| Solver::new(threats, 4 * SOLVER_NODES).best_defence(it, MAX_LENGTH))
            };
            let is_missed = match [AttackWith::Fours, AttackWith::ThreesAndFours].map(&mut defence) {
                [Ok(Some(_)), _] | [_, Ok(Some(_))] => false,
                [_, Ok(None)] => true,
                // The solver has proved nothing either way, so the search's score decides.
                [_, Err(GaveUp)] => expectation(next.score) >= MISTAKE,
            };
            return is_missed.then_some(Mark::MissedWin);
        }
        let drop = expectation(self.score) - expectation(-next.score);
        let is_sudden = next.score >= WIN - SUDDEN_LOSS_PLIES && self.score > ALREADY_LOST_PLIES - WIN;
        let allows_win = next.win_in.is_some() && !is_win(-self.score);
        if drop >= BLUNDER || is_sudden || allows_win {
            Some(Mark::Blunder)
        } else {
            (drop >= MISTAKE).then_some(Mark::Mistake)
        }
    }
}

/// Reports a verdict on every position. It goes from the last to the first, so that what the search finds late in the
/// game is in the table for the earlier positions.
pub fn review(engine: &mut Engine, game: &Game, mut report: impl FnMut(&Verdict)) {
    engine.clear_table();
    let mut position = Position::of(game);
    let mut next = match game.outcome().filter(|outcome| outcome.is_on_board()) {
        Some(outcome) => Verdict {
            ply: position.stone_count(),
            score: outcome.winner().map_or(0, |_| -WIN),
            line: Vec::new(),
            win_in: None,
            mark: None,
        },
        None => Verdict::of(engine, &mut position),
    };
    report(&next);
    for &played in game.moves().iter().rev() {
        position.undo();
        let verdict = Verdict::of(engine, &mut position);
        // Under an opening rule, the strongest move is often not allowed or not wise.
        let is_judged = verdict.ply >= game.opening_stones();
        let mark = is_judged.then(|| verdict.mark_of_move(&mut position, played, &next)).flatten();
        next = Verdict { mark, ..verdict };
        report(&next);
    }
}
