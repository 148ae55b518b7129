//! Finesse compares a player's key presses with the fewest that bring a piece above the same place.

use std::sync::LazyLock;

use super::piece::{Piece, Rotation, Shape};
use super::well::Well;

const ROW: i8 = 20;
/// A pivot may be a column outside the well.
const COLUMNS: usize = 12;

/// The table is indexed by shape, facing and column.
type PressTable = [[[u8; COLUMNS]; 4]; 7];

/// The first table is for rules without the half turn, and the second for rules with it.
static FEWEST_PRESSES: LazyLock<[PressTable; 2]> =
    LazyLock::new(|| [false, true].map(|half| Shape::ALL.map(|it| search(it, half))));

/// Returns a piece's cells, lowered to row 0. Pieces with the same footprint land in the same cells.
fn footprint(piece: Piece) -> [(i8, i8); 4] {
    let bottom = piece.cells().into_iter().map(|cell| cell.1).min().unwrap_or(0);
    let mut cells = piece.cells().map(|(x, y)| (x, y - bottom));
    cells.sort_unstable();
    cells
}

/// Searches an empty well breadth first. One press is a tap, a turn, or a key that is held until the wall.
fn search(shape: Shape, has_half_turn: bool) -> [[u8; COLUMNS]; 4] {
    let well = Well::new(40);
    let mut reached = vec![(Piece::new(shape, ROW), 0)];
    let mut next = 0;
    while let Some(&(piece, presses)) = reached.get(next) {
        let slide =
            |dx| std::iter::successors(Some(piece), move |it| Some(it.moved((dx, 0))).filter(|&it| well.fits(it)));
        let shifts = [-1, 1].into_iter().flat_map(|dx| [slide(dx).nth(1), slide(dx).last()]);
        let rotations = [Rotation::Clockwise, Rotation::Anticlockwise, Rotation::Half]
            .into_iter()
            .take(2 + usize::from(has_half_turn));
        let turns = rotations.map(|rotation| piece.kick_positions(rotation).into_iter().find(|&it| well.fits(it)));
        for moved in shifts.chain(turns).flatten() {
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

/// Counts the presses beyond the fewest. A piece that was tucked under other cells has no faults.
pub fn faults(well: &Well, piece: Piece, presses: u32, has_half_turn: bool) -> u32 {
    let fewest =
        FEWEST_PRESSES[usize::from(has_half_turn)][piece.shape as usize][piece.facing as usize][(piece.x + 1) as usize];
    let is_tucked = || piece.cells().into_iter().any(|(x, y)| (y..ROW + 2).any(|above| well.cell(x, above).is_some()));
    let faults = presses.saturating_sub(fewest.into());
    if faults == 0 || is_tucked() { 0 } else { faults }
}
