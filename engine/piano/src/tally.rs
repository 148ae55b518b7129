//! This module defines the grades, and the accuracy and stars that they add up to.

use super::time::Ms;

/// A Perfect, a Great and a Good press are at most this far from their note.
pub const WINDOWS_MS: [Ms; 3] = [45, 90, 140];
pub const GOOD_MS: Ms = WINDOWS_MS[2];
pub const FULL_HEALTH: i32 = 1000;
/// Accuracies are in hundredths of a percent.
pub const FULL_ACCURACY: u32 = 10_000;
pub(super) const CUE_POINTS: u64 = 100;
/// A completed hold is worth this much. Each stray key adds the same amount to the possible points, which lowers the
/// accuracy.
pub(super) const EXTRA_POINTS: u64 = 50;
const STAR_ACCURACIES: [u32; 3] = [0, 8000, 9500];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Perfect,
    Great,
    Good,
    Miss,
}

impl Grade {
    pub const ALL: [Self; 4] = [Self::Perfect, Self::Great, Self::Good, Self::Miss];

    pub fn of(error: Ms) -> Self {
        Self::ALL[WINDOWS_MS.iter().filter(|&&window| error.abs() > window).count()]
    }

    pub fn points(self) -> u64 {
        [CUE_POINTS, 75, 40, 0][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// This counts the cues of each grade.
    pub grades: [u32; 4],
    pub strays: u32,
    /// This counts the long notes that were hit, and then let go too soon.
    pub dropped_holds: u32,
    pub combo: u32,
    pub best_combo: u32,
    pub points: u64,
    /// The notes so far could have earned this many points.
    pub possible: u64,
    /// This adds up how far each hit was from its note, whether early or late.
    pub total_error_ms: u64,
}

impl Tally {
    pub fn hits(&self) -> u32 {
        self.grades[..3].iter().sum()
    }

    /// Returns the accuracy over the notes so far.
    pub fn accuracy(&self) -> u32 {
        self.accuracy_of(self.possible)
    }

    pub(super) fn accuracy_of(&self, possible: u64) -> u32 {
        let divisor = possible + EXTRA_POINTS * u64::from(self.strays);
        (self.points * u64::from(FULL_ACCURACY)).checked_div(divisor).map_or(FULL_ACCURACY, |it| it as u32)
    }
}

/// A summary holds the figures of a whole performance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub accuracy: u32,
    pub combo: u32,
    /// A failed performance earns no star, and one below the full tempo earns at most one.
    pub stars: u32,
    /// The spread is the mean distance of a hit from its note, in tenths of a millisecond.
    pub spread: u32,
}

impl Summary {
    pub(super) fn new(tally: &Tally, possible: u64, most_stars: u32) -> Self {
        let accuracy = tally.accuracy_of(possible);
        let stars = most_stars.min(STAR_ACCURACIES.iter().filter(|&&needed| accuracy >= needed).count() as u32);
        let spread = (10 * tally.total_error_ms).checked_div(tally.hits().into()).unwrap_or(0) as u32;
        Self { accuracy, combo: tally.best_combo, stars, spread }
    }

    /// Returns a key that sorts the best performance first, by accuracy and then by spread.
    pub fn order(&self) -> u64 {
        u64::from(FULL_ACCURACY.saturating_sub(self.accuracy)) << 32 | u64::from(self.spread)
    }
}
