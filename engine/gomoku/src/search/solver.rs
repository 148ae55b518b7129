//! Proves wins by unbroken threats. The attacker plays only fours and open threes, and the defender tries every
//! move that puts off the five, counter-fours too.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::points::Points;
use super::position::Position;
use super::shape::Threat;
use super::tactics::Duty;
use crate::Point;

/// The longest win that is looked for, as a [`Proof::length`].
pub const MAX_LENGTH: u32 = 20;

/// What the attacker may threaten with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Threats {
    Fours,
    ThreesAndFours,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    /// The attacker's moves against the best defence, the five included. Blocks of counter-fours do not count.
    pub length: u32,
    /// Both players' moves in one such defence.
    pub line: Vec<Point>,
}

/// The solver has used up its positions, and knows nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GaveUp;

type Verdict = Result<bool, GaveUp>;

/// Of a position with the attacker to move: too few moves, and enough with the one to begin with.
#[derive(Clone, Copy, Default)]
struct Known {
    too_few: u32,
    enough: Option<(u32, Point)>,
}

pub struct Solver {
    threats: Threats,
    known: FxHashMap<u64, Known>,
    nodes_left: u64,
}

impl Solver {
    /// It makes `max_nodes` positions at most, over all the questions that it is asked.
    pub fn new(threats: Threats, max_nodes: u64) -> Self {
        Self { threats, known: FxHashMap::default(), nodes_left: max_nodes }
    }

    /// The shortest win for the player to move, of those no longer than `max_length`.
    pub fn solve(&mut self, position: &mut Position, max_length: u32) -> Result<Option<Proof>, GaveUp> {
        let Some(length) = self.shortest(max_length, |solver, length| solver.attack(position, length))? else {
            return Ok(None);
        };
        // The proof is whole, so what is left is only to read one line out of it.
        let nodes_left = std::mem::replace(&mut self.nodes_left, u64::MAX);
        let line = self.line(position, length);
        self.nodes_left = nodes_left;
        Ok(Some(Proof { length, line: line? }))
    }

    /// Only the length and the first move. Unlike reading out a line, this stays within the solver's positions.
    pub fn first_move(&mut self, position: &mut Position) -> Option<(u32, Point)> {
        let length = self.shortest(MAX_LENGTH, |solver, length| solver.attack(position, length)).ok()??;
        Some((length, self.winning_move(position, length).ok()??))
    }

    /// With the defender to move: the reply that holds out longest, and the attacker's moves that are needed after it.
    /// `None` if some reply holds out for more than `max_length`.
    pub fn best_defence(&mut self, position: &mut Position, max_length: u32) -> Result<Option<(Point, u32)>, GaveUp> {
        let Some(replies) = replies(position) else { return Ok(None) };
        let (own, mut best) = (position.turn(), None);
        let is_four = |position: &Position, point| position.threat(own, point) >= Threat::Four;
        // Where nothing helps, a player still blocks something.
        let token = position
            .points(!own, position.best(!own))
            .chain(position.empty_points())
            .find(|&it| !position.is_forbidden(own, it));
        for point in if replies.is_empty() { token.into_iter().collect() } else { replies } {
            let shortest =
                self.shortest(max_length, |solver, length| position.after(point, |it| solver.attack(it, length)))?;
            let Some(length) = shortest else { return Ok(None) };
            best = best.max(Some((length, !is_four(position, point), point)));
        }
        Ok(best.map(|(length, _, point)| (point, length)))
    }

    fn shortest(
        &mut self,
        max_length: u32,
        mut wins: impl FnMut(&mut Self, u32) -> Verdict,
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

    fn attack(&mut self, position: &mut Position, length: u32) -> Verdict {
        Ok(length > 0 && position.best(position.turn()) == Threat::Five
            || self.winning_move(position, length)?.is_some())
    }

    fn winning_move(&mut self, position: &mut Position, length: u32) -> Result<Option<Point>, GaveUp> {
        let (own, known) = (position.turn(), self.known.get(&position.key()).copied().unwrap_or_default());
        if let Some((_, point)) = known.enough.filter(|it| it.0 <= length) {
            return Ok(Some(point));
        } else if length <= known.too_few.max(1) {
            return Ok(None);
        }
        // The last two moves are a four and a five. Before that, one lone threat is too slow.
        let least = match (self.threats, length) {
            (_, 2) if !position.rule().restricts(!own) => Threat::OpenFour,
            (Threats::Fours, _) | (_, 2) => Threat::Four,
            (Threats::ThreesAndFours, _) => Threat::Three,
        };
        let (allowed, left) = match position.duty() {
            Duty::None => (position.points(own, least), length - 1),
            Duty::Defend(points) => (points & position.points(own, least), length - 1),
            Duty::Block(point) => {
                (Points::only(point), length - u32::from(position.threat(own, point) >= Threat::Four))
            }
            Duty::Lost => return Ok(None),
        };
        let mut moves: Vec<Point> = allowed.filter(|&point| !position.is_forbidden(own, point)).collect();
        moves.sort_by_key(|&point| promise(position.threat(own, point)));
        for point in moves {
            if self.step(position, point, |solver, position| solver.defend(position, left))? {
                self.known.insert(position.key(), Known { enough: Some((length, point)), ..known });
                return Ok(Some(point));
            }
        }
        self.known.insert(position.key(), Known { too_few: length, ..known });
        Ok(None)
    }

    /// Whether the attacker wins whatever the defender does now.
    fn defend(&mut self, position: &mut Position, length: u32) -> Verdict {
        let Some(replies) = replies(position) else { return Ok(false) };
        if length < if position.best(!position.turn()) == Threat::Five { 1 } else { 2 } {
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
        go_on: impl FnOnce(&mut Self, &mut Position) -> Verdict,
    ) -> Verdict {
        self.nodes_left = self.nodes_left.checked_sub(1).ok_or(GaveUp)?;
        position.after(point, |position| go_on(self, position))
    }
}

/// The defender's legal moves that put off the five. `None` if nothing is threatened, or if the defender can win.
fn replies(position: &Position) -> Option<Points> {
    let own = position.turn();
    match position.duty() {
        _ if position.best(own) == Threat::Five => None,
        Duty::None => None,
        Duty::Block(point) => Some(Points::only(point)),
        Duty::Defend(points) => Some(points.filter(|&point| !position.is_forbidden(own, point)).collect()),
        Duty::Lost => Some(Points::default()),
    }
}

/// The lowest is tried first.
fn promise(threat: Threat) -> u8 {
    match threat {
        Threat::Five | Threat::OpenFour => 0,
        Threat::FourThree => 1,
        Threat::DoubleThree => 2,
        Threat::FourPlus | Threat::ThreePlus => 3,
        _ => 4,
    }
}
