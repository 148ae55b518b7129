//! Stones on a board, and what counts as five.

use serde::{Deserialize, Serialize};

use super::point::SLOTS;
use super::{DIRECTIONS, Point, Size, Stone};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// Five or more stones in a row win.
    #[default]
    Freestyle,
    /// Exactly five win, and six or more win for nobody.
    Exact,
    /// Black needs exactly five and has forbidden moves. White plays as in freestyle.
    Renju,
}

impl Rule {
    pub const ALL: [Self; 3] = [Self::Freestyle, Self::Exact, Self::Renju];

    pub fn id(self) -> &'static str {
        ["freestyle", "exact", "renju"][self as usize]
    }

    pub fn named(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.id().eq_ignore_ascii_case(id))
    }

    /// Whether this colour has forbidden moves.
    pub fn restricts(self, stone: Stone) -> bool {
        self == Self::Renju && stone == Stone::Black
    }

    pub fn is_win(self, stone: Stone, length: i32) -> bool {
        length == 5 || length > 5 && self != Self::Exact && !self.restricts(stone)
    }
}

/// Any arrangement of stones. It need not have come from a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    size: Size,
    stones: [Option<Stone>; SLOTS],
}

impl Default for Board {
    fn default() -> Self {
        Self::new(Size::STANDARD)
    }
}

impl Board {
    pub fn new(size: Size) -> Self {
        Self { size, stones: [None; SLOTS] }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn get(&self, point: Point) -> Option<Stone> {
        self.stones[point.index()]
    }

    /// Whether a point is on the board and has no stone.
    pub fn is_free(&self, point: Point) -> bool {
        self.size.contains(point) && self.get(point).is_none()
    }

    /// The point must be on the board.
    pub fn set(&mut self, point: Point, stone: Option<Stone>) {
        self.stones[point.index()] = stone;
    }

    pub fn stones(&self) -> impl Iterator<Item = (Point, Stone)> {
        self.size.points().filter_map(|point| Some((point, self.get(point)?)))
    }

    /// Returns how far a row of this colour reaches backward and forward from a point, whatever is on the point itself.
    pub(super) fn run(&self, point: Point, stone: Stone, direction: (i32, i32)) -> (i32, i32) {
        let is_own = |steps: i32| point.moved(direction, steps).is_some_and(|it| self.get(it) == Some(stone));
        let reach = |sign: i32| (1..).take_while(|steps| is_own(sign * steps)).count() as i32;
        (reach(-1), reach(1))
    }

    /// Lists the ends of each winning line that a stone on this point is, or would be, part of.
    pub fn winning_lines(&self, rule: Rule, point: Point, stone: Stone) -> impl Iterator<Item = [Point; 2]> {
        DIRECTIONS.into_iter().filter_map(move |direction| {
            let (back, forth) = self.run(point, stone, direction);
            let ends = [point.moved(direction, -back)?, point.moved(direction, forth)?];
            rule.is_win(stone, back + 1 + forth).then_some(ends)
        })
    }

    pub fn makes_five(&self, rule: Rule, point: Point, stone: Stone) -> bool {
        self.winning_lines(rule, point, stone).next().is_some()
    }
}
