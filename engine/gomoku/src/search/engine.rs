//! Chooses a move: searches deeper and deeper until time or patience runs out.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tessera_core::random::mix;

use super::alphabeta::{Node, Search, Stop, win_in};
use super::evaluation::Evaluation;
use super::memory::Memory;
use super::order::{Experience, Queue};
use super::points::Points;
use super::position::Position;
use super::pruning::{self, FIRST_WINDOW, PLY};
use super::score::{MAX_ESTIMATE, Score, WIN, is_decided};
use super::shape::Threat;
use super::solver::{Solver, Threats};
use super::tactics::Duty;
use super::weights::Weights;
use crate::Point;

const MAX_DEPTH: u32 = 100;
/// The solver does not read the clock, so it gets no more than about a millisecond's worth.
const MAX_SOLVER_NODES: u64 = 6_000;
/// The score from which the solver is asked.
const PROMISING: Score = 300;
const MAX_LINE: usize = 12;
/// Once the game is decided, so many more depths look for a quicker win or a longer defence.
const DEPTHS_AFTER_DECISION: u32 = 4;

/// Milliseconds since the move was asked for.
pub type Clock<'a> = &'a dyn Fn() -> u32;

/// How hard to think. The first limit that is reached ends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub ms: u32,
    pub nodes: u64,
    pub depth: u32,
    /// Each move's score is raised by a seeded amount below this, so that games differ.
    pub whim: Score,
    pub seed: u64,
}

impl Limits {
    pub const NONE: Self = Self { ms: u32::MAX, nodes: u64::MAX, depth: MAX_DEPTH, whim: 0, seed: 0 };

    pub const fn nodes(nodes: u64) -> Self {
        Self { nodes, ..Self::NONE }
    }

    pub const fn ms(ms: u32) -> Self {
        Self { ms, ..Self::NONE }
    }
}

/// What the engine makes of a position, for the player to move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thought {
    pub best: Point,
    /// What it expects to follow.
    pub then: Vec<Point>,
    pub score: Score,
    pub depth: u32,
    pub nodes: u64,
}

pub struct Engine {
    evaluation: Evaluation,
    memory: Memory,
}

struct Choice {
    point: Point,
    surprise: i32,
    whim: Score,
}

impl Engine {
    /// `table_bytes` bounds the transposition table, which is nearly all of its memory.
    pub fn new(table_bytes: usize) -> Self {
        Self::with_weights(table_bytes, Weights::built_in())
    }

    pub fn with_weights(table_bytes: usize, weights: Arc<Weights>) -> Self {
        Self { evaluation: Evaluation::new(weights), memory: Memory::new(table_bytes) }
    }

    pub fn forget(&mut self) {
        self.memory.clear();
    }

    /// Legal moves with no search, the likeliest first, each with the logarithm of one over its chance.
    pub fn instinct(&mut self, position: &Position, moves: Points) -> Vec<(Point, i32)> {
        let moves = moves.filter(|&point| !position.is_forbidden(position.turn(), point)).collect();
        Queue::new(position, moves, false, &mut self.evaluation, &Experience::default()).collect()
    }

    /// The moves worth a search. There are none only if none is legal.
    fn choices(&mut self, position: &Position) -> Vec<(Point, i32)> {
        let (own, other, empty) = (position.turn(), !position.turn(), position.empty_points());
        let is_near = |point: &Point| position.board().stones().any(|(stone, _)| stone.distance(*point) <= 2);
        let urgent = match position.duty() {
            _ if position.best(own) == Threat::Five => position.points(own, Threat::Five),
            Duty::None if position.stones() == 0 => Points::only(Point::CENTRE),
            Duty::None if position.stones() < 8 => position.candidates() | empty.filter(is_near).collect(),
            Duty::None => position.candidates(),
            Duty::Defend(points) => points,
            Duty::Block(_) | Duty::Lost => Points::default(),
        };
        let blocks = position.points(other, position.best(other).max(Threat::Three));
        [urgent, blocks, empty]
            .into_iter()
            .map(|moves| self.instinct(position, moves))
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    /// Always a legal move, unless there is none. `report` hears of each better idea, the first at once.
    pub fn think(
        &mut self,
        position: &mut Position,
        limits: Limits,
        clock: Clock,
        report: &mut dyn FnMut(&Thought),
    ) -> Option<Thought> {
        let whim = |point: Point| (mix(limits.seed ^ mix(point.index() as u64)) % limits.whim.max(1) as u64) as Score;
        let mut choices: Vec<_> = self
            .choices(position)
            .into_iter()
            .map(|(point, surprise)| Choice { point, surprise, whim: whim(point) })
            .collect();
        let score = self.evaluation.value(position);
        let mut thought = Thought { best: choices.first()?.point, then: Vec::new(), score, depth: 0, nodes: 0 };
        if position.best(position.turn()) == Threat::Five {
            return Some(Thought { score: WIN - 1, ..thought });
        }
        report(&thought);

        self.memory.begin_search();
        let must_stop = |nodes| nodes >= limits.nodes || clock() >= limits.ms;
        let (evaluation, memory, experience) = (&mut self.evaluation, &mut self.memory, Experience::default());
        let mut search = Search { evaluation, memory, experience, nodes: 0, next_look: 0, must_stop: &must_stop };
        let (mut score, mut decided) = (score, 0);
        for depth in 1..=limits.depth {
            let is_whole = search.deepen(position, &mut choices, &mut score, depth as i32 * PLY).is_ok();
            let (best, stones) = (choices[0].point, if is_decided(score) { position.stones() as i32 } else { 0 });
            let then = position.after(best, |position| line(position, search.memory, MAX_LINE));
            thought = Thought {
                best,
                then,
                score: score + score.signum() * stones,
                depth: depth - u32::from(!is_whole),
                nodes: search.nodes,
            };
            decided = if is_decided(score) { decided + 1 } else { 0 };
            // With a clock, an only move is made at once. Without, its score is wanted.
            let is_hurried = limits.ms != u32::MAX && choices.len() == 1;
            if !is_whole || is_hurried || decided > DEPTHS_AFTER_DECISION || score >= win_in(position, 5) {
                break;
            }
            report(&thought);
            // The search leaves out unlikely threats. Where a win seems near, the solver tries them all.
            if (PROMISING..=MAX_ESTIMATE).contains(&score) && depth % 3 == 0 {
                let budget = (search.nodes / 8).min(MAX_SOLVER_NODES);
                if let Some((length, best)) = Solver::new(Threats::ThreesAndFours, budget).first_move(position) {
                    return Some(Thought { best, then: Vec::new(), score: WIN + 1 - 2 * length as i32, ..thought });
                }
            }
        }
        Some(thought)
    }
}

/// The moves that the table expects.
fn line(position: &mut Position, memory: &Memory, length: usize) -> Vec<Point> {
    let own = position.turn();
    let next = match position.duty() {
        _ if position.best(own) == Threat::Five => return position.points(own, Threat::Five).take(1).collect(),
        Duty::Block(point) => Some(point),
        _ => memory.get(position.key()).and_then(|entry| entry.best),
    };
    let next =
        next.filter(|&point| length > 0 && position.board().get(point).is_none() && !position.is_forbidden(own, point));
    next.map_or(Vec::new(), |point| [vec![point], position.after(point, |it| line(it, memory, length - 1))].concat())
}

impl Search<'_> {
    /// Searches in a window around the last score, which widens until the new one falls inside it. Also when it is
    /// stopped, the best choice so far is first.
    fn deepen(
        &mut self,
        position: &mut Position,
        choices: &mut [Choice],
        score: &mut Score,
        depth: i32,
    ) -> Result<(), Stop> {
        let mut margin = if depth < 4 * PLY || is_decided(*score) { 2 * WIN } else { FIRST_WINDOW };
        let (mut alpha, mut beta) = ((*score - margin).max(-WIN), (*score + margin).min(WIN));
        loop {
            let found = self.choose(position, choices, score, (alpha, beta), depth)?;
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

    fn choose(
        &mut self,
        position: &mut Position,
        choices: &mut [Choice],
        score: &mut Score,
        (mut alpha, beta): (Score, Score),
        depth: i32,
    ) -> Result<Score, Stop> {
        let mut best = -WIN;
        for index in 0..choices.len() {
            let Choice { point, surprise, whim } = choices[index];
            // A whim moves estimates, and never a win or a loss.
            let shift = |score: Score, by: Score| if is_decided(score) { score } else { score + by };
            let (window, left) = ((shift(alpha, -whim), shift(beta, -whim)), depth - PLY);
            let found = if index == 0 {
                self.try_move(position, point, Node::Principal, window, left)?
            } else {
                let reduction = pruning::reduction(depth, index as i32, surprise, false);
                self.try_later_move(position, point, Node::Principal, window, left, reduction)?
            };
            let found = shift(found, whim);
            best = best.max(found);
            if found > alpha {
                choices[..=index].rotate_right(1);
                (alpha, *score) = (found, found);
            }
            if found >= beta {
                break;
            }
        }
        Ok(best)
    }
}
