//! The built-in player. It tries every straight drop, of its piece and of the one that it could hold for, and judges
//! the well by Pierre Dellacherie's six features, with weights rounded from those that Islam El-Ashi published.

use super::game::Game;
use super::input::{Handling, Input, Side};
use super::mode::Mode;
use super::piece::{Piece, Rotation};
use super::playback::Recording;
use super::replay::{Replay, ReplayError};
use super::well::{WIDTH, Well};

/// The bot presses keys at a brisk human's pace, unless gravity demands more.
const PRESS_MS: u32 = 110;
/// In a mode that has no end, the bot stops after this many pieces.
const MAX_PIECES: u32 = 500;
const ROWS: i8 = 22;

/// Rates the well that a piece has left behind. A higher value is better.
fn evaluate(well: &Well, piece: Piece, lines: u32) -> i32 {
    let (mut row_changes, mut column_changes, mut holes, mut wells) = (0, 0, 0, 0);
    for y in 0..ROWS {
        row_changes += (0..=WIDTH).filter(|&x| well.is_free(x, y) != well.is_free(x - 1, y)).count() as i32;
    }
    for x in 0..WIDTH {
        let (mut is_covered, mut depth) = (false, 0);
        for y in (0..ROWS).rev() {
            let is_free = well.is_free(x, y);
            column_changes += i32::from(is_free != well.is_free(x, y - 1));
            holes += i32::from(is_free && is_covered);
            is_covered |= !is_free;
            depth = if is_free && !well.is_free(x - 1, y) && !well.is_free(x + 1, y) { depth + 1 } else { 0 };
            wells += depth;
        }
    }
    let height: i32 = piece.cells().into_iter().map(|cell| i32::from(cell.1)).sum();
    -450 * height / 4 + 342 * lines as i32 - 322 * row_changes - 935 * column_changes - 790 * holes - 339 * wells
}

/// Returns the inputs that put the falling piece down. The last one is always the hard drop.
pub fn plan(game: &Game) -> Vec<Input> {
    let rotations: [&[Rotation]; 4] = [
        &[],
        &[Rotation::Clockwise],
        &[Rotation::Anticlockwise],
        if game.mode().is_modern() { &[Rotation::Half] } else { &[Rotation::Clockwise; 2] },
    ];
    let holds = &[None, Some(Input::Hold)][..1 + usize::from(game.mode().is_modern())];
    let mut best_value = i32::MIN;
    let mut best_inputs = Vec::new();
    for (hold, rotations) in holds.iter().flat_map(|hold| rotations.map(|rotations| (hold, rotations))) {
        let first: Vec<Input> =
            hold.iter().copied().chain(rotations.iter().map(|&rotation| Input::Turn(rotation))).collect();
        let mut turned = game.clone();
        for &input in &first {
            turned.apply(input);
        }
        for side in [Side::Left, Side::Right] {
            let places = std::iter::successors(turned.piece(), |it| {
                Some(it.moved((side.dx(), 0))).filter(|&it| game.well().fits(it))
            });
            for (taps, piece) in places.enumerate() {
                let mut well = *game.well();
                let landed = well.landing(piece);
                let lines = well.place(landed).count_ones();
                let value = evaluate(&well, landed, lines);
                if value > best_value {
                    let tap = [Input::Shift(side, true), Input::Shift(side, false)];
                    best_value = value;
                    best_inputs = [first.clone(), tap.repeat(taps)].concat();
                }
            }
        }
    }
    best_inputs.push(Input::HardDrop);
    best_inputs
}

/// Returns the wait before one input. A whole plan must be carried out before the piece has fallen far.
fn pause_ms(game: &Game, input: Input) -> u32 {
    let press_ms = PRESS_MS.min(game.mode().gravity_us(game.summary().lines) / 4000);
    if matches!(input, Input::Shift(..)) { press_ms / 2 } else { press_ms }
}

/// Plays a whole game.
pub fn play(mode: Mode, seed: u64) -> Result<Replay, ReplayError> {
    let mut recording = Recording::new(Replay::new(mode, seed, Handling::default()))?;
    while recording.game().ending().is_none() {
        let is_enough = mode.goal() == super::Goal::Endless && recording.game().summary().pieces >= MAX_PIECES;
        let inputs = if is_enough { vec![Input::EndGame] } else { plan(recording.game()) };
        for input in inputs {
            recording.input(recording.game().now_ms() + pause_ms(recording.game(), input), input);
        }
    }
    Ok(recording.replay())
}
