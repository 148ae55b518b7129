//! A written note is a note in its bar, before repeats and ties are applied.

use tessera_piano::{BEAT, MAX_NOTES, MAX_TICKS, Tick};

use super::passes::Passes;
use crate::Tone;

/// Each part has this many tracks: its first staff, and the others.
pub const STAVES: usize = 2;
/// This limits the tempos and notes after the repeats are written out. Each note of a tie counts.
pub const MAX_EVENTS: usize = 5 * MAX_NOTES;

#[derive(Clone, Copy)]
pub struct WrittenNote {
    /// The tone's start is counted from the bar line.
    pub tone: Tone,
    pub track: usize,
    /// The note sounds on these passes.
    pub passes: Passes,
    pub starts_tie: Passes,
    pub stops_tie: Passes,
    pub may_swing: bool,
}

/// Converts quarter notes to ticks. A time that is over the limit stays over it, but is small enough to add to another
/// without overflow.
pub fn ticks(quarters: f64) -> Tick {
    ((quarters * f64::from(BEAT)).round() as Tick).min(MAX_TICKS + 1)
}
