//! Turns a pattern into the SVG path of a small square picture.

use std::fmt::Write;

use tessera_life::preview::Preview;

/// Cells have gaps between them only while they are large, which they are up to this many a side.
const MAX_SIDE_WITH_GAPS: usize = 24;

pub struct Thumbnail {
    /// The picture is this many cells wide and high, and each cell is one unit of the path.
    pub side: usize,
    pub path: String,
}

impl Thumbnail {
    pub fn from_rle(rle: &str) -> Option<Self> {
        let rows = Preview::from_rle(rle).ok()?.rows;
        let side = rows.len();
        let mut path = String::new();
        for (y, row) in rows.iter().enumerate() {
            for x in (0..side).filter(|x| row >> x & 1 == 1) {
                let _ = if side > MAX_SIDE_WITH_GAPS {
                    write!(path, "M{x} {y}h1v1h-1z")
                } else {
                    write!(path, "M{x}.06 {y}.06h.88v.88h-.88z")
                };
            }
        }
        Some(Self { side, path })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_large_cells_have_gaps_and_junk_has_no_picture() {
        let drawn = |rle| Thumbnail::from_rle(rle).map(|thumbnail| (thumbnail.side, thumbnail.path));
        assert_eq!(drawn("o!"), Some((9, "M4.06 4.06h.88v.88h-.88z".into())));
        assert_eq!(drawn("o28bo!"), Some((32, "M1 15h1v1h-1zM30 15h1v1h-1z".into())));
        assert_eq!(drawn("hello"), None);
    }
}
