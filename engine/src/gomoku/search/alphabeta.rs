//! The search of one position to one depth: principal-variation alpha-beta.
//!
//! Depth is spent by surprise. A move that the evaluation expects costs little and a forced block nothing, so
//! forcing lines are followed far, and unlikely moves are searched less or not at all.

use super::evaluation::Evaluation;
use super::memory::{Bound, Entry, Memory};
use super::order::{Experience, Queue};
use super::points::Points;
use super::position::Position;
use super::score::{Score, WIN, is_decided, is_win};
use super::shape::Threat;
use super::tactics::Duty;
use super::tune::{Tune, t};
use super::weights::NAT;
use crate::gomoku::Point;

/// The depth of an ordinary move.
pub(super) const PLY: i32 = 16;
/// The clock is read once in so many positions.
const NODES_PER_LOOK: u64 = 256;

/// What a position is expected to be, which decides how boldly it is pruned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Node {
    /// On the best line.
    Principal,
    /// One move will refute what led here.
    Cut,
    /// No move will be good enough.
    All,
}

impl Node {
    /// What follows the first move.
    fn child(self) -> Self {
        match self {
            Self::Principal => Self::Principal,
            Self::Cut => Self::All,
            Self::All => Self::Cut,
        }
    }
}

/// Time is up. The position is left as it was.
pub(super) struct Stop;

pub(super) struct Search<'a> {
    pub evaluation: &'a mut Evaluation,
    pub memory: &'a mut Memory,
    pub experience: Experience,
    pub nodes: u64,
    pub next_look: u64,
    pub must_stop: &'a dyn Fn(u64) -> bool,
    pub tune: Tune,
}

/// Inside the search a win counts the stones on the board at its end, so its score does not depend on the path.
pub(super) fn win_in(position: &Position, plies: i32) -> Score {
    WIN - position.stones() as i32 - plies
}

/// Sixteen times the logarithm to base two, roughly.
fn log(value: i32) -> i32 {
    ((value.max(1) as f32).to_bits() >> 19) as i32 - (127 << 4)
}

impl Search<'_> {
    /// The score of a move for the one who makes it.
    pub fn try_move(&mut self, position: &mut Position, point: Point, node: Node, (alpha, beta): (Score, Score), depth: i32) -> Result<Score, Stop> {
        self.nodes += 1;
        if self.nodes >= self.next_look {
            self.next_look = self.nodes + NODES_PER_LOOK;
            if (self.must_stop)(self.nodes) {
                return Err(Stop);
            }
        }
        position.after(point, |position| Ok(-self.score(position, node, -beta, -alpha, depth)?))
    }

    /// A move after the first: at less depth and only against `alpha`, and again in full if it does better.
    pub fn try_later_move(&mut self, position: &mut Position, point: Point, node: Node, (alpha, beta): (Score, Score), depth: i32, reduction: i32) -> Result<Score, Stop> {
        let mut score = self.try_move(position, point, Node::Cut, (alpha, alpha + 1), depth - reduction.max(0))?;
        if score > alpha && reduction > PLY / 4 {
            let child = if node == Node::Cut { Node::All } else { Node::Cut };
            score = self.try_move(position, point, child, (alpha, alpha + 1), depth)?;
        }
        if score > alpha && score < beta {
            score = self.try_move(position, point, Node::Principal, (alpha, beta), depth)?;
        }
        Ok(score)
    }

    pub fn reduction(&self, depth: i32, tried: i32, surprise: i32) -> i32 {
        let scale = log(depth / PLY + 1) + t!(self, RDEP);
        scale * (t!(self, RSUR) * surprise / 4 + t!(self, RIDX) * log(tried + 1)) / (16 * 16)
    }

    fn score(&mut self, position: &mut Position, node: Node, alpha: Score, beta: Score, mut depth: i32) -> Result<Score, Stop> {
        if let Some(plies) = position.plain_win() {
            return Ok(win_in(position, plies));
        }
        let defences = match position.duty() {
            Duty::None => None,
            Duty::Defend(points) if points.is_empty() => return Ok(-win_in(position, 4)),
            Duty::Defend(points) => Some(points),
            Duty::Block(point) => return self.try_move(position, point, node.child(), (alpha, beta), depth),
            Duty::Lost => return Ok(-win_in(position, 2)),
        };
        if alpha >= win_in(position, 5) {
            return Ok(win_in(position, 5));
        } else if beta <= -win_in(position, 4) {
            return Ok(-win_in(position, 4));
        }

        let (key, known) = (position.key(), self.memory.get(position.key()));
        if let Some(known) = known {
            let score = known.score.into();
            let is_enough = i32::from(known.depth) >= depth || is_decided(score) && (score >= beta) == (score > 0);
            if (node != Node::Principal || depth <= 0) && is_enough && known.settles(beta) {
                return Ok(score);
            }
        } else if let Some(plies) = position.win_by_fours(t!(self, VCF) as u32, None, &mut self.nodes) {
            let score = win_in(position, plies);
            self.memory.put(key, Entry::new(score, Bound::Exact, 0, 100 * PLY, None));
            return Ok(score);
        }
        if let Some(known) = known.filter(|it| it.best.is_none() && is_win(it.score.into())) {
            return Ok(known.score.into());
        }
        let estimate = known.map_or_else(|| self.evaluation.value(position), |it| it.estimate.into());
        let guess = known.filter(|it| it.settles(estimate) && !is_decided(it.score.into())).map_or(estimate, |it| it.score.into());
        let is_plain = node != Node::Principal && !is_decided(beta) && {
            let high = t!(self, FUT0) + t!(self, FUT1) * depth / PLY + if defences.is_some() { t!(self, FUTD) } else { 0 };
            let low = t!(self, RAZ0) + t!(self, RAZ1) * depth / PLY + t!(self, RAZ2) * depth * depth / (PLY * PLY);
            guess - high >= beta || guess + low <= alpha
        };
        if depth <= -(if defences.is_some() { t!(self, LEAFDEF) } else { 0 }) || is_plain {
            if known.is_none() {
                self.memory.put(key, Entry::new(estimate, Bound::Exact, estimate, -t!(self, LEAFDEF), None));
            }
            return Ok(guess);
        }

        let moves = defences.unwrap_or_else(|| position.candidates());
        let mut first = known.and_then(|it| it.best).filter(|&point| moves.contains(point));
        if first.is_none() && depth > 3 * PLY && node != Node::All {
            depth -= t!(self, IIR);
        }
        let mut extension = 0;
        if let (Some(point), Some(known)) = (first, known) && depth >= t!(self, SE) && known.bound != Bound::AtMost && i32::from(known.depth) >= depth - 3 * PLY && !is_decided(known.score.into()) {
            let bar = i32::from(known.score) - t!(self, SEM) * depth / PLY;
            let (rest, _) = self.best_move(position, Node::All, (bar - 1, bar), depth / 2, moves - Points::only(point), None, defences.is_some(), 0)?;
            if rest < bar { extension = PLY; } else if bar >= beta { return Ok(bar); }
            first = Some(point);
        }
        let (score, best) = self.best_move(position, node, (alpha, beta), depth, moves, first, defences.is_some(), extension)?;
        let bound = if score >= beta { Bound::AtLeast } else if best.is_some() { Bound::Exact } else { Bound::AtMost };
        self.memory.put(key, Entry::new(score, bound, estimate, depth, best));
        Ok(score)
    }

    /// Gives a move only if it is better than `alpha`.
    fn best_move(&mut self, position: &mut Position, node: Node, (mut alpha, beta): (Score, Score), depth: i32, moves: Points, mut first: Option<Point>, is_defence: bool, extension: i32) -> Result<(Score, Option<Point>), Stop> {
        let (own, mut queue, remembered) = (position.turn(), None, first);
        let (mut best, mut best_score, mut failed, mut tried) = (None, -WIN, Points::default(), 0);
        loop {
            // The remembered move often settles it, and then no others need be weighed.
            let next = first.take().map(|point| (point, 0)).or_else(|| {
                let new = || Queue::new(position, moves, is_defence, self.evaluation, &self.experience, &self.tune);
                queue.get_or_insert_with(new).find(|it| Some(it.0) != remembered)
            });
            let Some((point, surprise)) = next else { break };
            // Nothing is left out while all that was tried loses, so a loss is never claimed for want of looking.
            let is_late = surprise > t!(self, PR0) + t!(self, PR1) * depth / PLY || tried >= t!(self, CNT0) + t!(self, CNT1) * depth / (16 * PLY);
            if is_late && !is_win(-best_score) {
                break;
            } else if position.is_forbidden(own, point) {
                continue;
            }
            let base = if position.threat(own, point) >= Threat::Four { t!(self, FOURBASE) } else if is_defence { t!(self, DEFBASE) } else { t!(self, BASE) };
            let left = depth - (base + t!(self, SLOPE) * surprise / NAT / 2).min(t!(self, BASEMAX));
            let score = if tried == 0 {
                self.try_move(position, point, node.child(), (alpha, beta), left + extension)?
            } else {
                let by_node = match node {
                    Node::Principal => -t!(self, RPV),
                    Node::Cut => t!(self, RCUT),
                    Node::All => 0,
                };
                let reduction = self.reduction(depth, tried, surprise) + by_node;
                self.try_later_move(position, point, node, (alpha, beta), left, reduction)?
            };
            (tried, best_score) = (tried + 1, best_score.max(score));
            if score > alpha {
                (best, alpha) = (Some(point), score);
            }
            if score >= beta || is_win(score) && score >= alpha {
                self.experience.reward(position, is_defence, point, failed, depth / PLY);
                break;
            }
            failed = failed.with(point);
        }
        // With no move left, a threat wins. Without one there is no room for five, which is a draw.
        let without_move = if is_defence { -win_in(position, 4) } else { 0 };
        Ok((if tried == 0 { without_move } else { best_score }, best))
    }
}
