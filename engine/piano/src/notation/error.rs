//! These errors say why a text is not a score, and where it goes wrong.

use tessera_core::text::{excerpt, line_and_column};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("the file is larger than the limit of 64 MiB")]
    TooLarge,
    #[error("the file is not text")]
    NotText,
    #[error("the score has no notes")]
    NoNotes,
    #[error("a score starts with the seconds for eight characters, such as 2, or has a key, such as 1=C")]
    NoHeader,
    #[error("this looks like notes, which go after the key; if it is a title, write \"title:\" before it")]
    MusicBeforeKey,
    #[error("the header has another key, time signature or tempo already")]
    SecondSetting,
    #[error("eight characters take from 0.1 to 60 seconds")]
    Seconds,
    #[error("a key is a letter from A to G, as in 1=C, 1=F# or 1=Bb3; a minor tune has the key of its relative major")]
    Key,
    #[error("a time signature is like 3/4 or 6/8")]
    Meter,
    #[error("a tempo is from 4 to 2400 quarter notes a minute")]
    Tempo,
    #[error("hands are right, left or both")]
    Hands,
    #[error("\"{}\" is not a digit", excerpt(&.0.to_string()))]
    NotDigit(char),
    #[error("\"{}\" does not belong here; notes are 1 to 7 or A to G, and 0 is a rest", excerpt(&.0.to_string()))]
    Unexpected(char),
    #[error("numbers and letters cannot be mixed as notes here")]
    MixedNames,
    #[error("these look like chord names; write % before them, or R: or L: if they are notes")]
    ChordNames,
    #[error("a repeat cannot hold another repeat; write the inner one out")]
    NestedRepeat,
    #[error("\"{0}\" is not closed")]
    Unclosed(char),
    #[error("{{{}}} is not a known mark", excerpt(.0))]
    Mark(String),
    #[error("\"{0}\" needs a note before it")]
    NothingBefore(char),
    #[error("the tie does not lead to the same note")]
    Tie,
    #[error("the note is too high or too low")]
    Range,
    #[error("the length cannot be divided so finely")]
    Length,
    #[error("bar {bar} has {found} beats, and should have {wanted}")]
    Bar { bar: u32, found: String, wanted: u32 },
    #[error("a time signature can change only at a bar line")]
    MeterInBar,
    #[error("the score is past the limit of 200,000 notes or bars, 400,000 beats or 100 hours")]
    TooLong,
}

/// Lines and columns count characters, from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct ScoreError {
    pub line: usize,
    pub column: usize,
    /// The offset counts bytes of the text.
    pub offset: usize,
    pub cause: Cause,
}

/// The readers fail with a byte offset and a cause. The line and column are worked out once, at the end.
pub(super) type CauseAt = (usize, Cause);

impl ScoreError {
    pub(super) fn new(text: &str, (offset, cause): CauseAt) -> Self {
        let before = text.get(..offset).unwrap_or(text);
        let (line, column) = line_and_column(before);
        Self { line, column, offset, cause }
    }
}
