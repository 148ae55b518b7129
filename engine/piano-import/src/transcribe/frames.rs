//! Frames are all that is kept of a recording. Each takes a few hundred bytes.

use super::model::{BINS, BINS_PER_KEY, HOP, KEYS, RATE};

pub const FRAME_S: f32 = HOP as f32 / RATE as f32;
/// The spectrum continues above the piano's keys, to include their overtones.
const BANDS: usize = BINS / BINS_PER_KEY;
/// The treble starts at about 1.1 kHz, where the filters are short enough to show an attack.
const TREBLE_BAND: usize = 64;
const LEVEL_FLOOR_DB: f32 = -140.0;
pub const LEVEL_STEP_DB: f32 = 0.75;

/// Probabilities are out of 255, and levels are in steps of `LEVEL_STEP_DB`.
#[derive(Clone)]
pub struct Frame {
    pub starting: [u8; KEYS],
    pub sounding: [u8; KEYS],
    pub levels: [u8; BANDS],
}

impl Frame {
    pub const SILENT: Self = Self { starting: [0; KEYS], sounding: [0; KEYS], levels: [0; BANDS] };

    /// `gain_db` is how much the samples were amplified before the spectrum was taken.
    pub fn new(starting: &[f32], sounding: &[f32], decibels: &[f32], gain_db: f32) -> Self {
        let probabilities = |row: &[f32]| std::array::from_fn(|key| (row[key] * 255.0 + 0.5) as u8);
        let level = |band: usize| {
            let centre = band * BINS_PER_KEY;
            let strongest = decibels[centre.saturating_sub(1)..=centre + 1].iter().copied().fold(f32::MIN, f32::max);
            ((strongest - gain_db - LEVEL_FLOOR_DB) / LEVEL_STEP_DB) as u8
        };
        Self {
            starting: probabilities(starting),
            sounding: probabilities(sounding),
            levels: std::array::from_fn(level),
        }
    }

    pub fn loudest(&self) -> u8 {
        self.levels.into_iter().max().unwrap_or(0)
    }

    pub fn most_starting(&self) -> u8 {
        self.starting.into_iter().max().unwrap_or(0)
    }

    pub fn treble(&self) -> u8 {
        (self.levels[TREBLE_BAND..].iter().map(|&level| usize::from(level)).sum::<usize>() / (BANDS - TREBLE_BAND))
            as u8
    }
}

/// Returns the frame at an offset from another. Frames before and after the recording are silent.
pub fn frame_at(frames: &[Frame], frame: usize, offset: isize) -> &Frame {
    frames.get(frame.wrapping_add_signed(offset)).unwrap_or(&Frame::SILENT)
}
