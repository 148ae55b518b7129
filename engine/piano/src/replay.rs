//! This module defines the key presses and releases of a performance, and their stored form.

use tessera_core::varint;

use super::chart::Chart;
use super::judge::NEAR_MS;
use super::pitch::Pitch;
use super::score::{MAX_MS, MAX_NOTES};
use super::time::Ms;

pub const MAX_INPUTS: usize = 5 * MAX_NOTES;
/// An earlier key cannot affect any note.
pub const EARLIEST_MS: Ms = -NEAR_MS;
/// This is a little more than the longest score takes at half its tempo.
const LATEST_MS: Ms = 2 * MAX_MS + 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input {
    pub at: Ms,
    pub pitch: Pitch,
    pub is_down: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InputError {
    #[error("input {0} is cut short, or comes after the end of any score")]
    Garbled(usize),
    #[error("there are more than {MAX_INPUTS} inputs")]
    TooMany,
}

/// Writes each input as the milliseconds since the previous one, and then a byte that holds its pitch, plus 128 for a
/// press.
pub fn to_bytes(inputs: &[Input]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(3 * inputs.len());
    let mut last = EARLIEST_MS;
    for input in inputs {
        varint::write(&mut bytes, input.at.abs_diff(std::mem::replace(&mut last, input.at)));
        bytes.push(input.pitch.number() as u8 | u8::from(input.is_down) << 7);
    }
    bytes
}

pub fn from_bytes(mut bytes: &[u8]) -> Result<Vec<Input>, InputError> {
    let mut inputs: Vec<Input> = Vec::new();
    while !bytes.is_empty() {
        let last = inputs.last().map_or(EARLIEST_MS, |last| last.at);
        let at = varint::read(&mut bytes).and_then(|gap| last.checked_add_unsigned(gap)).filter(|&at| at <= LATEST_MS);
        let (at, &key) = at.zip(bytes.split_off_first()).ok_or(InputError::Garbled(inputs.len() + 1))?;
        inputs.push(Input { at, pitch: Pitch::nearest((key & 0x7f).into()), is_down: key >= 0x80 });
        if inputs.len() > MAX_INPUTS {
            return Err(InputError::TooMany);
        }
    }
    Ok(inputs)
}

/// Returns the inputs that play every note on time and hold it for its written length.
pub fn perfect(chart: &Chart) -> Vec<Input> {
    let strokes = chart.cues.iter().flat_map(|cue| {
        let stroke = |at, is_down| Input { at, pitch: cue.note.pitch, is_down };
        [stroke(cue.at, true), stroke(cue.end.max(cue.at + 1), false)]
    });
    let mut inputs: Vec<Input> = strokes.collect();
    inputs.sort_by_key(|input| (input.at, input.is_down));
    inputs
}
