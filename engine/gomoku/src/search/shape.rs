//! What a stone would make on one line, and on all four lines together, as tables.
//!
//! A line has two bits for each point: 0 empty, 1 black, 2 white, 3 off the board. A window is the part of a line
//! within reach of one point, which is in its middle.

use std::sync::OnceLock;

use crate::{Rule, Stone};

pub(super) const WALL: u32 = 3;

/// What a stone makes on one line. An open shape becomes the next open one with one more stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// The stone can never be part of a five on this line.
    Dead,
    /// The stone makes an overline or two fours on this line, which Renju forbids to Black.
    Foul,
    One,
    ClosedTwo,
    OpenTwo,
    ClosedThree,
    OpenThree,
    Four,
    /// There are two ways to make five.
    OpenFour,
    Five,
}

/// What a stone makes on its four lines together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threat {
    None,
    ClosedTwo,
    /// The stone makes an open two or a closed three.
    Start,
    DoubleStart,
    Three,
    /// The stone makes an open three and a `Start`.
    ThreePlus,
    DoubleThree,
    Four,
    /// The stone makes a four and a `Start`.
    FourPlus,
    FourThree,
    /// The stone makes an open four, or two fours.
    OpenFour,
    Five,
}

impl Shape {
    pub const ALL: [Self; 10] = {
        use Shape::*;
        [Dead, Foul, One, ClosedTwo, OpenTwo, ClosedThree, OpenThree, Four, OpenFour, Five]
    };

    /// Unpacks four shapes from 16 bits.
    pub(super) fn unpack(shapes: u16) -> [Self; 4] {
        [0, 4, 8, 12].map(|shift| Self::ALL[usize::from(shapes >> shift & 15).min(Self::Five as usize)])
    }

    /// Returns the shape that one more stone turns into this one. Fours, which lead to `Five`, are counted separately.
    fn before(self) -> Self {
        match self {
            Self::OpenFour => Self::OpenThree,
            Self::Four => Self::ClosedThree,
            Self::OpenThree => Self::OpenTwo,
            Self::ClosedThree => Self::ClosedTwo,
            Self::OpenTwo | Self::ClosedTwo | Self::One => Self::One,
            Self::Dead | Self::Foul | Self::Five => Self::Dead,
        }
    }
}

impl Threat {
    pub const ALL: [Self; 12] = {
        use Threat::*;
        [None, ClosedTwo, Start, DoubleStart, Three, ThreePlus, DoubleThree, Four, FourPlus, FourThree, OpenFour, Five]
    };

    fn of(mut shapes: [Shape; 4], is_restricted: bool) -> Self {
        shapes.sort_unstable();
        let (best, second) = (shapes[3], shapes[2]);
        let by_second = |threats: [Self; 3]| {
            threats[usize::from(second >= Shape::OpenTwo) + usize::from(second >= Shape::OpenThree)]
        };
        match best {
            Shape::Five => Self::Five,
            _ if is_restricted && (second >= Shape::Four || shapes.contains(&Shape::Foul)) => Self::None,
            Shape::OpenFour => Self::OpenFour,
            Shape::Four if second == Shape::Four => Self::OpenFour,
            Shape::Four => by_second([Self::Four, Self::FourPlus, Self::FourThree]),
            Shape::OpenThree => by_second([Self::Three, Self::ThreePlus, Self::DoubleThree]),
            Shape::ClosedThree | Shape::OpenTwo => by_second([Self::Start, Self::DoubleStart, Self::DoubleStart]),
            Shape::ClosedTwo => Self::ClosedTwo,
            Shape::One | Shape::Foul | Shape::Dead => Self::None,
        }
    }
}

/// Works out one colour's shapes, from the fullest windows down.
struct Classifier {
    rule: Rule,
    stone: Stone,
    reach: u32,
    known: Vec<Option<Shape>>,
}

impl Classifier {
    fn new(rule: Rule, stone: Stone, reach: u32) -> Self {
        Self { rule, stone, reach, known: vec![None; 1 << (4 * reach + 2)] }
    }

    fn of_window(&mut self, window: u32) -> Shape {
        let holding = |code: u32| (0..=2 * self.reach).map(|at| u32::from(window >> (2 * at) & 3 == code) << at).sum();
        let (own, empty): (u32, u32) = (holding(self.stone as u32 + 1), holding(0));
        self.shape(own | 1 << self.reach, empty & !(1 << self.reach))
    }

    /// `own` and `empty` have one bit for each point of the window.
    fn shape(&mut self, own: u32, empty: u32) -> Shape {
        let index = (own << (2 * self.reach + 1) | empty) as usize;
        if let Some(shape) = self.known[index] {
            return shape;
        }
        let length = (own >> self.reach).trailing_ones() + (own << (32 - self.reach)).leading_ones();
        let shape = if self.rule.is_win(self.stone, length as i32) {
            Shape::Five
        } else if length > 5 {
            if self.rule.restricts(self.stone) { Shape::Foul } else { Shape::Dead }
        } else {
            self.by_next_stone(own, empty)
        };
        *self.known[index].insert(shape)
    }

    fn by_next_stone(&mut self, own: u32, empty: u32) -> Shape {
        let mut best = Shape::Dead;
        let mut fives = 0_u32;
        for bit in (0..=2 * self.reach).map(|at| 1 << at).filter(|bit| empty & bit != 0) {
            let next = self.shape(own | bit, empty & !bit);
            fives |= if next == Shape::Five { bit } else { 0 };
            best = best.max(next.before());
        }
        match fives.count_ones() {
            0 => best,
            1 => Shape::Four,
            _ if self.rule.restricts(self.stone) && fives & fives >> 5 == 0 => Shape::Foul,
            _ => Shape::OpenFour,
        }
    }
}

/// Lists every way to fill one side of a window, with the nearest point in the low bits. Every point beyond the edge of
/// the board is off the board too.
pub(super) fn sides(reach: u32) -> Vec<u32> {
    let is_possible =
        |side: &u32| (1..reach).all(|at| side >> (2 * at - 2) & 3 != WALL || side >> (2 * at) & 3 == WALL);
    (0..1 << (2 * reach)).filter(is_possible).collect()
}

/// The window of an empty point between two of [`sides`].
pub(super) fn window(reach: u32, behind: u32, ahead: u32) -> u32 {
    let reversed: u32 = (0..reach).map(|at| (behind >> (2 * at) & 3) << (2 * (reach - 1 - at))).sum();
    reversed | ahead << (2 * reach + 2)
}

pub(super) struct Tables {
    /// A stone affects the points within this distance. Telling five from six takes one point more.
    pub reach: u32,
    /// For each window, this has Black's shape in the low four bits and White's in the high four. It is zero unless the
    /// window's middle is empty.
    pub shapes: Vec<u8>,
    /// For each colour, this gives the threat that each combination of four shapes makes.
    pub threats: [Box<[i8; 1 << 16]>; 2],
}

impl Tables {
    pub fn of(rule: Rule) -> &'static Self {
        static TABLES: [OnceLock<Tables>; 3] = [const { OnceLock::new() }; 3];
        TABLES[rule as usize].get_or_init(|| Self::new(rule))
    }

    fn new(rule: Rule) -> Self {
        let reach = if rule == Rule::Freestyle { 4 } else { 5 };
        let mut shapes = vec![0; 1 << (4 * reach + 2)];
        let sides = sides(reach);
        for stone in Stone::BOTH {
            let mut classifier = Classifier::new(rule, stone, reach);
            for window in sides.iter().flat_map(|&behind| sides.iter().map(move |&ahead| window(reach, behind, ahead)))
            {
                shapes[window as usize] |= (classifier.of_window(window) as u8) << (4 * stone as u8);
            }
        }
        let threats = Stone::BOTH.map(|stone| {
            let threat = |shapes: usize| Threat::of(Shape::unpack(shapes as u16), rule.restricts(stone)) as i8;
            Box::new(std::array::from_fn(threat))
        });
        Self { reach, shapes, threats }
    }
}
