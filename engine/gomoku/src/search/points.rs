//! A set of points, one bit each.

use std::ops::{BitAnd, BitOr, Sub};

use wide::i8x16;

use crate::Point;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Points([u64; 4]);

impl Points {
    /// Collects the points whose value is at least `least`, which must be above zero. Entries off the board must be
    /// zero.
    #[inline]
    pub(super) fn at_least(values: &[i8; 256], least: i8) -> Self {
        let mut words = [0; 4];
        let below = i8x16::splat(least - 1);
        for (row, values) in values.as_chunks::<16>().0[..15].iter().enumerate() {
            words[row / 4] |= u64::from(i8x16::from_array(*values).simd_gt(below).to_bitmask()) << (row % 4 * 16);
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
        self.0 == [0; 4]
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
        Some(Point::at_index(index as u8 * 64 + bit as u8))
    }

    #[inline]
    fn fold<T, F: FnMut(T, Point) -> T>(self, mut value: T, mut step: F) -> T {
        for (index, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                value = step(value, Point::at_index(index as u8 * 64 + word.trailing_zeros() as u8));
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
