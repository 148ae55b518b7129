//! Piano Runner's MIDI and MusicXML readers, on files that are made here.
#![allow(clippy::unwrap_used)]

#[cfg(feature = "cli")]
mod command;
mod export;
mod fuzz;
mod limits;
mod midi;
mod musicxml;
mod public_set;
mod repeats;
mod samples;

use tessera_engine::piano::import::{self, ImportError};
use tessera_engine::piano::{Ms, Piece, Tone};

const SCALE: [i32; 8] = [60, 62, 64, 65, 67, 69, 71, 72];

/// It knows one word of GBK, and Latin-1.
fn legacy(label: &str, bytes: &[u8]) -> Option<String> {
    match label.to_lowercase().as_str() {
        "gbk" => (bytes == b"\xd7\xf3\xca\xd6").then(|| "左手".into()),
        "windows-1252" | "iso-8859-1" => Some(bytes.iter().copied().map(char::from).collect()),
        _ => None,
    }
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Piece, ImportError> {
    import::read(bytes.as_ref(), legacy)
}

/// The start, pitch and length of every note, in order.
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
