//! A set of points, one bit each.

use std::ops::{BitAnd, BitOr, Sub};

use wide::i8x16;

use crate::Point;
use crate::point::{COMPACT_INDICES, INDICES, SLOTS};

const WORDS: usize = INDICES.div_ceil(64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Points([u64; WORDS]);

impl Points {
    /// Collects the points whose value is at least `least`, which must be above zero. Entries off the board must be
    /// zero. On a compact board, those beyond [`COMPACT_INDICES`] are not read.
    #[inline]
    pub(super) fn at_least(values: &[i8; SLOTS], least: i8, is_compact: bool) -> Self {
        let mut words = [0; WORDS];
        let below = i8x16::splat(least - 1);
        let mut add = |chunk: usize| {
            let values = i8x16::from_array(values.as_chunks::<16>().0[chunk]);
            words[chunk / 4] |= u64::from(values.simd_gt(below).to_bitmask()) << (chunk % 4 * 16);
        };
        (0..COMPACT_INDICES / 16 - 1).for_each(&mut add);
        if !is_compact {
            (COMPACT_INDICES / 16..INDICES / 16).for_each(add);
        }
        Self(words)
    }

    pub fn only(point: Point) -> Self {
        Self::default().with(point)
    }

    pub const fn with(mut self, point: Point) -> Self {
        self.0[point.index() / 64] |= 1 << (point.index() % 64);
        self
    }

    pub fn contains(self, point: Point) -> bool {
        self.0[point.index() / 64] >> (point.index() % 64) & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn first(mut self) -> Option<Point> {
        self.next()
    }

    #[inline]
    fn joined(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| join(self.0[word], other.0[word])))
    }
}

impl Iterator for Points {
    type Item = Point;

    #[inline]
    fn next(&mut self) -> Option<Point> {
        let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let bit = word.trailing_zeros();
        *word &= *word - 1;
        Some(Point::at_index(index as u16 * 64 + bit as u16))
    }

    #[inline]
    fn fold<T, F: FnMut(T, Point) -> T>(self, mut value: T, mut step: F) -> T {
        for (index, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                value = step(value, Point::at_index(index as u16 * 64 + word.trailing_zeros() as u16));
                word &= word - 1;
            }
        }
        value
    }
}

impl FromIterator<Point> for Points {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        points.into_iter().fold(Self::default(), Self::with)
    }
}

impl BitOr for Points {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.joined(other, u64::bitor)
    }
}

impl BitAnd for Points {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.joined(other, u64::bitand)
    }
}

impl Sub for Points {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.joined(other, |own, other| own & !other)
    }
}
