//! The fewest key presses that bring a piece over a place.

use std::sync::LazyLock;

use super::piece::{Piece, Shape, Spin};
use super::well::Well;

const ROW: i8 = 20;
/// A pivot may be a column outside the well.
const COLUMNS: usize = 12;

type Table = [[[u8; COLUMNS]; 4]; 7];

/// Without the half turn, and with it.
static FEWEST: LazyLock<[Table; 2]> = LazyLock::new(|| [false, true].map(|half| Shape::ALL.map(|it| search(it, half))));

/// Pieces that look the same from above and from the side land the same.
fn footprint(piece: Piece) -> [(i8, i8); 4] {
    let bottom = piece.cells().into_iter().map(|cell| cell.1).min().unwrap_or(0);
    let mut cells = piece.cells().map(|(x, y)| (x, y - bottom));
    cells.sort_unstable();
    cells
}

/// Breadth first over an empty well, where a press is a tap, a turn, or a key held to the wall.
fn search(shape: Shape, has_half_turn: bool) -> [[u8; COLUMNS]; 4] {
    let well = Well::new(40);
    let (mut reached, mut next) = (vec![(Piece::new(shape, ROW), 0)], 0);
    while let Some(&(piece, presses)) = reached.get(next) {
        let slide =
            |dx| std::iter::successors(Some(piece), move |it| Some(it.moved((dx, 0))).filter(|&it| well.fits(it)));
        let shifts = [-1, 1].into_iter().flat_map(|dx| [slide(dx).nth(1), slide(dx).last()]);
        let spins = [Spin::Clockwise, Spin::Anticlockwise, Spin::Half].into_iter().take(2 + usize::from(has_half_turn));
        for moved in shifts.chain(spins.map(|spin| piece.turns(spin).into_iter().find(|&it| well.fits(it)))).flatten() {
            if reached.iter().all(|known| (known.0.facing, known.0.x) != (moved.facing, moved.x)) {
                reached.push((moved, presses + 1));
            }
        }
        next += 1;
    }
    let mut fewest = [[0; COLUMNS]; 4];
    for &(piece, presses) in &reached {
        let first_alike = reached.iter().find(|other| footprint(other.0) == footprint(piece));
        fewest[piece.facing as usize][(piece.x + 1) as usize] = first_alike.map_or(presses, |other| other.1);
    }
    fewest
}

/// The presses beyond the fewest. A piece that could not have dropped straight there has none.
pub fn faults(well: &Well, piece: Piece, presses: u32, has_half_turn: bool) -> u32 {
    let fewest =
        FEWEST[usize::from(has_half_turn)][piece.shape as usize][piece.facing as usize][(piece.x + 1) as usize];
    let is_tucked = || piece.cells().into_iter().any(|(x, y)| (y..ROW + 2).any(|above| well.cell(x, above).is_some()));
    Some(presses.saturating_sub(fewest.into())).filter(|&faults| faults > 0 && !is_tucked()).unwrap_or(0)
}
