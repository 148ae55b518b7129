//! The 26 openings of Renju, which are named after their first three stones.

use crate::{Point, Size};

/// The first 13 are the direct openings, D1 to D13, and the others are the indirect ones, I1 to I13. These are their
/// third moves on the standard board, after h8 and h9, or after h8 and i9.
const THIRD_MOVES: &str = "h10 i10 j10 i9 j9 i8 j8 h7 i7 j7 h6 i6 j6 j10 j9 j8 j7 j6 i8 i7 i6 h7 h6 g7 g6 f6";
const OF_EACH_KIND: usize = 13;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NamedOpening(usize);

impl NamedOpening {
    pub fn of(moves: &[Point], size: Size) -> Option<Self> {
        let standard = Size::STANDARD;
        let (own_centre, centre) = (size.centre(), standard.centre());
        let centred = |point: Point| {
            centre.moved((point.column() - own_centre.column(), own_centre.number() - point.number()), 1)
        };
        let moves = moves.first_chunk::<3>()?.map(centred);
        let is_played = |(index, third): (usize, &str)| {
            let named = ["h8", if index < OF_EACH_KIND { "h9" } else { "i9" }, third].map(Point::named);
            (0..8).any(|symmetry| named.map(|it| Some(standard.mirrored(it?, symmetry))) == moves)
        };
        THIRD_MOVES.split(' ').enumerate().position(is_played).map(Self)
    }

    /// Returns a number from 0 to 25, in the order from D1 to D13 and then from I1 to I13.
    pub fn index(self) -> usize {
        self.0
    }

    /// Opening theory gives White a win in the last opening of each kind.
    pub fn is_won_for_white(self) -> bool {
        (self.0 + 1).is_multiple_of(OF_EACH_KIND)
    }

    /// Returns a code such as `D4`.
    pub fn code(self) -> String {
        format!("{}{}", if self.0 < OF_EACH_KIND { 'D' } else { 'I' }, self.0 % OF_EACH_KIND + 1)
    }
}
