//! Each hand gets a range of piano keys, which is as wide as a row of computer keys or a phone allows.

use super::pitch::{Pitch, StaffPosition};
use super::score::Hand;

/// The right and the left hand's rows on a computer keyboard have this many white keys.
pub const WHITE_KEYS: [i32; 2] = [12, 10];
/// The screen shows at least an octave.
const FEWEST_SHOWN: i32 = 8;

/// Keys are numbered in slots. White keys have the even slots, and the black key to the right of one has the next odd
/// slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyRange {
    pub hand: Hand,
    pub low: StaffPosition,
    /// The screen shows this many white keys.
    pub shown: i32,
    /// Each bit says whether the music uses that slot.
    used: u32,
}

impl KeyRange {
    /// Makes a whole row that starts on the C of an octave.
    pub fn from_c(hand: Hand, octave: i32) -> Self {
        Self { hand, low: StaffPosition(7 * octave), shown: WHITE_KEYS[hand as usize], used: u32::MAX }
    }

    /// Finds the range that covers the most of these pitches. It starts on a C if that wastes at most two white keys.
    pub fn fit(hand: Hand, pitches: impl Iterator<Item = Pitch>) -> Self {
        let mut counts = [0; Pitch::COUNT];
        for pitch in pitches {
            counts[pitch.index()] += 1;
        }
        let played = || (0..Pitch::COUNT as i32).map(Pitch::nearest).filter(|pitch| counts[pitch.index()] > 0);
        let usual = Self::from_c(hand, 4 - hand as i32);
        let Some(lowest) = played().next().map(Pitch::white_key) else { return usual };
        let rating = |range: &Self| {
            let covered: usize = played().filter(|&it| range.slot(it).is_some()).map(|it| counts[it.index()]).sum();
            (covered, range.low.letter() == 'C' && lowest.0 - range.low.0 <= 2, range.low)
        };
        let best = (-7..=63).map(|low| Self { low: StaffPosition(low), ..usual }).max_by_key(rating).unwrap_or(usual);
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

    /// Returns `None` for a slot between E and F or between B and C, where there is no black key.
    pub fn pitch(&self, slot: usize) -> Option<Pitch> {
        let pitch = Pitch::new(StaffPosition(self.low.0 + slot as i32 / 2).natural() + slot as i32 % 2)?;
        (self.slot(pitch) == Some(slot)).then_some(pitch)
    }

    pub fn is_used(&self, slot: usize) -> bool {
        self.used >> slot & 1 == 1
    }

    /// Returns the key that plays a pitch. A pitch outside the range moves by octaves until it is inside.
    pub fn fold(&self, pitch: Pitch) -> Pitch {
        let step = if pitch.number() < self.low.natural() { 12 } else { -12 };
        let mut octaves = std::iter::successors(Some(pitch), |pitch| Pitch::new(pitch.number() + step));
        octaves.find(|&pitch| self.slot(pitch).is_some()).unwrap_or(pitch)
    }
}
