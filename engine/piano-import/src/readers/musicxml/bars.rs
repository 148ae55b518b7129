//! A score's bars as they are written, each with the music of every part.

use tessera_piano::{BEAT, MAX_TICKS, Meter, Tempo, Tick};

use super::marks::Marks;
use crate::Tone;
use crate::readers::Warning;
use crate::readers::draft::Draft;

/// Each part has this many tracks: its first staff, and the others.
pub const STAVES: usize = 2;

/// A bar that is full to within a 64th note has only gathered errors of rounding.
const ROUNDING: Tick = BEAT / 16;

pub struct Written {
    /// It starts from the bar line.
    pub tone: Tone,
    pub track: usize,
    pub starts_tie: bool,
    pub stops_tie: bool,
}

#[derive(Clone, Copy)]
pub struct Signature {
    /// If a score can have it.
    pub meter: Option<Meter>,
    pub length: Tick,
}

/// How far one part goes into a bar.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub sounding: Tick,
    /// With its rests.
    pub written: Tick,
}

#[derive(Default)]
pub struct Bar {
    pub notes: Vec<Written>,
    pub extents: Vec<Extent>,
    /// One for all parts, so that they stay together.
    pub length: Tick,
    pub signature: Option<Signature>,
    pub tempos: Vec<(Tick, Tempo)>,
    pub marks: Marks,
    pub bad_notes: u32,
}

/// Too long a time stays too long, but small enough to add to another.
pub fn ticks(quarters: f64) -> Tick {
    ((quarters * f64::from(BEAT)).round() as Tick).min(MAX_TICKS + 1)
}

/// That of the longest part. Rests alone make a bar too long only if every part agrees.
fn length(extents: &[Extent], full: Tick, is_first: bool) -> Tick {
    let sounding = extents.iter().map(|extent| extent.sounding).max().unwrap_or(0);
    // A whole rest also stands for a pickup.
    let counted = extents.iter().filter(|extent| !is_first || sounding == 0 || extent.sounding > 0);
    let written = counted.map(|extent| extent.written);
    let (shortest, longest) = (written.clone().min().unwrap_or(0), written.max().unwrap_or(0));
    let length = longest.min(shortest.max(full)).max(sounding);
    if length == 0 || length.abs_diff(full) < ROUNDING { full } else { length }
}

/// Gives each bar the signature and tempo that stand before it, which a repeat returns to, and puts it in order.
pub fn settle(bars: &mut [Bar], draft: &mut Draft) {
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
