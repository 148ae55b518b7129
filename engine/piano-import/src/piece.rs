//! Music as a file or a recording has it: every note of every track, before it is made playable.

use tessera_piano::{Hand, Ms, Pitch, StaffPosition, Tick, Timeline};

use crate::readers::Warning;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tone {
    pub start: Tick,
    pub pitch: Pitch,
    /// At least 1.
    pub length: Tick,
    /// Where it is written, if the file says.
    pub stair: Option<StaffPosition>,
    /// How hard it is struck, out of 127.
    pub force: u8,
}

impl Tone {
    pub fn end(&self) -> Tick {
        self.start + self.length
    }
}

/// One instrument, or one staff of it. Drums are not pitched, and have no track.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Track {
    /// May be empty.
    pub name: String,
    /// The General MIDI instrument, from 0.
    pub program: Option<u8>,
    /// The hand that it is for, if the source says: a staff of a keyboard, or a recording's melody or bass.
    pub hand: Option<Hand>,
    /// In order, and at least one. They may overlap, also on one pitch.
    pub tones: Vec<Tone>,
}

/// It has no more notes, ticks and time than a score may have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub title: String,
    pub credit: String,
    /// The key signature that the file states. Flats count as negative.
    pub sharps: Option<i32>,
    pub timeline: Timeline,
    pub tracks: Vec<Track>,
    /// For a recording, the time in it of tick 0.
    pub origin_ms: Option<Ms>,
    /// What could not be read, or had to be guessed.
    pub warnings: Vec<Warning>,
}
