//! A warning says what was lost or guessed in a file that could still be read.

use serde::{Deserialize, Serialize};

/// Tracks and bars are counted from 1, in the order of the file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Warning {
    #[error("track {track} is cut short, so notes may be missing from its end")]
    CutShort { track: u32 },
    #[error("track {track} is damaged at byte {byte}, so notes after that may be wrong or missing")]
    Damaged { track: u32, byte: u32 },
    #[error("the file has only {found} of its {stated} tracks")]
    MissingTracks { found: u32, stated: u32 },
    #[error("messages that do not belong in a MIDI file were skipped: {count}")]
    StrayMessages { count: u32 },
    #[error("drum notes were left out: {count}")]
    Drums { count: u32 },
    #[error("notes that are never released were given an end: {count}")]
    Unreleased { count: u32 },
    #[error("pitch bends and tunings between the piano's keys were left out")]
    Microtones,
    #[error("notes without a usable pitch or length were left out: {count}, the first in bar {bar}")]
    BadNotes { count: u32, bar: u32 },
    #[error("a tempo or a time signature is out of range, and was replaced")]
    OddTiming,
    #[error("the jump in bar {bar} has no sign to go to, and was ignored")]
    LostJump { bar: u32 },
}
