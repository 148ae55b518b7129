//! These errors say why a file is refused.

use serde::{Deserialize, Serialize};

/// Lines are counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum ImportError {
    #[error("the file is neither MIDI nor MusicXML")]
    Unsupported,
    #[error("the file, or the score packed in it, is over the limit of 64 MiB")]
    TooLarge,
    #[error("the music is over the limit of 200,000 notes, 400,000 beats or 100 hours")]
    TooLong,
    #[error("the file is over the limit of 1,000 parts in MusicXML, or 65,536 tracks in MIDI")]
    TooManyParts,
    #[error("the score is over the limit of 1,000 jumps and signs for them")]
    TooManyJumps,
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
    #[error("the file has only cue notes and other notes that it marks as silent")]
    OnlySilentNotes,
}
