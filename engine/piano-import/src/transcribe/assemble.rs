//! This module turns the frames of a whole recording into a piece.

use tessera_piano::{Hand, MAX_NOTES, Ms, Pitch};

use super::frames::Frame;
use super::notes::{self, HeardNote};
use super::{NoMusic, false_notes, noise, parts, rhythm};
use crate::piece::{Piece, Tone, Track};

const LOUDEST_FORCE: f32 = 110.0;
const SOFTEST_FORCE: f32 = 30.0;

pub fn piece(frames: &[Frame]) -> Result<Piece, NoMusic> {
    if frames.iter().all(|frame| frame.loudest() == 0) {
        return Err(NoMusic::Silence);
    }
    let notes = false_notes::remove(&notes::find(frames));
    if !noise::is_music(&notes, frames) || notes.len() > MAX_NOTES {
        return Err(NoMusic::Noise);
    }
    let (timeline, origin_ms) = rhythm::track(&notes, frames);
    let loudest_db = notes::loudest_db(&notes);
    let tone = |note: &HeardNote| {
        let [start, end] =
            [note.start_s, note.end_s].map(|at_s| timeline.tick((at_s * 1e3).round() as Ms - origin_ms, 100));
        // In General MIDI's curve, the amplitude grows with the square of the force.
        let force = (LOUDEST_FORCE * 10f32.powf((note.level_db - loudest_db) / 40.0)).max(SOFTEST_FORCE) as u8;
        Tone {
            start,
            pitch: Pitch::nearest(note.pitch as i32),
            length: (end - start).max(1),
            staff_position: None,
            force,
        }
    };
    let track = |(name, hand, notes): (&str, Option<Hand>, Vec<HeardNote>)| {
        let mut tones: Vec<Tone> = notes.iter().map(tone).collect();
        tones.sort();
        (!tones.is_empty()).then(|| Track { name: name.into(), program: None, hand, tones })
    };
    let parts::Parts { melody, bass, harmony } = parts::split(&notes);
    let parts = [("Melody", Some(Hand::Right), melody), ("Bass", Some(Hand::Left), bass), ("Harmony", None, harmony)];
    Ok(Piece {
        title: String::new(),
        credit: String::new(),
        sharps: None,
        tracks: parts.into_iter().filter_map(track).collect(),
        timeline,
        origin_ms: Some(origin_ms),
        warnings: Vec::new(),
    })
}
