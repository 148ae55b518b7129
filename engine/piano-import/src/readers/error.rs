//! Why a file is refused, and what was lost or guessed in one that is read.

use serde::{Deserialize, Serialize};

/// Tracks, bars and lines are counted from 1, in the order of the file.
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum ImportError {
    #[error("the file is neither MIDI nor MusicXML")]
    Unsupported,
    #[error("the file, or the score packed in it, is over the limit of 64 MiB")]
    TooLarge,
    #[error("the music is over the limit of 200,000 notes, 400,000 beats or 100 hours")]
    TooLong,
    #[error("the file is cut short")]
    CutShort,
    #[error("the MIDI file is damaged at byte {byte}")]
    BadMidi { byte: u32 },
    #[error("the zip archive is damaged, cut short or encrypted")]
    BadZip,
    #[error("the zip archive holds no MusicXML score")]
    NoScoreInZip,
    #[error("the XML is not text in a known encoding")]
    NotText,
    #[error("line {line}: the XML is not well formed")]
    BadXml { line: u32 },
    #[error("line {line}: the XML is nested more than 64 deep, or has too many elements")]
    TooComplex { line: u32 },
    #[error("the XML defines entities of its own, which are not expanded")]
    Entities,
    #[error("the XML is <{root}>, not a MusicXML score")]
    NotMusicXml { root: String },
    #[error("the file has no notes")]
    NoNotes,
    #[error("the file has only drums, and no pitched notes")]
    OnlyDrums,
}
