//! What the engine tells an analysis board: the best few lines of a position, and proofs of forced wins.

use serde::{Deserialize, Serialize};

use super::search::score::is_decided;
use super::search::{AttackWith, Engine, GaveUp, Limits, MAX_LENGTH, Points, Position, SearchResult, Solver};
use super::{Game, Point};

pub const LINES: usize = 3;
/// Each round searches every line for this many positions. The last takes some seconds, and then the device can rest.
const ROUNDS: [u64; 6] = [4_000, 20_000, 100_000, 400_000, 1_600_000, 6_000_000];
const SOLVER_NODES: u64 = 10_000_000;
/// Of a proof that has more lines than this, only the longest defence is given.
const MAX_PROOF_LINES: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Solution {
    /// The first line is the longest defence. If the proof is whole, the others are all the remaining defences.
    Win {
        length: u32,
        lines: Vec<Vec<Point>>,
        is_whole: bool,
    },
    NoWin,
    GaveUp,
}

/// Searches the best few moves, each for `nodes` positions, and returns them with the best first.
pub fn best_lines(engine: &mut Engine, game: &Game, nodes: u64) -> Vec<SearchResult> {
    let mut position = Position::of(game);
    let mut allowed: Points = game.legal_moves().collect();
    let mut lines = Vec::new();
    while lines.len() < LINES
        && let Some(line) = engine.think_among(allowed, &mut position, Limits::nodes(nodes), &|| 0, &mut |_| {})
    {
        allowed = allowed - Points::only(line.best);
        lines.push(line);
    }
    lines.sort_by_key(|line| -line.score);
    lines
}

/// Reports the best lines after each round, until the rounds are over or every line is decided.
pub fn analyse(engine: &mut Engine, game: &Game, mut report: impl FnMut(Vec<SearchResult>)) {
    for nodes in ROUNDS {
        let lines = best_lines(engine, game, nodes);
        let is_settled = lines.iter().all(|line| is_decided(line.score));
        report(lines);
        if is_settled {
            return;
        }
    }
}

/// Looks for the shortest forced win of the player to move.
pub fn solve(game: &Game, threats: AttackWith) -> Solution {
    let mut position = Position::of(game);
    let mut solver = Solver::new(threats, SOLVER_NODES);
    match solver.solve(&mut position, MAX_LENGTH) {
        Ok(Some(proof)) => {
            let all = solver.every_line(&mut position, proof.length, MAX_PROOF_LINES).ok();
            let is_whole = all.is_some();
            Solution::Win { length: proof.length, lines: all.unwrap_or(vec![proof.line]), is_whole }
        }
        Ok(None) => Solution::NoWin,
        Err(GaveUp) => Solution::GaveUp,
    }
}
