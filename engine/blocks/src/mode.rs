//! The ways to play: Classic has rules of its own, and the others share the modern ones.

use serde::{Deserialize, Serialize};

pub const DAILY_PIECES: u32 = 120;

/// At each level, a piece falls one row in (0.8 - 0.007 (level - 1))^(level - 1) seconds.
const GRAVITY_US: [u32; 15] = [
    1_000_000, 793_000, 617_796, 472_729, 355_197, 262_004, 189_677, 134_735, 93_882, 64_152, 42_976, 28_218, 18_153,
    11_439, 7_059,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Classic,
    Marathon,
    Sprint,
    Ultra,
    Zen,
    /// The seed of a Daily game is its day, counted from 1970-01-01 UTC.
    Daily,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Endless,
    Lines(u32),
    Pieces(u32),
    TimeMs(u32),
}

impl Mode {
    pub const ALL: [Self; 6] = [Self::Classic, Self::Marathon, Self::Sprint, Self::Ultra, Self::Zen, Self::Daily];

    pub fn id(self) -> &'static str {
        ["classic", "marathon", "sprint", "ultra", "zen", "daily"][self as usize]
    }

    pub fn is_modern(self) -> bool {
        self != Self::Classic
    }

    pub fn goal(self) -> Goal {
        match self {
            Self::Classic | Self::Zen => Goal::Endless,
            Self::Marathon => Goal::Lines(150),
            Self::Sprint => Goal::Lines(40),
            Self::Ultra => Goal::TimeMs(120_000),
            Self::Daily => Goal::Pieces(DAILY_PIECES),
        }
    }

    /// Returns the height of the well. Modern pieces enter above it, and Classic ones inside it.
    pub fn rows(self) -> i8 {
        if self.is_modern() { 20 } else { 22 }
    }

    /// Levels are counted from 1. Classic gets faster at half the rate of the other modes.
    pub fn level(self, lines: u32) -> u32 {
        let lines_per_level = match self {
            Self::Sprint | Self::Ultra | Self::Zen => return 1,
            Self::Classic => 20,
            Self::Marathon | Self::Daily => 10,
        };
        (1 + lines / lines_per_level).min(GRAVITY_US.len() as u32)
    }

    pub fn gravity_us(self, lines: u32) -> u32 {
        GRAVITY_US[self.level(lines) as usize - 1]
    }
}
