//! This module holds a score's bars as they are written, each with the music of every part.

use tessera_piano::{BEAT, MAX_TICKS, Meter, Tempo, Tick};

use super::marks::Marks;
use crate::Tone;
use crate::readers::Warning;
use crate::readers::draft::Draft;

/// Each part has this many tracks: its first staff, and the others.
pub const STAVES: usize = 2;

/// A bar that is within a 64th note of being full is off only by rounding errors.
const ROUNDING: Tick = BEAT / 16;

pub struct WrittenNote {
    /// The tone's start is counted from the bar line.
    pub tone: Tone,
    pub track: usize,
    pub starts_tie: bool,
    pub stops_tie: bool,
}

#[derive(Clone, Copy)]
pub struct Signature {
    /// The meter is `None` if a score cannot have it.
    pub meter: Option<Meter>,
    pub length: Tick,
}

/// An extent says how far one part goes into a bar.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub sounding: Tick,
    /// This length includes the part's rests.
    pub written: Tick,
}

#[derive(Default)]
pub struct Bar {
    pub notes: Vec<WrittenNote>,
    pub extents: Vec<Extent>,
    /// All parts share one length, so that they stay together.
    pub length: Tick,
    pub signature: Option<Signature>,
    pub tempos: Vec<(Tick, Tempo)>,
    pub marks: Marks,
    pub bad_notes: u32,
}

/// Converts quarter notes to ticks. A time that is over the limit stays over it, but is small enough to add to another
/// without overflow.
pub fn ticks(quarters: f64) -> Tick {
    ((quarters * f64::from(BEAT)).round() as Tick).min(MAX_TICKS + 1)
}

/// A bar is as long as its longest part. Rests alone make it longer than its meter only if every part agrees.
fn length(extents: &[Extent], full: Tick, is_first: bool) -> Tick {
    let sounding = extents.iter().map(|extent| extent.sounding).max().unwrap_or(0);
    // A silent part does not count in the first bar, because a whole rest is also written for a pickup.
    let counted = extents.iter().filter(|extent| !is_first || sounding == 0 || extent.sounding > 0);
    let written = counted.map(|extent| extent.written);
    let shortest = written.clone().min().unwrap_or(0);
    let longest = written.max().unwrap_or(0);
    let length = longest.min(shortest.max(full)).max(sounding);
    if length == 0 || length.abs_diff(full) < ROUNDING { full } else { length }
}

/// Gives each bar its length and sorts its notes. It also copies in the signature and tempo that are in force, so that
/// a repeat returns to them.
pub fn complete(bars: &mut [Bar], draft: &mut Draft) {
    let mut signature = Signature { meter: Some(Meter::COMMON), length: Meter::COMMON.bar() };
    let mut tempo = Tempo::USUAL;
    for (index, bar) in bars.iter_mut().enumerate() {
        bar.marks.changes_meter = bar.signature.is_some_and(|new| new.meter != signature.meter);
        signature = *bar.signature.get_or_insert(signature);
        bar.length = length(&bar.extents, signature.length, index == 0);
        bar.notes.sort_by_key(|note| note.tone.start);
        bar.tempos.insert(0, (0, tempo));
        bar.tempos.sort_by_key(|change| change.0);
        tempo = bar.tempos.last().map_or(tempo, |change| change.1);
    }
    if let Some(index) = bars.iter().position(|bar| bar.bad_notes > 0) {
        draft.warn(Warning::BadNotes { count: bars.iter().map(|bar| bar.bad_notes).sum(), bar: index as u32 + 1 });
    }
}
