//! Proves wins by unbroken threats. The attacker plays only fours and open threes, and the defender tries every
//! move that puts off the five, counter-fours too.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::points::Points;
use super::position::Position;
use super::shape::Threat;
use super::tactics::ForcedReply;
use crate::Point;

/// The solver looks for no longer win than this, counted as in [`Proof::length`].
pub const MAX_LENGTH: u32 = 20;

/// What the attacker may threaten with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AttackWith {
    Fours,
    ThreesAndFours,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    /// This counts the attacker's moves against the best defence, the five included. Blocks of counter-fours do not
    /// count.
    pub length: u32,
    /// These are both players' moves in one such defence.
    pub line: Vec<Point>,
}

/// The solver has reached its limit of positions without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GaveUp;

type WinsOrGaveUp = Result<bool, GaveUp>;

/// What is known of a position with the attacker to move: a length that is too short to win, and a length that is
/// enough, with its first move.
#[derive(Clone, Copy, Default)]
struct KnownLengths {
    too_few: u32,
    enough: Option<(u32, Point)>,
}

pub struct Solver {
    threats: AttackWith,
    known: FxHashMap<u64, KnownLengths>,
    nodes_left: u64,
}

impl Solver {
    /// The solver visits at most `max_nodes` positions, over all the questions that it is asked.
    pub fn new(threats: AttackWith, max_nodes: u64) -> Self {
        Self { threats, known: FxHashMap::default(), nodes_left: max_nodes }
    }

    /// Finds the shortest win for the player to move, if one is no longer than `max_length`.
    pub fn solve(&mut self, position: &mut Position, max_length: u32) -> Result<Option<Proof>, GaveUp> {
        let Some(length) = self.shortest(max_length, |solver, length| solver.attack(position, length))? else {
            return Ok(None);
        };
        // The proof is complete, so reading one line out of it must not fail for lack of positions.
        let nodes_left = std::mem::replace(&mut self.nodes_left, u64::MAX);
        let line = self.line(position, length);
        self.nodes_left = nodes_left;
        Ok(Some(Proof { length, line: line? }))
    }

    /// Finds only the length and the first move of the shortest win. Unlike [`Self::solve`], this never exceeds the
    /// limit of positions.
    pub fn first_move(&mut self, position: &mut Position) -> Option<(u32, Point)> {
        let length = self.shortest(MAX_LENGTH, |solver, length| solver.attack(position, length)).ok()??;
        Some((length, self.winning_move(position, length).ok()??))
    }

    /// With the defender to move, finds the reply that holds out longest, and the number of moves that the attacker
    /// needs after it. Returns `None` if some reply holds out for more than `max_length`.
    pub fn best_defence(&mut self, position: &mut Position, max_length: u32) -> Result<Option<(Point, u32)>, GaveUp> {
        let Some(replies) = replies(position) else { return Ok(None) };
        let own = position.turn();
        let mut best = None;
        let is_four = |position: &Position, point| position.threat(own, point) >= Threat::Four;
        // Where nothing helps, a player still blocks something.
        let hopeless_block = position
            .points(!own, position.best_threat(!own))
            .chain(position.empty_points())
            .find(|&it| !position.is_forbidden(own, it));
        for point in if replies.is_empty() { hopeless_block.into_iter().collect() } else { replies } {
            let shortest =
                self.shortest(max_length, |solver, length| position.after(point, |it| solver.attack(it, length)))?;
            let Some(length) = shortest else { return Ok(None) };
            best = best.max(Some((length, !is_four(position, point), point)));
        }
        Ok(best.map(|(length, _, point)| (point, length)))
    }

    /// Lists the lines of a win that takes at most `length` moves: one for every way to put it off, the longest first. It
    /// gives up if there are more than `max_lines`.
    pub fn every_line(
        &mut self,
        position: &mut Position,
        length: u32,
        max_lines: usize,
    ) -> Result<Vec<Vec<Point>>, GaveUp> {
        if let Some(five) = position.points(position.turn(), Threat::Five).first() {
            return Ok(vec![vec![five]]);
        }
        let length = self.shortest(length, |solver, length| solver.attack(position, length))?.ok_or(GaveUp)?;
        let point = self.winning_move(position, length)?.ok_or(GaveUp)?;
        position.after(point, |position| {
            let (longest, _) = self.best_defence(position, length)?.ok_or(GaveUp)?;
            let others = replies(position).unwrap_or_default() - Points::only(longest);
            let mut lines = Vec::new();
            for reply in [longest].into_iter().chain(others) {
                let room = max_lines.checked_sub(lines.len()).filter(|&room| room > 0).ok_or(GaveUp)?;
                let endings = position.after(reply, |position| self.every_line(position, length, room))?;
                lines.extend(endings.into_iter().map(|ending| [vec![point, reply], ending].concat()));
            }
            Ok(lines)
        })
    }

    fn shortest(
        &mut self,
        max_length: u32,
        mut wins: impl FnMut(&mut Self, u32) -> WinsOrGaveUp,
    ) -> Result<Option<u32>, GaveUp> {
        for length in 1..=max_length {
            if wins(self, length)? {
                return Ok(Some(length));
            }
        }
        Ok(None)
    }

    fn line(&mut self, position: &mut Position, length: u32) -> Result<Vec<Point>, GaveUp> {
        if let Some(five) = position.points(position.turn(), Threat::Five).first() {
            return Ok(vec![five]);
        }
        let point = self.winning_move(position, length)?.ok_or(GaveUp)?;
        position.after(point, |position| {
            let (reply, length) = self.best_defence(position, length)?.ok_or(GaveUp)?;
            Ok([vec![point, reply], position.after(reply, |position| self.line(position, length))?].concat())
        })
    }

    fn attack(&mut self, position: &mut Position, length: u32) -> WinsOrGaveUp {
        Ok(length > 0 && position.best_threat(position.turn()) == Threat::Five
            || self.winning_move(position, length)?.is_some())
    }

    fn winning_move(&mut self, position: &mut Position, length: u32) -> Result<Option<Point>, GaveUp> {
        let own = position.turn();
        let known = self.known.get(&position.key()).copied().unwrap_or_default();
        if let Some((_, point)) = known.enough.filter(|it| it.0 <= length) {
            return Ok(Some(point));
        } else if length <= known.too_few.max(1) {
            return Ok(None);
        }
        // The last two moves are a four and a five. Before that, one lone threat is too slow.
        let least = match (self.threats, length) {
            (_, 2) if !position.rule().restricts(!own) => Threat::OpenFour,
            (AttackWith::Fours, _) | (_, 2) => Threat::Four,
            (AttackWith::ThreesAndFours, _) => Threat::Three,
        };
        let (allowed, left) = match position.forced_reply() {
            ForcedReply::None => (position.points(own, least), length - 1),
            ForcedReply::Defend(points) => (points & position.points(own, least), length - 1),
            ForcedReply::Block(point) => {
                (Points::only(point), length - u32::from(position.threat(own, point) >= Threat::Four))
            }
            ForcedReply::Lost => return Ok(None),
        };
        let mut moves: Vec<Point> = allowed.filter(|&point| !position.is_forbidden(own, point)).collect();
        moves.sort_by_key(|&point| try_order(position.threat(own, point)));
        for point in moves {
            if self.step(position, point, |solver, position| solver.defend(position, left))? {
                self.known.insert(position.key(), KnownLengths { enough: Some((length, point)), ..known });
                return Ok(Some(point));
            }
        }
        self.known.insert(position.key(), KnownLengths { too_few: length, ..known });
        Ok(None)
    }

    /// Whether the attacker wins whatever the defender does now.
    fn defend(&mut self, position: &mut Position, length: u32) -> WinsOrGaveUp {
        let Some(replies) = replies(position) else { return Ok(false) };
        if length < if position.best_threat(!position.turn()) == Threat::Five { 1 } else { 2 } {
            return Ok(false);
        }
        // Blocks come first: they usually hold, and there are few.
        let fours = position.points(position.turn(), Threat::Four);
        for point in (replies - fours).chain(replies & fours) {
            if !self.step(position, point, |solver, position| solver.attack(position, length))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn step(
        &mut self,
        position: &mut Position,
        point: Point,
        continue_search: impl FnOnce(&mut Self, &mut Position) -> WinsOrGaveUp,
    ) -> WinsOrGaveUp {
        self.nodes_left = self.nodes_left.checked_sub(1).ok_or(GaveUp)?;
        position.after(point, |position| continue_search(self, position))
    }
}

/// Returns the defender's legal moves that put off the five, or `None` if nothing is threatened or the defender can
/// win.
fn replies(position: &Position) -> Option<Points> {
    let own = position.turn();
    match position.forced_reply() {
        _ if position.best_threat(own) == Threat::Five => None,
        ForcedReply::None => None,
        ForcedReply::Block(point) => Some(Points::only(point)),
        ForcedReply::Defend(points) => Some(points.filter(|&point| !position.is_forbidden(own, point)).collect()),
        ForcedReply::Lost => Some(Points::default()),
    }
}

/// The solver tries the moves with the lowest number first.
fn try_order(threat: Threat) -> u8 {
    match threat {
        Threat::Five | Threat::OpenFour => 0,
        Threat::FourThree => 1,
        Threat::DoubleThree => 2,
        Threat::FourPlus | Threat::ThreePlus => 3,
        _ => 4,
    }
}
