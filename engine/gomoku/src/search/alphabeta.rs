//! The search of one position to one depth: principal-variation alpha-beta.
//!
//! A move uses up more depth the less likely it is. An expected move costs little and a forced block nothing, so
//! forcing lines are followed far, and unlikely moves are searched less or not at all.

use super::evaluation::Evaluation;
use super::order::{MoveHints, MoveQueue};
use super::points::Points;
use super::position::Position;
use super::pruning::{self, DEFENCE_OVERRUN, MAX_FOURS, NO_TABLE_MOVE_REDUCTION, PLY};
use super::score::{Score, WIN, is_decided, is_win};
use super::shape::Threat;
use super::tactics::ForcedReply;
use super::transposition::{Bound, Entry, TranspositionTable};
use crate::Point;

/// The clock is read once in this many positions.
const NODES_PER_LIMIT_CHECK: u64 = 256;

/// What a position is expected to be, which decides how boldly it is pruned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NodeType {
    /// The position is on the best line.
    Principal,
    /// One move will refute the move that led here.
    Cut,
    /// No move will be good enough.
    All,
}

impl NodeType {
    /// Returns the type of the position after the first move.
    fn child(self) -> Self {
        match self {
            Self::Principal => Self::Principal,
            Self::Cut => Self::All,
            Self::All => Self::Cut,
        }
    }
}

/// The search has reached a limit. The position is left as it was.
pub(super) struct Interrupted;

pub(super) struct Search<'a> {
    pub evaluation: &'a mut Evaluation,
    pub table: &'a mut TranspositionTable,
    pub hints: MoveHints,
    pub nodes: u64,
    pub next_limit_check: u64,
    pub must_stop: &'a dyn Fn(u64) -> bool,
}

/// Inside the search a win counts the stones on the board at its end, so its score does not depend on the path.
pub(super) fn win_in(position: &Position, plies: i32) -> Score {
    WIN - position.stone_count() as i32 - plies
}

/// The moves to search in a position.
struct Moves {
    points: Points,
    /// An earlier search found this move to be the best.
    remembered: Option<Point>,
    is_defence: bool,
}

impl Search<'_> {
    /// Returns the score of a move, from the view of the player who makes it.
    pub fn try_move(
        &mut self,
        position: &mut Position,
        point: Point,
        node: NodeType,
        (alpha, beta): (Score, Score),
        depth: i32,
    ) -> Result<Score, Interrupted> {
        self.nodes += 1;
        if self.nodes >= self.next_limit_check {
            self.next_limit_check = self.nodes + NODES_PER_LIMIT_CHECK;
            if (self.must_stop)(self.nodes) {
                return Err(Interrupted);
            }
        }
        position.after(point, |position| Ok(-self.score(position, node, -beta, -alpha, depth)?))
    }

    /// Searches a move that is not the first. It tries less depth and a null window at `alpha`, and searches again in
    /// full only if the move does better.
    pub fn try_later_move(
        &mut self,
        position: &mut Position,
        point: Point,
        node: NodeType,
        (alpha, beta): (Score, Score),
        depth: i32,
        reduction: i32,
    ) -> Result<Score, Interrupted> {
        let mut score = self.try_move(position, point, NodeType::Cut, (alpha, alpha + 1), depth - reduction.max(0))?;
        if score > alpha && reduction > PLY / 4 {
            let child = if node == NodeType::Cut { NodeType::All } else { NodeType::Cut };
            score = self.try_move(position, point, child, (alpha, alpha + 1), depth)?;
        }
        if score > alpha && score < beta {
            score = self.try_move(position, point, NodeType::Principal, (alpha, beta), depth)?;
        }
        Ok(score)
    }

    fn score(
        &mut self,
        position: &mut Position,
        node: NodeType,
        alpha: Score,
        beta: Score,
        mut depth: i32,
    ) -> Result<Score, Interrupted> {
        if let Some(plies) = position.obvious_win() {
            return Ok(win_in(position, plies));
        }
        let defences = match position.forced_reply() {
            ForcedReply::None => None,
            ForcedReply::Defend(points) if points.is_empty() => return Ok(-win_in(position, 4)),
            ForcedReply::Defend(points) => Some(points),
            ForcedReply::Block(point) => return self.try_move(position, point, node.child(), (alpha, beta), depth),
            ForcedReply::Lost => return Ok(-win_in(position, 2)),
        };
        if alpha >= win_in(position, 5) {
            return Ok(win_in(position, 5));
        } else if beta <= -win_in(position, 4) {
            return Ok(-win_in(position, 4));
        }

        let key = position.key();
        let known = self.table.get(position.key());
        let is_defence = defences.is_some();
        if let Some(known) = known {
            let score = known.score.into();
            let is_enough = i32::from(known.depth) >= depth || is_decided(score) && (score >= beta) == (score > 0);
            // A win that is stored without a move is a win by fours, to which a search has nothing to add.
            if (node != NodeType::Principal || depth <= 0) && is_enough && known.is_conclusive(beta)
                || is_win(score) && known.bound == Bound::Exact && known.best.is_none()
            {
                return Ok(score);
            }
        } else if let Some(plies) = position.win_by_fours(MAX_FOURS, None, &mut self.nodes) {
            let score = win_in(position, plies);
            self.table.put(key, Entry::new(score, Bound::Exact, 0, 100 * PLY, None));
            return Ok(score);
        }

        let estimate = known.map_or_else(|| self.evaluation.value(position), |it| it.estimate.into());
        let guess = known
            .filter(|it| it.is_conclusive(estimate) && !is_decided(it.score.into()))
            .map_or(estimate, |it| it.score.into());
        let (above, below) = pruning::margins(depth, is_defence);
        let is_outside_window =
            node != NodeType::Principal && !is_decided(beta) && (guess - above >= beta || guess + below <= alpha);
        if is_outside_window || depth + if is_defence { DEFENCE_OVERRUN } else { 0 } <= 0 {
            if known.is_none() {
                self.table.put(key, Entry::new(estimate, Bound::Exact, estimate, -DEFENCE_OVERRUN, None));
            }
            return Ok(guess);
        }

        let points = defences.unwrap_or_else(|| position.candidates());
        let remembered = known.and_then(|it| it.best).filter(|&point| points.contains(point));
        if remembered.is_none() && depth > 3 * PLY && node != NodeType::All {
            depth -= NO_TABLE_MOVE_REDUCTION;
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
        self.table.put(key, Entry::new(score, bound, estimate, depth, best));
        Ok(score)
    }

    /// Returns the best score. It also returns the move if that is better than `alpha`.
    fn best_move(
        &mut self,
        position: &mut Position,
        node: NodeType,
        (mut alpha, beta): (Score, Score),
        depth: i32,
        Moves { points, remembered, is_defence }: Moves,
    ) -> Result<(Score, Option<Point>), Interrupted> {
        let own = position.turn();
        let mut queue = None;
        let mut first = remembered;
        let mut best = None;
        let mut best_score = -WIN;
        let mut failed = Points::default();
        let mut tried = 0;
        loop {
            // The remembered move often causes a cut-off, and then the other moves need not be weighed.
            let next = first.take().map(|point| (point, 0)).or_else(|| {
                let new = || MoveQueue::new(position, points, is_defence, self.evaluation, &self.hints);
                queue.get_or_insert_with(new).find(|it| Some(it.0) != remembered)
            });
            let Some((point, surprise)) = next else { break };
            // No move is pruned while all the moves tried so far lose, so that a loss is never claimed without proof.
            if pruning::is_pruned(depth, tried, surprise) && !is_win(-best_score) {
                break;
            } else if position.is_forbidden(own, point) {
                continue;
            }
            let depth_left = depth - pruning::cost(position.threat(own, point) >= Threat::Four, is_defence, surprise);
            let score = if tried == 0 {
                self.try_move(position, point, node.child(), (alpha, beta), depth_left)?
            } else {
                let reduction = pruning::reduction(depth, tried, surprise, node == NodeType::All);
                self.try_later_move(position, point, node, (alpha, beta), depth_left, reduction)?
            };
            tried += 1;
            best_score = best_score.max(score);
            if score > alpha {
                best = Some(point);
                alpha = score;
            }
            if score >= beta || is_win(score) && score >= alpha {
                self.hints.reward(position, is_defence, point, failed, depth / PLY);
                break;
            }
            failed = failed.with(point);
        }
        // With no move left, a threat wins. Without one there is no room for five, which is a draw.
        let without_move = if is_defence { -win_in(position, 4) } else { 0 };
        Ok((if tried == 0 { without_move } else { best_score }, best))
    }
}
