//! The audio clock as seen from the page's, and what a player's taps say about both. Times are in milliseconds.

use std::ops::RangeInclusive;

use super::time::Ms;

pub const OFFSETS_MS: RangeInclusive<Ms> = -200..=500;
/// Some devices move their audio clock in steps of tens of milliseconds, so readings are averaged over about this long.
const SMOOTHING_MS: f64 = 600.0;
/// A reading that is further off means that the sound stopped for a while, or moved to another device.
const JUMP_MS: f64 = 150.0;
const FEWEST_TAPS: usize = 8;
const WIDEST_SPREAD_MS: f64 = 90.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AudioClock {
    ahead: f64,
    readings: u32,
    read_at: f64,
}

impl AudioClock {
    /// Takes the time on the audio clock of the sound that leaves the speaker at a time on the page's. Returns whether
    /// the clock has jumped.
    pub fn read(&mut self, page: f64, audio: f64) -> bool {
        let error = audio - page - self.ahead;
        let has_jumped = self.readings == 0 || error.abs() > JUMP_MS;
        if has_jumped || page > self.read_at {
            self.readings = if has_jumped { 1 } else { self.readings.saturating_add(1) };
            self.ahead += error * ((page - self.read_at) / SMOOTHING_MS).clamp(1.0 / f64::from(self.readings), 1.0);
            self.read_at = page;
        }
        has_jumped
    }

    /// With no reading, as on a device without sound, this is the page's own time.
    pub fn audio(&self, page: f64) -> f64 {
        page + self.ahead
    }
}

/// How long after a sound, and after a picture, this player's keys arrive on this device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Offsets {
    pub audio: Ms,
    pub display: Ms,
}

/// The offset of taps along to a beat that falls on the multiples of `period`: the mean of their middle half. `None`
/// if they are too few or too uneven.
pub fn calibrate(taps: &[f64], period: f64) -> Option<Ms> {
    let earliest = f64::from(*OFFSETS_MS.start());
    let mut errors: Vec<f64> = taps.iter().map(|tap| (tap - earliest).rem_euclid(period) + earliest).collect();
    errors.sort_by(f64::total_cmp);
    let middle = &errors[errors.len() / 4..errors.len() - errors.len() / 4];
    let mean = (middle.iter().sum::<f64>() / middle.len() as f64).round() as Ms;
    let is_steady = middle.last()? - middle.first()? <= WIDEST_SPREAD_MS;
    (taps.len() >= FEWEST_TAPS && is_steady && OFFSETS_MS.contains(&mean)).then_some(mean)
}
