//! Makes a small square picture of any pattern, for thumbnails.

use super::{ParseError, rle};

const MAX_SIDE: u64 = 64;
const MIN_SIDE: u64 = 9;

/// The pattern is cropped to its live cells, centred, and shrunk if it is larger than 64 cells a side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Preview {
    /// Bit `x` of a row is column `x`. There are as many columns as rows.
    pub rows: Vec<u64>,
}

impl Preview {
    pub fn from_rle(text: &str) -> Result<Self, ParseError> {
        let reader = rle::Reader::new(text)?;
        let (mut left, mut top, mut right, mut bottom) = (u64::MAX, u64::MAX, 0, 0);
        for run in reader.clone() {
            let run = run?;
            (left, top) = (left.min(run.x), top.min(run.y));
            (right, bottom) = (right.max(run.x + run.length - 1), bottom.max(run.y));
        }
        let (last_x, last_y) = (right.saturating_sub(left), bottom.saturating_sub(top));
        let scale = (last_x.max(last_y) + 1).div_ceil(MAX_SIDE - 2);
        let (width, height) = (last_x / scale + 1, last_y / scale + 1);
        let side = (width.max(height) + 2).max(MIN_SIDE);
        let mut rows = vec![0; side as usize];
        for run in reader.flatten() {
            let column = |x: u64| (x - left) / scale + (side - width) / 2;
            let (first, last) = (column(run.x), column(run.x + run.length - 1));
            rows[((run.y - top) / scale + (side - height) / 2) as usize] |= u64::MAX >> (63 - (last - first)) << first;
        }
        Ok(Self { rows })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_pattern_is_cropped_and_centred() {
        let preview = Preview::from_rle("x = 50, y = 50\n20$41bo$42bo$40b3o!").unwrap();
        assert_eq!(preview.rows, [0, 0, 0, 0b010_000, 0b100_000, 0b111_000, 0, 0, 0]);
    }

    #[test]
    fn a_giant_pattern_is_shrunk_and_an_empty_one_is_blank() {
        let preview = Preview::from_rle("1000000000000o1000000000000$o!").unwrap();
        assert_eq!((preview.rows.len(), preview.rows[1].count_ones(), preview.rows[62]), (64, 62, 0b10));
        assert_eq!(Preview::from_rle("!").unwrap().rows, [0; 9]);
    }
}
