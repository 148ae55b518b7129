//! Places on the board, and the two colours.

use std::fmt;
use std::ops::Not;

use serde::{Deserialize, Serialize};

/// The largest board has this many rows, and as many columns.
pub(super) const MAX_LINES: i32 = 20;
/// Every [`Point::index`] is below this.
pub(super) const INDICES: usize = 416;
/// An array with an entry for every point has this length.
pub(super) const SLOTS: usize = INDICES.next_power_of_two();
/// The points of a board of up to [`COMPACT_LINES`] lines have indices below this, so the search can skip the rest.
pub(super) const COMPACT_INDICES: usize = 256;
pub(super) const COMPACT_LINES: i32 = 15;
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

/// A crossing of two lines. It is written as a letter from the left and a number from the bottom, and is the same point
/// on a board of any [size](crate::Size).
///
/// ```
/// use tessera_gomoku::Point;
/// assert_eq!(Point::new(8, 9).unwrap().to_string(), "i9");
/// assert_eq!(Point::new(20, 1), None);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Point(u16);

/// This has the column and the number of the point at each index. An index that is no point's has the number 0.
const PLACES: &[[u8; 2]; SLOTS] = &{
    let mut places = [[0; 2]; SLOTS];
    let mut count = 0;
    while count < MAX_LINES * MAX_LINES {
        let (column, number) = (count % MAX_LINES, count / MAX_LINES + 1);
        if let Some(point) = Point::new(column, number) {
            places[point.index()] = [column as u8, number as u8];
        }
        count += 1;
    }
    places
};

impl Point {
    /// The column is counted from zero at the left, and the number from one at the bottom.
    pub const fn new(column: i32, number: i32) -> Option<Self> {
        if column < 0 || column >= MAX_LINES || number < 1 || number > MAX_LINES {
            return None;
        }
        // The compact part comes first, with 16 points to a row. Then come the points to its right, and those above it.
        let row = COMPACT_LINES - number;
        Some(Self(match (row >= 0, column < 16) {
            (true, true) => 16 * row + column,
            (true, false) => 256 + 4 * row + column - 16,
            (false, _) => 256 + 4 * COMPACT_LINES + MAX_LINES * (-row - 1) + column,
        } as u16))
    }

    pub const fn column(self) -> i32 {
        PLACES[self.index()][0] as i32
    }

    /// Returns the number in the point's name, which counts rows from one at the bottom.
    pub const fn number(self) -> i32 {
        PLACES[self.index()][1] as i32
    }

    /// Returns the point's place in arrays that have an entry for every point.
    pub const fn index(self) -> usize {
        // The remainder changes nothing, but lets the compiler leave out the checks of such arrays' bounds.
        self.0 as usize % SLOTS
    }

    /// `index` must have come from [`Self::index`].
    pub(super) const fn at_index(index: u16) -> Self {
        Self(index)
    }

    /// Rows are counted downward here. The result may be off a board that is not the largest.
    pub const fn moved(self, (columns, rows): (i32, i32), steps: i32) -> Option<Self> {
        Self::new(self.column() + columns * steps, self.number() - rows * steps)
    }

    /// Returns the distance in moves of a chess king.
    pub fn distance(self, other: Self) -> i32 {
        (self.column() - other.column()).abs().max((self.number() - other.number()).abs())
    }

    /// Reads a name such as `h8`, in either case.
    pub fn named(name: &str) -> Option<Self> {
        let (letter, digits) = name.split_at_checked(1).filter(|it| it.1.bytes().all(|byte| byte.is_ascii_digit()))?;
        let column = i32::from(letter.as_bytes()[0].to_ascii_lowercase()) - i32::from(b'a');
        Self::new(column, digits.parse::<u8>().ok()?.into())
    }
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", char::from(b'a' + self.column() as u8), self.number())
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
        Self::named(&name).ok_or("not a point from a1 to t20")
    }
}
