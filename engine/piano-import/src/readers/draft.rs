//! What both readers gather, and the one place where it is held to a piece's limits.

use std::mem::discriminant;

use tessera_core::text::inert;
use tessera_piano::{BEAT, Hand, MAX_MS, MAX_NOTES, MAX_TICKS, Meter, Tempo, Tick, Timeline};

use super::{ImportError, Warning};
use crate::{Piece, Tone, Track};

const MAX_NAME_CHARS: usize = 200;

#[derive(Default)]
pub struct Draft {
    pub title: String,
    pub credit: String,
    pub sharps: Option<i32>,
    /// The length of a first bar that is short, or 0.
    pub pickup: Tick,
    /// Places where a bar starts, in order.
    pub meters: Vec<(Tick, Meter)>,
    /// In order.
    pub tempos: Vec<(Tick, Tempo)>,
    pub tracks: Vec<Track>,
    /// How many drum notes were left out.
    pub drums: u32,
    /// Where notes were left out that end as they start.
    pub lengthless: Vec<Tick>,
    warnings: Vec<Warning>,
}

pub fn within_limit(ticks: u64) -> Result<Tick, ImportError> {
    Tick::try_from(ticks).ok().filter(|&ticks| ticks <= MAX_TICKS).ok_or(ImportError::TooLong)
}

/// The meter, in this unit or a finer one, of a bar of this length.
pub fn meter_of(length: Tick, unit: u32) -> Option<Meter> {
    let fits = |finer: &u32| *finer >= unit && length.is_multiple_of(4 * BEAT / finer);
    [1, 2, 4, 8, 16, 32].into_iter().find(fits).and_then(|unit| Meter::new(length / (4 * BEAT / unit), unit))
}

/// One short line that is safe to show.
pub fn name(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().take(MAX_NAME_CHARS).collect();
    inert(words.join(" ").chars().take(MAX_NAME_CHARS).collect::<String>().trim_end())
}

/// The hand that a track's name gives, as in "Piano right", "L.H." or "左手".
pub fn hand_named(name: &str) -> Option<Hand> {
    let name = name.to_lowercase().replace('.', "");
    let words: Vec<&str> = name.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    // "Guitar left" is a place in the stereo image.
    let is_of_hands = words.len() == 1 || has(&["hand", "piano"]);
    let says = |side, short, chinese| is_of_hands && has(&[side]) || has(&[short]) || name.contains(chinese);
    match (says("right", "rh", "右手"), says("left", "lh", "左手")) {
        (true, false) => Some(Hand::Right),
        (false, true) => Some(Hand::Left),
        _ => None,
    }
}

impl Draft {
    /// Only the first of each kind is kept.
    pub fn warn(&mut self, warning: Warning) {
        if self.warnings.iter().all(|known| discriminant(known) != discriminant(&warning)) {
            self.warnings.push(warning);
        }
    }

    /// The nearest tempo that a score can have, from microseconds to a quarter note.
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
        let damage = self.warnings.iter().find_map(|warning| match *warning {
            Warning::CutShort { .. } | Warning::MissingTracks { .. } => Some(ImportError::CutShort),
            Warning::Damaged { byte, .. } => Some(ImportError::BadMidi { byte }),
            _ => None,
        });
        damage.unwrap_or(if self.drums > 0 { ImportError::OnlyDrums } else { ImportError::NoNotes })
    }

    pub fn finish(mut self) -> Result<Piece, ImportError> {
        self.tracks.retain(|track| !track.tones.is_empty());
        self.tracks.iter_mut().for_each(|track| track.tones.sort_unstable());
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
