//! These tests run the MIDI and MusicXML readers on files that they make themselves, and cut sound files into slices.
#![allow(clippy::unwrap_used)]

mod export;
mod fuzz;
mod jumps;
mod limits;
mod midi;
mod musicxml;
mod public_set;
mod repeats;
mod samples;
mod slices;
mod sounding;

use tessera_piano::Ms;
use tessera_piano_import::readers::{self, ImportError};
use tessera_piano_import::{Piece, Tone};

const SCALE: [i32; 8] = [60, 62, 64, 65, 67, 69, 71, 72];

fn read(bytes: impl AsRef<[u8]>) -> Result<Piece, ImportError> {
    readers::read(bytes.as_ref())
}

/// Returns the start, pitch and length of every note, in order.
fn notes(piece: &Piece) -> Vec<(Ms, i32, Ms)> {
    let ms = |at| piece.timeline.ms(at, 100);
    let timed = |tone: &Tone| (ms(tone.start), tone.pitch.number(), ms(tone.end()) - ms(tone.start));
    let mut notes: Vec<_> = piece.tracks.iter().flat_map(|track| &track.tones).map(timed).collect();
    notes.sort_unstable();
    notes
}

fn pitches(piece: &Piece) -> Vec<i32> {
    notes(piece).iter().map(|note| note.1).collect()
}
