//! The steps of the arranger share these types and functions for tones.

use tessera_piano::{BEAT, MAX_MS, MAX_TICKS, Ms, Tick, Timeline};

use crate::piece::{Piece, Tone};

/// Fingers that mean to strike together land within this time.
pub const TOGETHER_MS: Ms = 35;
/// A piano's note has died away after this long.
pub const LONGEST_TONE: Tick = 16 * BEAT;

/// A chord is what one hand strikes together and releases together.
#[derive(Clone, Debug)]
pub struct Chord {
    pub start: Tick,
    pub end: Tick,
    /// The leading tone comes first: the right hand's highest, or the left hand's lowest. Only the tones' pitches and
    /// spellings are used.
    pub tones: Vec<Tone>,
}

impl Chord {
    pub fn lead(&self) -> i32 {
        self.tones[0].pitch.number()
    }
}

/// Limits a tone's length so that arithmetic on it cannot overflow. Returns `None` if it starts after the end of the
/// longest score.
pub fn bounded(tone: &Tone, timeline: &Timeline) -> Option<Tone> {
    let is_within = tone.start < MAX_TICKS && timeline.ms(tone.start, 100) < MAX_MS;
    is_within.then_some(Tone { length: tone.length.clamp(1, LONGEST_TONE), ..*tone })
}

pub fn sorted<'a>(tones: impl IntoIterator<Item = &'a Tone>, timeline: &Timeline) -> Vec<Tone> {
    let mut tones: Vec<Tone> = tones.into_iter().filter_map(|tone| bounded(tone, timeline)).collect();
    tones.sort();
    tones
}

pub fn of_all_tracks(piece: &Piece) -> Vec<Tone> {
    sorted(piece.tracks.iter().flat_map(|track| &track.tones), &piece.timeline)
}

/// Splits sorted tones into moments, which are groups that are struck together. Each comes with its time.
pub fn moments<'a>(mut tones: &'a [Tone], timeline: &Timeline) -> impl Iterator<Item = (Ms, &'a [Tone])> {
    std::iter::from_fn(move || {
        let at = timeline.ms(tones.first()?.start, 100);
        let count = tones.iter().take_while(|tone| timeline.ms(tone.start, 100) - at <= TOGETHER_MS).count();
        Some((at, tones.split_off(..count)?))
    })
}
