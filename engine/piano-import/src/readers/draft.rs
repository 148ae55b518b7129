//! Both readers collect what they find in a draft. Finishing the draft checks it against a piece's limits.

use std::mem::discriminant;

use tessera_piano::{BEAT, MAX_MS, MAX_NOTES, MAX_TICKS, Meter, Tempo, Tick, Timeline};

use super::{ImportError, Warning};
use crate::{Piece, Tone, Track};

#[derive(Default)]
pub struct Draft {
    pub title: String,
    pub credit: String,
    pub sharps: Option<i32>,
    /// This is the length of a short first bar, or 0 if there is none.
    pub pickup: Tick,
    /// The meters are in order of time. A bar starts at each of their ticks.
    pub meters: Vec<(Tick, Meter)>,
    /// The tempos are in order of time.
    pub tempos: Vec<(Tick, Tempo)>,
    pub tracks: Vec<Track>,
    /// This counts the drum notes that were left out.
    pub drums: u32,
    /// Notes without any length were left out at these ticks.
    pub lengthless: Vec<Tick>,
    /// This counts the notes that were copied for the signs that repeat a bar.
    pub copied_notes: usize,
    warnings: Vec<Warning>,
}

/// Returns the meter whose bar has this length, in the given unit or a finer one.
pub fn meter_of(length: Tick, unit: u32) -> Option<Meter> {
    let fits = |finer: &u32| *finer >= unit && length.is_multiple_of(4 * BEAT / finer);
    [1, 2, 4, 8, 16, 32].into_iter().find(fits).and_then(|unit| Meter::new(length / (4 * BEAT / unit), unit))
}

impl Draft {
    /// Keeps only the first warning of each kind.
    pub fn warn(&mut self, warning: Warning) {
        if self.warnings.iter().all(|known| discriminant(known) != discriminant(&warning)) {
            self.warnings.push(warning);
        }
    }

    /// Converts the microseconds of a quarter note to the nearest tempo that a score can have.
    pub fn tempo(&mut self, micros: u64) -> Tempo {
        Tempo::new(micros).unwrap_or_else(|| {
            self.warn(Warning::OddTiming);
            Tempo::new(micros.clamp(25_000, 15_000_000)).unwrap_or(Tempo::USUAL)
        })
    }

    fn timeline(&self, end: Tick) -> Timeline {
        let opening = self.meters.iter().take_while(|change| change.0 == 0).last();
        let mut timeline = Timeline::new(opening.map_or(Meter::COMMON, |change| change.1), self.pickup, Tempo::USUAL);
        for &(at, meter) in self.meters.iter().filter(|change| (self.pickup.max(1)..end).contains(&change.0)) {
            // A bar that is broken off gets a meter of its own, so that the next starts where the file says.
            if let Some(short) = meter_of(timeline.within_bar(at), timeline.meter_at(at).unit) {
                timeline.change_meter(at, short);
            }
            timeline.change_meter(at, meter);
        }
        for &(at, tempo) in self.tempos.iter().filter(|change| change.0 < end) {
            timeline.change_tempo(at, tempo);
        }
        timeline
    }

    fn why_empty(&self) -> ImportError {
        let cause = self.warnings.iter().find_map(|warning| match *warning {
            Warning::CutShort { .. } | Warning::MissingTracks { .. } => Some(ImportError::CutShort),
            Warning::Damaged { byte, .. } => Some(ImportError::BadMidi { byte }),
            Warning::SilentNotes { .. } => Some(ImportError::OnlySilentNotes),
            _ => None,
        });
        cause.unwrap_or(if self.drums > 0 { ImportError::OnlyDrums } else { ImportError::NoNotes })
    }

    pub fn finish(mut self) -> Result<Piece, ImportError> {
        self.tracks.retain(|track| !track.tones.is_empty());
        for track in &mut self.tracks {
            track.tones.sort_unstable();
        }
        let tones = || self.tracks.iter().flat_map(|track| &track.tones);
        let end = tones().map(Tone::end).max().ok_or_else(|| self.why_empty())?;
        let timeline = self.timeline(end);
        if tones().count() > MAX_NOTES || end > MAX_TICKS || timeline.ms(end, 100) > MAX_MS {
            return Err(ImportError::TooLong);
        }
        if let Some(&first) = self.lengthless.iter().min() {
            self.warn(Warning::BadNotes { count: self.lengthless.len() as u32, bar: timeline.bar_at(first) + 1 });
        }
        if self.drums > 0 {
            self.warn(Warning::Drums { count: self.drums });
        }
        let Self { title, credit, sharps, tracks, warnings, .. } = self;
        Ok(Piece { title, credit, sharps, timeline, tracks, origin_ms: None, warnings })
    }
}
