//! Places on the board, and the two colours.

use std::fmt;
use std::ops::Not;

use serde::{Deserialize, Serialize};

/// The board has this many rows, and as many columns.
pub const SIZE: i32 = 15;
/// One step along each of the four lines through a point, in columns and rows.
pub const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stone {
    Black,
    White,
}

impl Stone {
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// Returns the colour that is to move after the given number of moves.
    pub fn after(moves: usize) -> Self {
        Self::BOTH[moves % 2]
    }
}

impl Not for Stone {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::Black { Self::White } else { Self::Black }
    }
}

impl fmt::Display for Stone {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if *self == Self::Black { "Black" } else { "White" })
    }
}

/// A crossing of two lines. It is written as a letter from the left and a number from the bottom.
///
/// ```
/// use tessera_gomoku::Point;
/// assert_eq!(Point::new(8, 6).unwrap().to_string(), "i9");
/// assert_eq!(Point::new(15, 0), None);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Point(u8);

impl Point {
    pub const CENTRE: Self = Self(0x77);

    /// The column and the row are counted from zero at the top left.
    pub const fn new(column: i32, row: i32) -> Option<Self> {
        let is_on_board = 0 <= column && column < SIZE && 0 <= row && row < SIZE;
        if is_on_board { Some(Self((row * 16 + column) as u8)) } else { None }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..SIZE * SIZE).filter_map(|index| Self::new(index % SIZE, index / SIZE))
    }

    pub const fn column(self) -> i32 {
        (self.0 & 15) as i32
    }

    pub const fn row(self) -> i32 {
        (self.0 >> 4) as i32
    }

    /// Returns the point's index in an array of 256, which has 16 entries to a row.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// `index` must have come from [`Self::index`].
    pub(super) const fn at_index(index: u8) -> Self {
        Self(index)
    }

    pub const fn moved(self, (columns, rows): (i32, i32), steps: i32) -> Option<Self> {
        Self::new(self.column() + columns * steps, self.row() + rows * steps)
    }

    /// Returns the distance in moves of a chess king.
    pub fn distance(self, other: Self) -> i32 {
        (self.column() - other.column()).abs().max((self.row() - other.row()).abs())
    }

    /// Returns the point's image under one of the board's eight symmetries.
    pub fn mirrored(self, symmetry: u8) -> Self {
        let flip = |line: i32, bit: u8| if symmetry & bit == 0 { line } else { SIZE - 1 - line };
        let (column, row) = (flip(self.column(), 1), flip(self.row(), 2));
        Self(if symmetry & 4 == 0 { row * 16 + column } else { column * 16 + row } as u8)
    }

    /// Reads a name such as `h8`, in either case.
    pub fn named(name: &str) -> Option<Self> {
        let (letter, digits) = name.split_at_checked(1).filter(|it| it.1.bytes().all(|byte| byte.is_ascii_digit()))?;
        let column = i32::from(letter.as_bytes()[0].to_ascii_lowercase()) - i32::from(b'a');
        Self::new(column, SIZE - i32::from(digits.parse::<u8>().ok()?))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", char::from(b'a' + self.column() as u8), SIZE - self.row())
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl From<Point> for String {
    fn from(point: Point) -> Self {
        point.to_string()
    }
}

impl TryFrom<String> for Point {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        Self::named(&name).ok_or("not a point from a1 to o15")
    }
}
