//! The search of one position to one depth: principal-variation alpha-beta.
//!
//! Depth is spent by surprise. A move that the evaluation expects costs little and a forced block nothing, so
//! forcing lines are followed far, and unlikely moves are searched less or not at all.

use super::evaluation::Evaluation;
use super::memory::{Bound, Entry, Memory};
use super::order::{Experience, Queue};
use super::points::Points;
use super::position::Position;
use super::pruning::{self, DEFENCE_OVERRUN, MAX_FOURS, PLY, UNKNOWN_REDUCTION};
use super::score::{Score, WIN, is_decided, is_win};
use super::shape::Threat;
use super::tactics::Duty;
use crate::Point;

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
}

/// Inside the search a win counts the stones on the board at its end, so its score does not depend on the path.
pub(super) fn win_in(position: &Position, plies: i32) -> Score {
    WIN - position.stones() as i32 - plies
}

/// The moves to search in a position.
struct Moves {
    points: Points,
    /// The best of an earlier search.
    remembered: Option<Point>,
    is_defence: bool,
}

impl Search<'_> {
    /// The score of a move for the one who makes it.
    pub fn try_move(
        &mut self,
        position: &mut Position,
        point: Point,
        node: Node,
        (alpha, beta): (Score, Score),
        depth: i32,
    ) -> Result<Score, Stop> {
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
    pub fn try_later_move(
        &mut self,
        position: &mut Position,
        point: Point,
        node: Node,
        (alpha, beta): (Score, Score),
        depth: i32,
        reduction: i32,
    ) -> Result<Score, Stop> {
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

    fn score(
        &mut self,
        position: &mut Position,
        node: Node,
        alpha: Score,
        beta: Score,
        mut depth: i32,
    ) -> Result<Score, Stop> {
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

        let (key, known, is_defence) = (position.key(), self.memory.get(position.key()), defences.is_some());
        if let Some(known) = known {
            let score = known.score.into();
            let is_enough = i32::from(known.depth) >= depth || is_decided(score) && (score >= beta) == (score > 0);
            // A win with no move is one by fours, to which a search has nothing to add.
            if (node != Node::Principal || depth <= 0) && is_enough && known.settles(beta)
                || is_win(score) && known.bound == Bound::Exact && known.best.is_none()
            {
                return Ok(score);
            }
        } else if let Some(plies) = position.win_by_fours(MAX_FOURS, None, &mut self.nodes) {
            let score = win_in(position, plies);
            self.memory.put(key, Entry::new(score, Bound::Exact, 0, 100 * PLY, None));
            return Ok(score);
        }

        let estimate = known.map_or_else(|| self.evaluation.value(position), |it| it.estimate.into());
        let guess = known
            .filter(|it| it.settles(estimate) && !is_decided(it.score.into()))
            .map_or(estimate, |it| it.score.into());
        let (above, below) = pruning::margins(depth, is_defence);
        let is_plain =
            node != Node::Principal && !is_decided(beta) && (guess - above >= beta || guess + below <= alpha);
        if is_plain || depth + if is_defence { DEFENCE_OVERRUN } else { 0 } <= 0 {
            if known.is_none() {
                self.memory.put(key, Entry::new(estimate, Bound::Exact, estimate, -DEFENCE_OVERRUN, None));
            }
            return Ok(guess);
        }

        let points = defences.unwrap_or_else(|| position.candidates());
        let remembered = known.and_then(|it| it.best).filter(|&point| points.contains(point));
        if remembered.is_none() && depth > 3 * PLY && node != Node::All {
            depth -= UNKNOWN_REDUCTION;
        }
        let (score, best) =
            self.best_move(position, node, (alpha, beta), depth, Moves { points, remembered, is_defence })?;
        let bound = if score >= beta {
            Bound::AtLeast
        } else if best.is_some() {
            Bound::Exact
        } else {
            Bound::AtMost
        };
        self.memory.put(key, Entry::new(score, bound, estimate, depth, best));
        Ok(score)
    }

    /// Gives a move only if it is better than `alpha`.
    fn best_move(
        &mut self,
        position: &mut Position,
        node: Node,
        (mut alpha, beta): (Score, Score),
        depth: i32,
        Moves { points, remembered, is_defence }: Moves,
    ) -> Result<(Score, Option<Point>), Stop> {
        let (own, mut queue, mut first) = (position.turn(), None, remembered);
        let (mut best, mut best_score, mut failed, mut tried) = (None, -WIN, Points::default(), 0);
        loop {
            // The remembered move often settles it, and then no others need be weighed.
            let next = first.take().map(|point| (point, 0)).or_else(|| {
                let new = || Queue::new(position, points, is_defence, self.evaluation, &self.experience);
                queue.get_or_insert_with(new).find(|it| Some(it.0) != remembered)
            });
            let Some((point, surprise)) = next else { break };
            // Nothing is left out while all that was tried loses, so a loss is never claimed for want of looking.
            if pruning::is_too_late(depth, tried, surprise) && !is_win(-best_score) {
                break;
            } else if position.is_forbidden(own, point) {
                continue;
            }
            let left = depth - pruning::cost(position.threat(own, point) >= Threat::Four, is_defence, surprise);
            let score = if tried == 0 {
                self.try_move(position, point, node.child(), (alpha, beta), left)?
            } else {
                let reduction = pruning::reduction(depth, tried, surprise, node == Node::All);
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
