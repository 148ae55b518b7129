//! Black's forbidden moves, as the Renju International Federation defines them.

use super::{Board, DIRECTIONS, Point, Rule, Stone};

type Direction = (i32, i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Foul {
    #[error("double three")]
    DoubleThree,
    #[error("double four")]
    DoubleFour,
    #[error("overline")]
    Overline,
}

impl Board {
    /// Returns the reason why Black may not play on a point under Renju. A point that has a stone has no foul.
    pub fn foul(&self, point: Point) -> Option<Foul> {
        if self.is_free(point) { self.clone().foul_on_empty_point(point) } else { None }
    }

    /// Every point that is forbidden to Black under Renju.
    pub fn fouls(&self) -> impl Iterator<Item = (Point, Foul)> {
        self.size().points().filter_map(|point| Some((point, self.foul(point)?)))
    }

    fn foul_on_empty_point(&mut self, point: Point) -> Option<Foul> {
        if self.makes_five(Rule::Renju, point, Stone::Black) {
            return None;
        } else if DIRECTIONS.into_iter().any(|direction| self.length(point, direction) > 5) {
            return Some(Foul::Overline);
        }
        self.with_black(point, |board| {
            let fours = DIRECTIONS.map(|direction| board.fours(point, direction));
            if fours.iter().sum::<usize>() > 1 {
                return Some(Foul::DoubleFour);
            }
            // Recursion is costly, and needless unless two lines look like threes.
            let ways = DIRECTIONS.map(|direction| board.ways_to_straight_four(point, direction));
            let has_two = ways.iter().filter(|ways| *ways != &[None; 2]).count() > 1;
            let mut is_playable = |way: Point| {
                !board.makes_five(Rule::Renju, way, Stone::Black) && board.foul_on_empty_point(way).is_none()
            };
            let mut threes = ways.into_iter().filter(|ways| ways.iter().flatten().any(|&way| is_playable(way)));
            (has_two && threes.nth(1).is_some()).then_some(Foul::DoubleThree)
        })
    }

    fn with_black<T>(&mut self, point: Point, inspect: impl FnOnce(&mut Self) -> T) -> T {
        self.set(point, Some(Stone::Black));
        let result = inspect(self);
        self.set(point, None);
        result
    }

    fn length(&self, point: Point, direction: Direction) -> i32 {
        let (back, forth) = self.run(point, Stone::Black, direction);
        back + 1 + forth
    }

    /// The empty points at the ends of the row through a stone. Only they can make it longer.
    fn ends(&self, point: Point, direction: Direction) -> [Option<Point>; 2] {
        let (back, forth) = self.run(point, Stone::Black, direction);
        [-back - 1, forth + 1].map(|steps| point.moved(direction, steps).filter(|&end| self.is_free(end)))
    }

    fn ways_to_five(&self, point: Point, direction: Direction) -> usize {
        self.ends(point, direction).into_iter().flatten().filter(|&end| self.length(end, direction) == 5).count()
    }

    fn is_straight_four(&self, point: Point, direction: Direction) -> bool {
        self.length(point, direction) == 4 && self.ways_to_five(point, direction) == 2
    }

    /// `.XXXX.` is one four, and `X.XXX.X` is two.
    fn fours(&self, point: Point, direction: Direction) -> usize {
        if self.is_straight_four(point, direction) { 1 } else { self.ways_to_five(point, direction) }
    }

    fn ways_to_straight_four(&mut self, point: Point, direction: Direction) -> [Option<Point>; 2] {
        self.ends(point, direction)
            .map(|end| end.filter(|&end| self.with_black(end, |board| board.is_straight_four(point, direction))))
    }
}
