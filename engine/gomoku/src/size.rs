//! The sizes of the board, and places on a board as files and protocols count them, from the top left.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::point::{MAX_LINES, Point};

/// A board has this many rows, and as many columns.
///
/// ```
/// use tessera_gomoku::Size;
/// assert_eq!(Size::STANDARD.point(8, 6).unwrap().to_string(), "i9");
/// assert_eq!(Size::LARGEST.point(8, 6).unwrap().to_string(), "i14");
/// assert_eq!(Size::STANDARD.point(15, 0), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "i32", try_from = "i32")]
pub struct Size(u8);

impl Size {
    pub const SMALLEST: Self = Self(9);
    pub const STANDARD: Self = Self(15);
    pub const LARGEST: Self = Self(MAX_LINES as u8);

    /// Lists the sizes, starting with the smallest.
    pub fn all() -> impl Iterator<Item = Self> {
        (Self::SMALLEST.0..=Self::LARGEST.0).map(Self)
    }

    /// Reads a size such as `15x15`.
    pub fn named(name: &str) -> Option<Self> {
        let (across, _) = name.split_once(['x', 'X', '×']).filter(|(across, down)| across == down)?;
        Self::try_from(across.parse::<i32>().ok()?).ok()
    }

    pub const fn lines(self) -> i32 {
        self.0 as i32
    }

    pub fn is_standard(&self) -> bool {
        *self == Self::STANDARD
    }

    pub const fn contains(self, point: Point) -> bool {
        point.column() < self.lines() && point.number() <= self.lines()
    }

    /// The column and the row are counted from zero at the top left.
    pub fn point(self, column: i32, row: i32) -> Option<Point> {
        Point::new(column, self.lines().checked_sub(row)?).filter(|&point| self.contains(point))
    }

    /// Returns a point's row, counted from zero at the top.
    pub const fn row(self, point: Point) -> i32 {
        self.lines() - point.number()
    }

    /// Lists the points row by row, from the top left.
    pub fn points(self) -> impl Iterator<Item = Point> {
        let lines = self.lines();
        (0..lines * lines).filter_map(move |count| self.point(count % lines, count / lines))
    }

    /// Of the four middle points of a board with an even number of lines, this is the one at the bottom right.
    pub fn centre(self) -> Point {
        self.point(self.lines() / 2, self.lines() / 2).unwrap_or(Point::at_index(0))
    }

    /// Returns a point's image under one of the board's eight symmetries, of which 0 changes nothing.
    pub fn mirrored(self, point: Point, symmetry: u8) -> Point {
        let flip = |line: i32, bit: u8| if symmetry & bit == 0 { line } else { self.lines() - 1 - line };
        let (column, row) = (flip(point.column(), 1), flip(self.row(point), 2));
        if symmetry & 4 == 0 { self.point(column, row) } else { self.point(row, column) }.unwrap_or(point)
    }
}

impl Default for Size {
    fn default() -> Self {
        Self::STANDARD
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{0}x{0}", self.0)
    }
}

impl From<Size> for i32 {
    fn from(size: Size) -> Self {
        size.lines()
    }
}

impl TryFrom<i32> for Size {
    type Error = &'static str;

    fn try_from(lines: i32) -> Result<Self, Self::Error> {
        Self::all().find(|size| size.lines() == lines).ok_or("a board has from 9 to 20 lines")
    }
}
