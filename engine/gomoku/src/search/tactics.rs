//! What threats force: the moves that are left, the wins that need no search, and wins by fours alone.

use std::sync::LazyLock;

use super::points::Points;
use super::position::Position;
use super::shape::Threat;
use crate::point::INDICES;
use crate::{DIRECTIONS, Point};

/// For each point, this has the points that can be part of one five with it.
static POINTS_IN_LINE: LazyLock<Vec<Points>> = LazyLock::new(|| {
    let star = |point: Point| {
        DIRECTIONS.into_iter().flat_map(move |it| (-4..=4).filter_map(move |steps| point.moved(it, steps)))
    };
    (0..INDICES as u16).map(|index| star(Point::at_index(index)).collect()).collect()
});

/// What the opponent's threats force the player to move to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForcedReply {
    None,
    /// A four must be blocked here.
    Block(Point),
    /// An open four is coming. Only these points put it off: blocks, and the player's own fours.
    Defend(Points),
    /// A five is coming that cannot be blocked.
    Lost,
}

impl Position {
    /// This assumes that the player to move cannot make five.
    #[inline]
    pub fn forced_reply(&self) -> ForcedReply {
        let (own, other) = (self.turn(), !self.turn());
        match self.best_threat(other) {
            Threat::Five => {
                let mut fives = self.points(other, Threat::Five);
                let block = fives.next().filter(|&point| fives.is_empty() && !self.is_forbidden(own, point));
                block.map_or(ForcedReply::Lost, ForcedReply::Block)
            }
            Threat::OpenFour => self
                .points(other, Threat::OpenFour)
                .filter(|&point| !self.is_forbidden(other, point))
                .map(|point| self.open_four_blocks(other, point))
                .reduce(|common, open_four_blocks| common & open_four_blocks)
                .map_or(ForcedReply::None, |blocks| ForcedReply::Defend(blocks | self.points(own, Threat::Four))),
            _ => ForcedReply::None,
        }
    }

    /// Returns the plies in which the player to move surely makes five, if that can be seen without a search.
    #[inline]
    pub fn obvious_win(&self) -> Option<i32> {
        let own = self.turn();
        let counter = self.best_threat(!self.turn());
        match self.best_threat(own) {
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

    /// Returns the points where either colour would make at least a closed two.
    #[inline]
    pub fn candidates(&self) -> Points {
        self.points(self.turn(), Threat::ClosedTwo) | self.points(!self.turn(), Threat::ClosedTwo)
    }

    /// Searches quickly for a win by fours alone, each on a line with the one before. It returns the plies to five, and
    /// adds the positions that it visits to `nodes`. A win that it finds is certain, but it may miss one.
    pub fn win_by_fours(&mut self, fours: u32, after: Option<Point>, nodes: &mut u64) -> Option<i32> {
        let own = self.turn();
        // A lone four can win under Renju, if Black may not block it.
        let least = if self.rule().restricts(!own) { Threat::Four } else { Threat::FourPlus };
        let mut moves = if self.best_threat(!own) == Threat::Five {
            let ForcedReply::Block(point) = self.forced_reply() else { return None };
            if self.threat(own, point) < Threat::Four {
                return None;
            }
            Points::only(point)
        } else if self.best_threat(own) >= least {
            after.map_or(self.points(own, least), |last| self.points(own, least) & POINTS_IN_LINE[last.index()])
        } else {
            return None;
        };
        moves.find_map(|point| {
            if self.is_forbidden(own, point) {
                return None;
            }
            *nodes += 2;
            let rest = self.after(point, |position| match position.forced_reply() {
                ForcedReply::Block(block) => position.after(block, |position| {
                    position.obvious_win().or_else(|| position.win_by_fours(fours.checked_sub(1)?, Some(point), nodes))
                }),
                forced_reply => (forced_reply == ForcedReply::Lost).then_some(1),
            });
            Some(rest? + 2)
        })
    }
}
