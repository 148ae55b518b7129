//! This module decides which bars and beats a piece is written down in. It keeps the piece's own, unless the piece was
//! played without a metronome.

use std::f32::consts::TAU;

use tessera_piano::{BEAT, Ms, Tick, Timeline};

use super::beat_tracking::find_beats;
use super::tones::{LONGEST_TONE, moments, of_all_tracks};
use crate::piece::{Piece, Tone};

/// The beat cannot be found from fewer moments than this.
const FEWEST_MOMENTS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// The notes lie exactly on the piece's grid.
    Written,
    /// The notes lie near the piece's grid.
    Played,
    /// The notes ignore the piece's grid, and the beats were found from the notes.
    Free,
}

/// This holds the bars and beats that a piece is written down in.
pub struct BeatGrid {
    pub timeline: Timeline,
    /// The timeline's tick 0 falls at this time in the piece.
    pub origin_ms: Ms,
    pub timing: Timing,
}
impl BeatGrid {
    pub fn of(piece: &Piece) -> Self {
        let tones = of_all_tracks(piece);
        let timeline = &piece.timeline;
        let places: Vec<Tick> = moments(&tones, timeline).map(|it| timeline.within_bar(it.1[0].start)).collect();
        let exact = places.iter().filter(|place| place.is_multiple_of(BEAT / 24)).count();
        let is_recording = piece.origin_ms.is_some();
        let timing = if 10 * exact > 7 * places.len() && !is_recording { Timing::Written } else { Timing::Played };
        // The transcriber has already found the beats of a recording.
        let may_be_free = timing == Timing::Played && !is_recording && places.len() >= FEWEST_MOMENTS;
        let is_free = may_be_free && !follows_grid(&places);
        if is_free && let Some((timeline, origin_ms)) = find_beats(&tones, timeline) {
            return Self { timeline, origin_ms, timing: Timing::Free };
        }
        Self { timeline: timeline.clone(), origin_ms: 0, timing }
    }

    /// Moves tones from the piece's own timeline to this one, and sorts them.
    pub fn place(&self, mut tones: Vec<Tone>, own: &Timeline) -> Vec<Tone> {
        let tick = |at: Tick| self.timeline.tick(own.ms(at, 100) - self.origin_ms, 100);
        if self.timing == Timing::Free {
            for tone in &mut tones {
                let start = tick(tone.start);
                tone.length = (tick(tone.end()) - start).clamp(1, LONGEST_TONE);
                tone.start = start;
            }
        }
        tones.sort();
        tones
    }
}

/// Tells whether places in the bar cluster around some division of the beat more than they would by chance.
fn follows_grid(places: &[Tick]) -> bool {
    let count = places.len() as f32;
    let closeness = |parts: u32| {
        places.iter().map(|place| (TAU * (place * parts % BEAT) as f32 / BEAT as f32).cos()).sum::<f32>() / count
    };
    [1, 2, 3, 4, 6, 8, 12].into_iter().any(|parts| closeness(parts) > 0.25 + 1.3 / count.sqrt())
}
