//! How much search each move and position is worth. The numbers were tuned together, on games.
//!
//! A move's surprise is the logarithm of one over its chance, in parts of [`NAT`].

use super::score::Score;
use super::weights::NAT;

/// This is the unit of depth. An expected, quiet move costs about one ply.
pub const PLY: i32 = 16;
/// A position that faces an open three is searched this far past the horizon.
pub const DEFENCE_OVERRUN: i32 = 19;
/// The depth is reduced by this where the table has no move to begin with. The next iteration will have one.
pub const NO_TABLE_MOVE_REDUCTION: i32 = 9;
/// The longest run of fours that is tried at each new position.
pub const MAX_FOURS: u32 = 8;
/// The first window reaches this far to each side of the last iteration's score.
pub const FIRST_WINDOW_MARGIN: Score = 25;

/// Approximates sixteen times the logarithm to base two.
fn log(value: i32) -> i32 {
    ((value.max(1) as f32).to_bits() >> 19) as i32 - (127 << 4)
}

/// The depth that a move uses up.
pub fn cost(is_four: bool, is_defence: bool, surprise: i32) -> i32 {
    let base = if is_four {
        3
    } else if is_defence {
        7
    } else {
        19
    };
    (base + 3 * surprise / NAT).min(23)
}

/// Returns how much less deeply a move is searched at first, after `tried` other moves.
pub fn reduction(depth: i32, tried: i32, surprise: i32, is_expected_to_fail: bool) -> i32 {
    (log(depth / PLY + 1) + 4) * (surprise + 2 * log(tried + 1)) / 256 - if is_expected_to_fail { 0 } else { 4 }
}

/// Whether a move, and all after it, are not worth trying.
pub fn is_pruned(depth: i32, tried: i32, surprise: i32) -> bool {
    surprise > 173 + 76 * depth / PLY || tried >= 3 + 39 * depth / (16 * PLY)
}

/// Returns how far above and how far below the window an estimate must be to be trusted without a search.
pub fn margins(depth: i32, is_defence: bool) -> (Score, Score) {
    (62 + 85 * depth / PLY + if is_defence { 54 } else { 0 }, 163 + 85 * depth / PLY + 14 * depth * depth / (PLY * PLY))
}
