//! This module chooses the staff position of each note, and so whether it is written as a sharp or as a flat.

use tessera_piano::{Hand, Key, Note, Pitch, StaffPosition, Tick};

use super::tones::Chord;
use crate::piece::Tone;

/// Returns the file's own spelling, unless it would need more than the two accidentals that numbered notation allows.
fn written(tone: &Tone, key: Key) -> Option<StaffPosition> {
    let staff_position = tone.staff_position.filter(|staff_position| (-14..=77).contains(&staff_position.0))?;
    ((tone.pitch.number() - key.number(key.degree(staff_position))).abs() <= 2).then_some(staff_position)
}

/// A note outside the key that moves on by a semitone is written on the degree next to its goal, as in `#2 3`.
fn leading(pitch: Pitch, next: Pitch, key: Key) -> Option<StaffPosition> {
    let is_in_key = |pitch: Pitch| key.number(key.degree(key.spell(pitch))) == pitch.number();
    let step = next.number() - pitch.number();
    let goal = key.spell(next);
    // A #4 that falls to 4 is still written as #4, and not as b5.
    let is_usual = step == 1 || key.degree(goal).rem_euclid(7) != 3;
    (step.abs() == 1 && is_usual && !is_in_key(pitch)).then_some(StaffPosition(goal.0 - step))
}

/// Turns a hand's chords into the notes of a score that starts at the tick `from`.
pub fn spell(chords: &[Chord], hand: Hand, key: Key, from: Tick) -> Vec<Note> {
    let mut notes = Vec::new();
    for (index, chord) in chords.iter().enumerate() {
        for (voice, tone) in chord.tones.iter().enumerate() {
            let next = chords.get(index + 1).and_then(|next| next.tones.get(voice));
            let staff_position = written(tone, key).or_else(|| leading(tone.pitch, next?.pitch, key));
            let pitch = tone.pitch;
            let staff_position = staff_position.unwrap_or_else(|| key.spell(tone.pitch));
            notes.push(Note {
                start: chord.start - from,
                hand,
                pitch,
                staff_position,
                length: chord.end - chord.start,
            });
        }
    }
    notes
}
