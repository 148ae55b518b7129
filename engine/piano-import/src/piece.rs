//! A piece is music as a file or a recording has it. It holds every note of every track, and is not yet playable.

use tessera_piano::{Hand, Ms, Pitch, StaffPosition, Tick, Timeline};

use crate::warning::Warning;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tone {
    pub start: Tick,
    pub pitch: Pitch,
    /// The length is at least 1.
    pub length: Tick,
    /// This is the note's position on the staff, if the file gives one.
    pub staff_position: Option<StaffPosition>,
    /// The force says how hard the note is struck, out of 127.
    pub force: u8,
}

impl Tone {
    pub fn end(&self) -> Tick {
        self.start + self.length
    }
}

/// A track is one instrument, or one staff of an instrument. Drums have no pitch, and so get no track.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Track {
    /// The name may be empty.
    pub name: String,
    /// This is the General MIDI instrument, counted from 0.
    pub program: Option<u8>,
    /// The source may say which hand plays the track, as it does for a keyboard's staves and for a recording's melody
    /// and bass.
    pub hand: Option<Hand>,
    /// The tones are sorted, and there is at least one. They may overlap, even on the same pitch.
    pub tones: Vec<Tone>,
}

/// A piece stays within a score's limits on notes, ticks and time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub title: String,
    pub credit: String,
    /// This is the key signature that the file states. Flats count as negative.
    pub sharps: Option<i32>,
    pub timeline: Timeline,
    pub tracks: Vec<Track>,
    /// Tick 0 falls at this time in the recording, if the piece was made from one.
    pub origin_ms: Option<Ms>,
    /// The warnings say what could not be read or had to be guessed.
    pub warnings: Vec<Warning>,
}
