//! The cells that have landed.

use super::piece::{Piece, Shape};

pub const WIDTH: i8 = 10;
const MAX_ROWS: usize = 40;
/// This mask has the lowest bit of each of a row's ten cells.
const EVERY_CELL: u32 = 0o1_111_111_111;

/// Row 0 is the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Well {
    /// Each cell has three bits, which hold 0 if it is empty and otherwise its shape's number, counted from 1.
    rows: [u32; MAX_ROWS],
    height: i8,
}

impl Well {
    /// Nothing can be at or above row `height`, which is at most 40.
    pub fn new(height: i8) -> Self {
        Self { rows: [0; MAX_ROWS], height: height.min(MAX_ROWS as i8) }
    }

    /// Reads lines of ten characters, the top one first. A dot is an empty cell.
    pub fn from_picture(picture: &str) -> Self {
        let mut well = Self::new(MAX_ROWS as i8);
        for (row, line) in well.rows.iter_mut().zip(picture.split_whitespace().rev()) {
            *row = line.bytes().take(WIDTH as usize).rev().fold(0, |row, cell| row << 3 | u32::from(cell != b'.'));
        }
        well
    }

    pub fn cell(&self, x: i8, y: i8) -> Option<Shape> {
        let row = self.rows.get(y as usize).filter(|_| (0..WIDTH).contains(&x))?;
        Shape::ALL.get((row >> (3 * x) & 7).checked_sub(1)? as usize).copied()
    }

    /// Walls, the floor and the ceiling are not free.
    #[inline]
    pub fn is_free(&self, x: i8, y: i8) -> bool {
        (x as u8) < WIDTH as u8 && (y as u8) < self.height as u8 && self.rows[y as usize] >> (3 * x) & 7 == 0
    }

    #[inline]
    pub fn fits(&self, piece: Piece) -> bool {
        piece.cells().into_iter().all(|(x, y)| self.is_free(x, y))
    }

    /// Returns where a piece comes to rest if it falls straight down.
    pub fn landing(&self, mut piece: Piece) -> Piece {
        while self.fits(piece.moved((0, -1))) {
            piece.y -= 1;
        }
        piece
    }

    /// Returns a mask with the lowest bit of each taken cell of a row.
    fn taken(row: u32) -> u32 {
        (row | row >> 1 | row >> 2) & EVERY_CELL
    }

    pub fn count(&self) -> u32 {
        self.rows.iter().map(|&row| Self::taken(row).count_ones()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.iter().all(|&row| row == 0)
    }

    /// Puts down a piece that fits, and clears the rows that it fills. Bit `y` of the result says if row `y` was full.
    pub fn place(&mut self, piece: Piece) -> u64 {
        let mut cleared = 0;
        for (x, y) in piece.cells() {
            let row = &mut self.rows[y as usize];
            *row |= (piece.shape as u32 + 1) << (3 * x);
            cleared |= u64::from(Self::taken(*row) == EVERY_CELL) << y;
        }
        let mut to_remove = cleared;
        while let Some(y) = to_remove.checked_ilog2() {
            self.rows.copy_within(y as usize + 1.., y as usize);
            self.rows[MAX_ROWS - 1] = 0;
            to_remove &= !(1 << y);
        }
        cleared
    }
}
