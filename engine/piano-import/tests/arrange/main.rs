//! These tests give an example of each thing that the arranger does, and check what must hold for any piece.
#![allow(clippy::unwrap_used)]

mod choosing;
mod depths;
mod keyboards;
mod levels;
mod properties;
mod timing;

use tessera_piano::notation::{read, write};
use tessera_piano::{Hand, Note, Pitch, Score, Tick, Timeline, campaign};
use tessera_piano_import::arrange::{Arrangement, Choice, Depth, Keyboard, arrange, suggest};
use tessera_piano_import::{Piece, Tone, Track};

fn tone(start: Tick, length: Tick, number: i32) -> Tone {
    Tone { start, pitch: Pitch::nearest(number), length, staff_position: None, force: 80 }
}

fn track(mut tones: Vec<Tone>) -> Track {
    tones.sort();
    Track { tones, ..Track::default() }
}

fn piece(timeline: Timeline, tracks: Vec<Track>) -> Piece {
    Piece {
        title: String::new(),
        credit: String::new(),
        sharps: None,
        timeline,
        tracks,
        origin_ms: None,
        warnings: Vec::new(),
    }
}

/// Turns a score into the piece that a MIDI file would give. Each hand has a track, but nothing says which hand it is.
fn as_piece(score: &Score) -> Piece {
    let tones = |hand| notes(score, hand).map(|note| tone(note.start, note.length, note.pitch.number())).collect();
    let tracks = Hand::BOTH.into_iter().map(tones).map(track).filter(|track| !track.tones.is_empty());
    piece(score.timeline.clone(), tracks.collect())
}

/// Reads music in C and in 4/4, with a quarter note of 500 ms.
fn typed(music: &str) -> Piece {
    as_piece(&read(&format!("1=C\n{music}")).unwrap())
}

fn song(id: &str) -> Score {
    read(campaign::find(id).unwrap().text).unwrap()
}

fn merged(piece: Piece) -> Piece {
    Piece { tracks: vec![track(piece.tracks.iter().flat_map(|track| track.tones.clone()).collect())], ..piece }
}

fn notes(score: &Score, hand: Hand) -> impl Iterator<Item = &Note> {
    score.notes.iter().filter(move |note| note.hand == hand)
}

/// Arranges the suggested tracks in the key of C.
fn arranged(piece: &Piece, depth: Depth, keyboard: Keyboard) -> Arrangement {
    arrange(piece, &Choice { depth, sharps: 0, ..suggest(piece, keyboard) }).unwrap()
}

fn in_full(piece: &Piece) -> Arrangement {
    arranged(piece, Depth::Full, Keyboard::Keys88)
}

/// Writes a score's music on one line, counted from middle C and without its obstacles and boss.
fn music(score: &Score) -> String {
    let bare = Score { key: Score::default().key, hazards: Vec::new(), bosses: Vec::new(), ..score.clone() };
    write(&bare).split_once("\n\n").unwrap().1.split_whitespace().collect::<Vec<_>>().join(" ")
}
