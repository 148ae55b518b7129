//! This module lines up the page's clock, the audio clock and the player's keys. All times are in milliseconds.

mod audio_clock;
mod calibration;

pub use audio_clock::AudioClock;
pub use calibration::{OFFSETS_MS, Offsets, calibrate};
