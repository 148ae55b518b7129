//! Calibration finds a device's delays from a player's taps.

use std::ops::RangeInclusive;

use crate::time::Ms;

pub const OFFSETS_MS: RangeInclusive<Ms> = -200..=500;
const FEWEST_TAPS: usize = 8;
const WIDEST_SPREAD_MS: f64 = 90.0;

/// The offsets say how long after a sound, and how long after a picture, this player's keys arrive on this device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Offsets {
    pub audio: Ms,
    pub display: Ms,
}

/// Returns the offset of taps that follow a beat on the multiples of `period`, as the mean of their middle half.
/// Returns `None` if the taps are too few or too uneven.
pub fn calibrate(taps: &[f64], period: f64) -> Option<Ms> {
    let earliest = f64::from(*OFFSETS_MS.start());
    let mut errors: Vec<f64> = taps.iter().map(|tap| (tap - earliest).rem_euclid(period) + earliest).collect();
    errors.sort_by(f64::total_cmp);
    let middle = &errors[errors.len() / 4..errors.len() - errors.len() / 4];
    let mean = (middle.iter().sum::<f64>() / middle.len() as f64).round() as Ms;
    let is_steady = middle.last()? - middle.first()? <= WIDEST_SPREAD_MS;
    (taps.len() >= FEWEST_TAPS && is_steady && OFFSETS_MS.contains(&mean)).then_some(mean)
}
