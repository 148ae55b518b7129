//! Removes the false notes that show only in the music around them, which is more than the critic sees.

use super::notes::{Heard, TOGETHER_S, between, chords};

/// A note with this chance is never taken for an overtone.
const SURE: f32 = 0.95;
/// In semitones above a note.
const OVERTONES: [usize; 5] = [12, 19, 24, 28, 31];
/// One voice has about as many starts as notes.
const SOLO_SHARE: f32 = 0.9;
/// How far to each side of a note the music around it goes.
const AROUND_S: f32 = 2.0;
/// In semitones: how far above that music an overtone stands out.
const ALOFT: usize = 4;

pub fn remove(notes: &[Heard]) -> Vec<Heard> {
    let notes = without(notes, |note| is_smear(note, notes));
    let solo = without(&notes, |note| may_be_overtone(note, &notes));
    if chords(&solo).count() as f32 >= SOLO_SHARE * solo.len() as f32 {
        return solo;
    }
    // Among several voices a doubtful octave is often real, unless nothing else is that high.
    without(&notes, |note| {
        let around = between(&solo, note.start_s - AROUND_S, note.start_s + AROUND_S);
        around.iter().all(|other| other.pitch + ALOFT < note.pitch)
    })
}

fn without(notes: &[Heard], is_ghost: impl Fn(&Heard) -> bool) -> Vec<Heard> {
    notes.iter().filter(|note| !is_ghost(note)).copied().collect()
}

/// A pitch between two keys lights up both. Two neighbours are seldom truly struck together.
fn is_smear(note: &Heard, notes: &[Heard]) -> bool {
    let chord = between(notes, note.start_s - TOGETHER_S, note.start_s + TOGETHER_S);
    chord.iter().any(|other| other.pitch.abs_diff(note.pitch) == 1 && other.chance > note.chance)
}

fn may_be_overtone(note: &Heard, notes: &[Heard]) -> bool {
    let is_root =
        |root: &Heard| root.end_s > note.start_s && OVERTONES.contains(&note.pitch.saturating_sub(root.pitch));
    note.chance < SURE && between(notes, note.start_s - AROUND_S, note.start_s + TOGETHER_S).iter().any(is_root)
}
