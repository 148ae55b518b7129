//! Chooses a move, by searching deeper and deeper until a limit is reached.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tessera_core::random::mix;

use super::alphabeta::{Interrupted, NodeType, Search, win_in};
use super::evaluation::Evaluation;
use super::order::{MoveHints, MoveQueue};
use super::points::Points;
use super::position::Position;
use super::pruning::{self, FIRST_WINDOW_MARGIN, PLY};
use super::score::{MAX_ESTIMATE, Score, WIN, is_decided};
use super::shape::Threat;
use super::solver::{AttackWith, Solver};
use super::tactics::ForcedReply;
use super::transposition::TranspositionTable;
use super::weights::Weights;
use crate::Point;

const MAX_DEPTH: u32 = 100;
/// The solver does not read the clock, so it gets only as many positions as take about a millisecond.
const MAX_SOLVER_NODES: u64 = 6_000;
/// The solver is asked once the score is at least this high.
const MIN_SCORE_FOR_SOLVER: Score = 300;
const MAX_LINE: usize = 12;
/// Once the game is decided, this many more iterations look for a quicker win or a longer defence.
const DEPTHS_AFTER_DECISION: u32 = 4;

/// A function that returns the milliseconds since the move was asked for.
pub type Clock<'a> = &'a dyn Fn() -> u32;

/// The limits of a search. The first limit that is reached ends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub ms: u32,
    pub nodes: u64,
    pub depth: u32,
    /// Each move's score is raised by a seeded amount below this, so that games differ.
    pub noise: Score,
    pub seed: u64,
}

impl Limits {
    pub const NONE: Self = Self { ms: u32::MAX, nodes: u64::MAX, depth: MAX_DEPTH, noise: 0, seed: 0 };

    pub const fn nodes(nodes: u64) -> Self {
        Self { nodes, ..Self::NONE }
    }

    pub const fn ms(ms: u32) -> Self {
        Self { ms, ..Self::NONE }
    }
}

/// The best move that a search has found, with its score for the player to move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchResult {
    pub best: Point,
    /// The search expects these moves to follow the best one.
    pub continuation: Vec<Point>,
    pub score: Score,
    pub depth: u32,
    pub nodes: u64,
}

pub struct Engine {
    evaluation: Evaluation,
    table: TranspositionTable,
}

struct RootMove {
    point: Point,
    surprise: i32,
    noise: Score,
}

impl Engine {
    /// `table_bytes` bounds the transposition table, which is nearly all of the engine's memory.
    pub fn new(table_bytes: usize) -> Self {
        Self::with_weights(table_bytes, Weights::built_in())
    }

    pub fn with_weights(table_bytes: usize, weights: Arc<Weights>) -> Self {
        Self { evaluation: Evaluation::new(weights), table: TranspositionTable::new(table_bytes) }
    }

    /// Replaces the transposition table with an empty one. The two never take up memory together.
    pub fn resize_table(&mut self, table_bytes: usize) {
        self.table = TranspositionTable::new(0);
        self.table = TranspositionTable::new(table_bytes);
    }

    pub fn clear_table(&mut self) {
        self.table.clear();
    }

    /// Lists the legal ones among `moves` without a search, the likeliest first. Each comes with its surprise, which is
    /// the logarithm of one over its chance.
    pub fn rank_moves(&mut self, position: &Position, moves: Points) -> Vec<(Point, i32)> {
        let moves = moves.filter(|&point| !position.is_forbidden(position.turn(), point)).collect();
        MoveQueue::new(position, moves, false, &mut self.evaluation, &MoveHints::default()).collect()
    }

    /// Lists the allowed moves that are worth a search. The list is empty only if none of them is legal.
    fn root_moves(&mut self, position: &Position, allowed: Points) -> Vec<(Point, i32)> {
        let own = position.turn();
        let other = !position.turn();
        let empty = position.empty_points();
        let is_near = |point: &Point| position.board().stones().any(|(stone, _)| stone.distance(*point) <= 2);
        let urgent = match position.forced_reply() {
            _ if position.best_threat(own) == Threat::Five => position.points(own, Threat::Five),
            ForcedReply::None if position.stone_count() == 0 => Points::only(position.size().centre()),
            ForcedReply::None if position.stone_count() < 8 => position.candidates() | empty.filter(is_near).collect(),
            ForcedReply::None => position.candidates(),
            ForcedReply::Defend(points) => points,
            ForcedReply::Block(_) | ForcedReply::Lost => Points::default(),
        };
        let blocks = position.points(other, position.best_threat(other).max(Threat::Three));
        [urgent, blocks, empty]
            .into_iter()
            .map(|moves| self.rank_moves(position, moves & allowed))
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    /// Returns a legal move, unless there is none. `report` is called at once with a first guess, and again after each
    /// iteration.
    pub fn think(
        &mut self,
        position: &mut Position,
        limits: Limits,
        clock: Clock,
        report: &mut dyn FnMut(&SearchResult),
    ) -> Option<SearchResult> {
        self.think_among(position.empty_points(), position, limits, clock, report)
    }

    /// Is like [`Self::think`], but chooses one of the `allowed` points.
    pub fn think_among(
        &mut self,
        allowed: Points,
        position: &mut Position,
        limits: Limits,
        clock: Clock,
        report: &mut dyn FnMut(&SearchResult),
    ) -> Option<SearchResult> {
        let noise = |point: Point| (mix(limits.seed ^ mix(point.index() as u64)) % limits.noise.max(1) as u64) as Score;
        let mut root_moves: Vec<_> = self
            .root_moves(position, allowed)
            .into_iter()
            .map(|(point, surprise)| RootMove { point, surprise, noise: noise(point) })
            .collect();
        let mut score = self.evaluation.value(position);
        let mut searched =
            SearchResult { best: root_moves.first()?.point, continuation: Vec::new(), score, depth: 0, nodes: 0 };
        if position.threat(position.turn(), searched.best) == Threat::Five {
            return Some(SearchResult { score: WIN - 1, ..searched });
        }
        report(&searched);

        self.table.begin_search();
        let must_stop = |nodes| nodes >= limits.nodes || clock() >= limits.ms;
        let evaluation = &mut self.evaluation;
        let table = &mut self.table;
        let hints = MoveHints::default();
        let mut search = Search { evaluation, table, hints, nodes: 0, next_limit_check: 0, must_stop: &must_stop };
        let mut decided_iterations = 0;
        for depth in 1..=limits.depth {
            let is_complete =
                search.search_with_window(position, &mut root_moves, &mut score, depth as i32 * PLY).is_ok();
            let best = root_moves[0].point;
            let stones = if is_decided(score) { position.stone_count() as i32 } else { 0 };
            let continuation = position.after(best, |position| expected_line(position, search.table, MAX_LINE));
            searched = SearchResult {
                best,
                continuation,
                score: score + score.signum() * stones,
                depth: depth - u32::from(!is_complete),
                nodes: search.nodes,
            };
            decided_iterations = if is_decided(score) { decided_iterations + 1 } else { 0 };
            // With a time limit, the only possible move is made at once. Without one, the caller wants its score.
            let is_only_move = limits.ms != u32::MAX && root_moves.len() == 1;
            if !is_complete
                || is_only_move
                || decided_iterations > DEPTHS_AFTER_DECISION
                || score >= win_in(position, 5)
            {
                break;
            }
            report(&searched);
            // The search leaves out unlikely threats. Where a win seems near, the solver tries them all.
            if (MIN_SCORE_FOR_SOLVER..=MAX_ESTIMATE).contains(&score) && depth % 3 == 0 {
                let budget = (search.nodes / 8).min(MAX_SOLVER_NODES);
                if let Some((length, best)) = Solver::new(AttackWith::ThreesAndFours, budget).first_move(position)
                    && allowed.contains(best)
                {
                    return Some(SearchResult {
                        best,
                        continuation: Vec::new(),
                        score: WIN + 1 - 2 * length as i32,
                        ..searched
                    });
                }
            }
        }
        Some(searched)
    }
}

/// Reads the expected line of play from the transposition table.
fn expected_line(position: &mut Position, table: &TranspositionTable, length: usize) -> Vec<Point> {
    let own = position.turn();
    let next = match position.forced_reply() {
        _ if position.best_threat(own) == Threat::Five => return position.points(own, Threat::Five).take(1).collect(),
        ForcedReply::Block(point) => Some(point),
        _ => table.get(position.key()).and_then(|entry| entry.best),
    };
    let next =
        next.filter(|&point| length > 0 && position.board().is_free(point) && !position.is_forbidden(own, point));
    next.map_or(Vec::new(), |point| {
        [vec![point], position.after(point, |it| expected_line(it, table, length - 1))].concat()
    })
}

impl Search<'_> {
    /// Searches in a window around the last score, which widens until the new score falls inside it. The best move so
    /// far ends up first, even if the search is interrupted.
    fn search_with_window(
        &mut self,
        position: &mut Position,
        root_moves: &mut [RootMove],
        score: &mut Score,
        depth: i32,
    ) -> Result<(), Interrupted> {
        let mut margin = if depth < 4 * PLY || is_decided(*score) { 2 * WIN } else { FIRST_WINDOW_MARGIN };
        let (mut alpha, mut beta) = ((*score - margin).max(-WIN), (*score + margin).min(WIN));
        loop {
            let found = self.search_root(position, root_moves, score, (alpha, beta), depth)?;
            margin = if is_decided(found) { 2 * WIN } else { 2 * margin };
            if found <= alpha {
                alpha = (found - margin).max(-WIN);
            } else if found >= beta {
                beta = (found + margin).min(WIN);
            } else {
                return Ok(());
            }
        }
    }

    fn search_root(
        &mut self,
        position: &mut Position,
        root_moves: &mut [RootMove],
        score: &mut Score,
        (mut alpha, beta): (Score, Score),
        depth: i32,
    ) -> Result<Score, Interrupted> {
        let mut best = -WIN;
        for index in 0..root_moves.len() {
            let RootMove { point, surprise, noise } = root_moves[index];
            // Noise changes only estimates, and never a win or a loss.
            let shift = |score: Score, by: Score| if is_decided(score) { score } else { score + by };
            let window = (shift(alpha, -noise), shift(beta, -noise));
            let depth_left = depth - PLY;
            let found = if index == 0 {
                self.try_move(position, point, NodeType::Principal, window, depth_left)?
            } else {
                let reduction = pruning::reduction(depth, index as i32, surprise, false);
                self.try_later_move(position, point, NodeType::Principal, window, depth_left, reduction)?
            };
            let found = shift(found, noise);
            best = best.max(found);
            if found > alpha {
                root_moves[..=index].rotate_right(1);
                alpha = found;
                *score = found;
            }
            if found >= beta {
                break;
            }
        }
        Ok(best)
    }
}
