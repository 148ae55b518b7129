//! What threats force: the moves that are left, the wins that need no search, and wins by fours alone.

use std::sync::LazyLock;

use super::points::Points;
use super::position::Position;
use super::shape::Threat;
use crate::{DIRECTIONS, Point};

/// The points that can share a five with each point.
static STARS: LazyLock<Vec<Points>> = LazyLock::new(|| {
    let star = |point: Point| {
        DIRECTIONS.into_iter().flat_map(move |it| (-4..=4).filter_map(move |steps| point.moved(it, steps)))
    };
    (0..=u8::MAX).map(|index| star(Point::at_index(index)).collect()).collect()
});

/// What the opponent's threats leave to the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    None,
    /// A four must be blocked here.
    Block(Point),
    /// An open four is coming. Only these points put it off: blocks, and the player's own fours.
    Defend(Points),
    /// A five is coming that cannot be blocked.
    Lost,
}

impl Position {
    /// Supposes that the player to move cannot make five.
    #[inline]
    pub fn duty(&self) -> Duty {
        let (own, other) = (self.turn(), !self.turn());
        match self.best(other) {
            Threat::Five => {
                let mut fives = self.points(other, Threat::Five);
                let block = fives.next().filter(|&point| fives.is_empty() && !self.is_forbidden(own, point));
                block.map_or(Duty::Lost, Duty::Block)
            }
            Threat::OpenFour => self
                .points(other, Threat::OpenFour)
                .filter(|&point| !self.is_forbidden(other, point))
                .map(|point| self.spoilers(other, point))
                .reduce(|common, spoilers| common & spoilers)
                .map_or(Duty::None, |blocks| Duty::Defend(blocks | self.points(own, Threat::Four))),
            _ => Duty::None,
        }
    }

    /// In how many plies the player to move surely makes five, where one look shows it.
    #[inline]
    pub fn plain_win(&self) -> Option<i32> {
        let (own, counter) = (self.turn(), self.best(!self.turn()));
        match self.best(own) {
            Threat::Five => Some(1),
            _ if counter == Threat::Five => None,
            Threat::OpenFour => {
                self.points(own, Threat::OpenFour).any(|point| !self.is_forbidden(own, point)).then_some(3)
            }
            // With a four to play, the opponent might block and counter at once.
            Threat::FourThree | Threat::DoubleThree if counter < Threat::Four && !self.rule().restricts(own) => Some(5),
            _ => None,
        }
    }

    /// The points that either colour has a use for.
    #[inline]
    pub fn candidates(&self) -> Points {
        self.points(self.turn(), Threat::ClosedTwo) | self.points(!self.turn(), Threat::ClosedTwo)
    }

    /// A quick search for a win by fours alone, each on a line with the one before. It gives the plies to five, and
    /// counts the positions it makes. A win that it finds is certain, but it may miss one.
    pub fn win_by_fours(&mut self, fours: u32, after: Option<Point>, nodes: &mut u64) -> Option<i32> {
        let own = self.turn();
        // A lone four can win under Renju, if Black may not block it.
        let least = if self.rule().restricts(!own) { Threat::Four } else { Threat::FourPlus };
        let mut moves = if self.best(!own) == Threat::Five {
            let Duty::Block(point) = self.duty() else { return None };
            (self.threat(own, point) >= Threat::Four).then(|| Points::only(point))?
        } else if self.best(own) >= least {
            after.map_or(self.points(own, least), |last| self.points(own, least) & STARS[last.index()])
        } else {
            return None;
        };
        moves.find_map(|point| {
            if self.is_forbidden(own, point) {
                return None;
            }
            *nodes += 2;
            let rest = self.after(point, |position| match position.duty() {
                Duty::Block(block) => position.after(block, |position| {
                    position.plain_win().or_else(|| position.win_by_fours(fours.checked_sub(1)?, Some(point), nodes))
                }),
                duty => (duty == Duty::Lost).then_some(1),
            });
            Some(rest? + 2)
        })
    }
}
