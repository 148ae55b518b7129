//! A hand's stretch of the keyboard: as much as a row of computer keys or a phone has room for.

use super::pitch::{Pitch, StaffPosition};
use super::score::Hand;

/// The white keys of each hand's row on a computer keyboard.
pub const WHITE_KEYS: [i32; 2] = [12, 10];
/// The screen shows at least an octave.
const FEWEST_SHOWN: i32 = 8;

/// Keys are numbered in slots: twice the white key, and one more for the black key to its right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Manual {
    pub hand: Hand,
    pub low: StaffPosition,
    /// The white keys on the screen.
    pub shown: i32,
    /// The slots that the music uses, as bits.
    used: u32,
}

impl Manual {
    /// All of a row, from the C of an octave.
    pub fn from_c(hand: Hand, octave: i32) -> Self {
        Self { hand, low: StaffPosition(7 * octave), shown: WHITE_KEYS[hand as usize], used: u32::MAX }
    }

    /// The stretch that has most of some pitches. It starts on C if that costs little.
    pub fn fit(hand: Hand, pitches: impl Iterator<Item = Pitch>) -> Self {
        let mut counts = [0; Pitch::COUNT];
        pitches.for_each(|pitch| counts[pitch.index()] += 1);
        let played = || (0..Pitch::COUNT as i32).map(Pitch::nearest).filter(|pitch| counts[pitch.index()] > 0);
        let usual = Self::from_c(hand, 4 - hand as i32);
        let Some(lowest) = played().next().map(Pitch::white_key) else { return usual };
        let merit = |manual: &Self| {
            let covered: usize = played().filter(|&it| manual.slot(it).is_some()).map(|it| counts[it.index()]).sum();
            (covered, manual.low.letter() == 'C' && lowest.0 - manual.low.0 <= 2, manual.low)
        };
        let best = (-7..=63).map(|low| Self { low: StaffPosition(low), ..usual }).max_by_key(merit).unwrap_or(usual);
        let used = played().filter_map(|pitch| best.slot(best.fold(pitch))).fold(0u32, |bits, slot| bits | 1 << slot);
        Self { shown: FEWEST_SHOWN.max(used.checked_ilog2().unwrap_or(0).div_ceil(2) as i32 + 1), used, ..best }
    }

    pub fn slots(&self) -> usize {
        2 * WHITE_KEYS[self.hand as usize] as usize - 1
    }

    pub fn slot(&self, pitch: Pitch) -> Option<usize> {
        let slot = 2 * (pitch.white_key().0 - self.low.0) + i32::from(pitch.is_black());
        usize::try_from(slot).ok().filter(|&slot| slot < self.slots())
    }

    /// There is no black key between E and F, or between B and C.
    pub fn pitch(&self, slot: usize) -> Option<Pitch> {
        let pitch = Pitch::new(StaffPosition(self.low.0 + slot as i32 / 2).natural() + slot as i32 % 2)?;
        (self.slot(pitch) == Some(slot)).then_some(pitch)
    }

    pub fn is_used(&self, slot: usize) -> bool {
        self.used >> slot & 1 == 1
    }

    /// The key that plays a note: its own, or else the one of its name in the nearest octave that is here.
    pub fn fold(&self, pitch: Pitch) -> Pitch {
        let step = if pitch.number() < self.low.natural() { 12 } else { -12 };
        let mut octaves = std::iter::successors(Some(pitch), |pitch| Pitch::new(pitch.number() + step));
        octaves.find(|&pitch| self.slot(pitch).is_some()).unwrap_or(pitch)
    }
}
