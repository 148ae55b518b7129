//! Tones as the steps of arranging share them.

use tessera_piano::{BEAT, MAX_MS, MAX_TICKS, Ms, Tick, Timeline};

use crate::piece::{Piece, Tone};

/// Fingers that mean to strike together land within this.
pub const TOGETHER_MS: Ms = 35;
/// A piano's note has died away by then.
pub const LONGEST: Tick = 16 * BEAT;

/// What one hand strikes at once, and lets go at once.
#[derive(Clone, Debug)]
pub struct Chord {
    pub start: Tick,
    pub end: Tick,
    /// From the one that leads: the right hand's highest, or the left's lowest. Only pitch and spelling count.
    pub tones: Vec<Tone>,
}

impl Chord {
    pub fn lead(&self) -> i32 {
        self.tones[0].pitch.number()
    }
}

/// A tone that is safe to reckon with, unless it starts after the end of any score.
pub fn bounded(tone: &Tone, timeline: &Timeline) -> Option<Tone> {
    let is_within = tone.start < MAX_TICKS && timeline.ms(tone.start, 100) < MAX_MS;
    is_within.then_some(Tone { length: tone.length.clamp(1, LONGEST), ..*tone })
}

pub fn in_order<'a>(tones: impl IntoIterator<Item = &'a Tone>, timeline: &Timeline) -> Vec<Tone> {
    let mut tones: Vec<Tone> = tones.into_iter().filter_map(|tone| bounded(tone, timeline)).collect();
    tones.sort();
    tones
}

pub fn of_all_tracks(piece: &Piece) -> Vec<Tone> {
    in_order(piece.tracks.iter().flat_map(|track| &track.tones), &piece.timeline)
}

/// Tones that are in order, in groups that are struck together, each with its time.
pub fn moments<'a>(mut tones: &'a [Tone], timeline: &Timeline) -> impl Iterator<Item = (Ms, &'a [Tone])> {
    std::iter::from_fn(move || {
        let at = timeline.ms(tones.first()?.start, 100);
        let count = tones.iter().take_while(|tone| timeline.ms(tone.start, 100) - at <= TOGETHER_MS).count();
        Some((at, tones.split_off(..count)?))
    })
}
