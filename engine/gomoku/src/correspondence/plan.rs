//! Conditional moves: "if they play there, I play here".

use serde::{Deserialize, Serialize};
use tessera_core::Millis;

use crate::{Game, Point, Rule, Stone};

pub const MAX_PLAN_LINES: usize = 30;
pub const MAX_PLAN_MOVES: usize = 30;

/// Each line goes on from `position`. It begins with a move of the opponent's, and ends with a reply.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub position: Vec<Point>,
    pub lines: Vec<Vec<Point>>,
    /// This is when the server took the plan.
    #[serde(default)]
    pub at: Millis,
}

/// Whether two lines give different replies to the same moves.
fn disagree(one: &[Point], other: &[Point]) -> bool {
    one.iter().zip(other).position(|(a, b)| a != b).is_some_and(|at| at % 2 == 1)
}

impl Plan {
    /// Returns what is left of each line that has foreseen all the moves so far.
    fn rests(&self, moves: &[Point]) -> impl Iterator<Item = &[Point]> {
        let played = moves.strip_prefix(&self.position[..]);
        self.lines.iter().filter_map(move |line| line.strip_prefix(played?)).filter(|rest| !rest.is_empty())
    }

    /// Returns the move to play, if it is the owner's turn and a line has foreseen the position.
    pub fn reply(&self, moves: &[Point]) -> Option<Point> {
        let is_own_turn = Stone::after(moves.len()) != Stone::after(self.position.len());
        self.rests(moves).next().map(|rest| rest[0]).filter(|_| is_own_turn)
    }

    /// Returns the plan as it stands in a later position, in which it is the opponent's turn.
    #[must_use]
    pub fn advanced_to(&self, moves: &[Point]) -> Self {
        Self { position: moves.to_vec(), lines: self.rests(moves).map(<[Point]>::to_vec).collect(), at: self.at }
    }

    /// Adds a line in the place of those that it contradicts or extends.
    pub fn add(&mut self, line: Vec<Point>) {
        self.lines.retain(|other| !disagree(other, &line) && !line.starts_with(other));
        if !self.lines.iter().any(|other| other.starts_with(&line)) {
            self.lines.push(line);
        }
    }

    pub fn is_valid(&self, rule: Rule, owner: Stone) -> bool {
        let play = |mut game: Game, moves: &[Point]| moves.iter().all(|&it| game.play(it).is_ok()).then_some(game);
        let Some(start) = play(Game::new(rule), &self.position) else { return false };
        let is_valid = |line: &Vec<Point>| {
            (2..=MAX_PLAN_MOVES).contains(&line.len())
                && line.len().is_multiple_of(2)
                && !self.lines.iter().any(|other| disagree(line, other))
                && play(start.clone(), line).is_some()
        };
        start.turn() != owner && self.lines.len() <= MAX_PLAN_LINES && self.lines.iter().all(is_valid)
    }
}
