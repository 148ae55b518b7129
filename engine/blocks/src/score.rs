//! What a placed piece is worth.

use super::piece::{Facing, Piece, Shape};
use super::well::Well;

const COMBO_POINTS: u64 = 50;
const ALL_CLEAR_POINTS: u64 = 1800;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TSpin {
    #[default]
    None,
    Mini,
    Full,
}

impl TSpin {
    /// Judges a piece whose last move was a turn. `took_last_kick` says whether that was a quarter turn which needed
    /// its fifth place.
    pub fn of(well: &Well, piece: Piece, took_last_kick: bool) -> Self {
        // The corners go clockwise from the top left, so the T points between corner `facing` and the next one.
        let corners = [(-1, 1), (1, 1), (1, -1), (-1, -1)].map(|(x, y)| !well.is_free(piece.x + x, piece.y + y));
        let beside_point = |facing: Facing| corners[facing as usize] && corners[(facing as usize + 1) % 4];
        match corners.into_iter().filter(|&is_taken| is_taken).count() {
            3.. if piece.shape == Shape::T && (beside_point(piece.facing) || took_last_kick) => Self::Full,
            3.. if piece.shape == Shape::T => Self::Mini,
            _ => Self::None,
        }
    }
}

/// A clear describes what one placed piece achieved, even if it filled no row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Clear {
    pub lines: u32,
    pub spin: TSpin,
    pub is_all_clear: bool,
    pub is_back_to_back: bool,
    /// This many pieces in a row had cleared lines before this one.
    pub combo: u32,
    pub points: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Score {
    pub points: u64,
    pub lines: u32,
    clears_in_a_row: u32,
    /// A clear is difficult if it has four lines or a T-spin. Two in succession earn the back-to-back bonus.
    was_difficult: bool,
}

impl Score {
    /// `level` is the multiplier under the modern rules. Classic passes `None`, and scores only rows and combos.
    pub fn add(&mut self, lines: u32, spin: TSpin, is_all_clear: bool, level: Option<u32>) -> Clear {
        let spin = if level.is_some() { spin } else { TSpin::None };
        let table = match spin {
            TSpin::None => [0, 100, 300, 500, 800],
            TSpin::Mini => [100, 200, 400, 1600, 0],
            TSpin::Full => [400, 800, 1200, 1600, 0],
        };
        let mut clear = Clear { lines, spin, points: table[lines as usize], ..Clear::default() };
        if lines > 0 {
            let is_difficult = level.is_some() && (lines == 4 || spin != TSpin::None);
            clear.is_back_to_back = self.was_difficult && is_difficult;
            self.was_difficult = is_difficult;
            clear.combo = self.clears_in_a_row;
            clear.is_all_clear = is_all_clear && level.is_some();
            clear.points += u64::from(clear.is_back_to_back) * clear.points / 2
                + COMBO_POINTS * u64::from(clear.combo)
                + u64::from(clear.is_all_clear) * ALL_CLEAR_POINTS;
        }
        clear.points *= u64::from(level.unwrap_or(1));
        self.clears_in_a_row = if lines > 0 { self.clears_in_a_row + 1 } else { 0 };
        self.points += clear.points;
        self.lines += lines;
        clear
    }
}
