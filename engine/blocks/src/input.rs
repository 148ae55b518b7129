//! What a player does, and how held keys repeat.

use std::ops::RangeInclusive;

use super::piece::Spin;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Left,
    Right,
}

/// In milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handling {
    /// How long a direction is held before it repeats.
    pub das: u16,
    /// The time between repeats; 0 goes straight to the wall.
    pub arr: u16,
    /// The time for a row of soft drop; 0 goes straight to the floor.
    pub soft: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// A direction key goes down, or up.
    Shift(Side, bool),
    SoftDrop(bool),
    HardDrop,
    Turn(Spin),
    Hold,
    /// One column or one row, from a swipe. It does not repeat, and is no finesse fault.
    Nudge(Side),
    NudgeDown,
    Undo,
    /// Ends the game where it is.
    Retire,
    Tune(Handling),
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

/// The keys that are down. Times are microseconds. A charge belongs to its key, so it outlasts pieces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Keys {
    /// For each side that is held, when it next repeats.
    due: [Option<u64>; 2],
    /// Of two that are held, the later one acts.
    latest: Option<Side>,
    pub is_soft_dropping: bool,
}

impl Keys {
    /// False if that changes nothing.
    pub fn set(&mut self, side: Side, is_down: bool, charged_at: u64) -> bool {
        let changes = self.due[side as usize].is_some() != is_down;
        if changes {
            self.due[side as usize] = is_down.then_some(charged_at);
            self.latest = [side, side.other()].into_iter().find(|&it| self.due[it as usize].is_some());
        }
        changes
    }

    /// The side that repeats, and when.
    pub fn repeat(&self) -> Option<(Side, u64)> {
        self.latest.and_then(|side| Some((side, self.due[side as usize]?)))
    }

    pub fn repeat_at(&mut self, side: Side, due: u64) {
        self.due[side as usize] = Some(due);
    }
}
