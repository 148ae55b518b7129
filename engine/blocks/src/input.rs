//! What a player does, and how held keys repeat.

use std::ops::RangeInclusive;

use super::piece::Rotation;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Left,
    Right,
}

/// Handling is the timing of held keys. All three times are in milliseconds, and have the names that players use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handling {
    /// The delayed auto shift is how long a direction is held before it repeats.
    pub das: u16,
    /// The auto repeat rate is the time between repeats. At 0 a piece goes straight to the wall.
    pub arr: u16,
    /// A row of soft drop takes this long. At 0 a piece goes straight to the floor.
    pub soft: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// A direction key goes down (`true`) or up (`false`).
    Shift(Side, bool),
    SoftDrop(bool),
    HardDrop,
    Turn(Rotation),
    Hold,
    /// A swipe nudges the piece by one column. A nudge does not repeat, and is never a finesse fault.
    Nudge(Side),
    NudgeDown,
    Undo,
    EndGame,
    SetHandling(Handling),
}

impl Default for Handling {
    fn default() -> Self {
        Self { das: 167, arr: 33, soft: 30 }
    }
}

impl Handling {
    pub const RANGE: RangeInclusive<u16> = 0..=1000;

    pub fn is_valid(self) -> bool {
        [self.das, self.arr, self.soft].iter().all(|ms| Self::RANGE.contains(ms))
    }
}

impl Side {
    pub fn dx(self) -> i8 {
        if self == Self::Left { -1 } else { 1 }
    }

    #[must_use]
    pub fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

/// The wait before a key repeats belongs to the key, so it carries over from one piece to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct HeldKeys {
    /// Each side that is held has the time of its next repeat here.
    repeats_at_us: [Option<u64>; 2],
    /// When both sides are held, the one that was pressed later acts.
    latest: Option<Side>,
    pub is_soft_dropping: bool,
}

impl HeldKeys {
    /// Presses or releases a side, and returns whether that changed anything.
    pub fn set(&mut self, side: Side, is_down: bool, first_repeat_us: u64) -> bool {
        let changes = self.repeats_at_us[side as usize].is_some() != is_down;
        if changes {
            self.repeats_at_us[side as usize] = is_down.then_some(first_repeat_us);
            self.latest = [side, side.other()].into_iter().find(|&it| self.repeats_at_us[it as usize].is_some());
        }
        changes
    }

    /// Returns the side that repeats next, and when.
    pub fn repeat(&self) -> Option<(Side, u64)> {
        self.latest.and_then(|side| Some((side, self.repeats_at_us[side as usize]?)))
    }

    pub fn repeat_at(&mut self, side: Side, at_us: u64) {
        self.repeats_at_us[side as usize] = Some(at_us);
    }
}
