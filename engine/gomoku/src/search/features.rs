//! The inputs of the evaluation. The tool that fits the weights reads positions through this module too.
//!
//! A pattern is the four points on each side of an empty point along one line, whichever way it is read.

use std::sync::LazyLock;

use super::position::Position;
use super::shape::{Shape, Tables, Threat, WALL, sides, window};
use crate::{Point, Rule, Stone};

pub(super) const REACH: u32 = 4;
/// There are 121 ways to fill one side. Pattern 0 stands for a point that is not empty.
pub const PATTERNS: usize = 1 + 121 * 122 / 2;
pub const THREATS: usize = Threat::ALL.len();
/// This is the number of values that [`Position::urgency`] has.
pub const URGENCIES: usize = 4;
/// The values of [`nearness`] are below this.
pub const NEARNESSES: usize = 64;

pub struct Patterns {
    /// This gives the pattern of each window. The index leaves out the window's middle point.
    of_window: Box<[u16; 1 << 16]>,
    windows: Vec<u32>,
}

pub static PATTERN: LazyLock<Patterns> = LazyLock::new(|| {
    let mut patterns = Patterns { of_window: Box::new([0; 1 << 16]), windows: vec![0] };
    let sides = sides(REACH);
    for (index, &one) in sides.iter().enumerate() {
        for &other in &sides[..=index] {
            for window in [window(REACH, one, other), window(REACH, other, one)] {
                patterns.of_window[without_middle(window as usize)] = patterns.windows.len() as u16;
            }
            patterns.windows.push(window(REACH, one, other));
        }
    }
    patterns
});

#[inline]
fn without_middle(window: usize) -> usize {
    window & 0xff | window >> 2 & 0xff00
}

impl Patterns {
    /// Returns the pattern of a window. Bits beyond the window are ignored.
    #[inline]
    pub(super) fn of(&self, window: usize) -> u16 {
        self.of_window[without_middle(window)]
    }

    /// The pattern with the colours exchanged.
    pub fn swapped(&self, pattern: usize) -> usize {
        let window = self.windows[pattern];
        if pattern == 0 { 0 } else { self.of(((window & 0x15555) << 1 | window >> 1 & 0x15555) as usize).into() }
    }

    /// Returns the shapes that Black and White would make on the pattern's middle point in Freestyle.
    pub fn shapes(&self, pattern: usize) -> [Shape; 2] {
        let both = Tables::of(Rule::Freestyle).shapes[self.windows[pattern] as usize];
        [both & 15, both >> 4].map(|shape| Shape::ALL[usize::from(shape)])
    }

    /// Lists the pattern's eight points, each as its distance from the middle less one, and its two bits.
    pub fn contents(&self, pattern: usize) -> impl Iterator<Item = (usize, usize)> {
        let window = self.windows[pattern];
        let places = (0..=2 * REACH).filter(|&at| at != REACH);
        places.map(move |at| (at.abs_diff(REACH) as usize - 1, (window >> (2 * at) & WALL) as usize))
    }
}

/// Encodes where a point lies relative to an earlier move, up to symmetry.
#[inline]
pub fn nearness(point: Point, earlier: Option<Point>) -> usize {
    earlier.map_or(0, |it| {
        let (across, down) = (point.column().abs_diff(it.column()).min(7), point.number().abs_diff(it.number()).min(7));
        (8 * across.max(down) + across.min(down)) as usize
    })
}

impl Position {
    /// The four patterns at a point, as Black sees them.
    pub fn patterns(&self, point: Point) -> [u16; 4] {
        let is_empty = self.board().get(point).is_none();
        [0, 1, 2, 3].map(|direction| if is_empty { PATTERN.of(self.window(point, direction, REACH)) } else { 0 })
    }

    /// Grades the opponent's strongest threat from 0 to 3. Each grade has its own weights for moves.
    #[inline]
    pub fn urgency(&self) -> usize {
        match self.best_threat(!self.turn()) {
            Threat::OpenFour | Threat::Five => 3,
            Threat::FourThree | Threat::DoubleThree => 2,
            Threat::ThreePlus | Threat::FourPlus => 1,
            _ => 0,
        }
    }

    /// Returns the colour to move, and then the opponent's.
    #[inline]
    pub fn sides(&self) -> [Stone; 2] {
        [self.turn(), !self.turn()]
    }
}
