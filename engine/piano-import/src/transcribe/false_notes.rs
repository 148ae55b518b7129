//! This module removes false notes that can be told only from the music around them, which is more than the classifier
//! sees.

use super::notes::{HeardNote, TOGETHER_S, between, chords};

/// A note with at least this probability is never taken for an overtone.
const CERTAIN_PROBABILITY: f32 = 0.95;
/// Overtones lie this many semitones above their note.
const OVERTONES: [usize; 5] = [12, 19, 24, 28, 31];
/// Music is a solo if it has at least this many chords for each note.
const SOLO_SHARE: f32 = 0.9;
/// A note is compared with the music within this time on each side.
const AROUND_S: f32 = 2.0;
/// A doubtful note is an overtone if it is more than this many semitones above all of that music.
const OVERTONE_CLEARANCE: usize = 4;

pub fn remove(notes: &[HeardNote]) -> Vec<HeardNote> {
    let notes = without(notes, |note| is_weaker_neighbour(note, notes));
    let solo = without(&notes, |note| may_be_overtone(note, &notes));
    if chords(&solo).count() as f32 >= SOLO_SHARE * solo.len() as f32 {
        return solo;
    }
    // Among several voices a doubtful octave is often real, unless nothing else is that high.
    without(&notes, |note| {
        let around = between(&solo, note.start_s - AROUND_S, note.start_s + AROUND_S);
        around.iter().all(|other| other.pitch + OVERTONE_CLEARANCE < note.pitch)
    })
}

fn without(notes: &[HeardNote], is_false: impl Fn(&HeardNote) -> bool) -> Vec<HeardNote> {
    notes.iter().filter(|note| !is_false(note)).copied().collect()
}

/// A pitch between two keys activates both. Neighbouring keys are seldom really struck together, so the less likely one
/// is false.
fn is_weaker_neighbour(note: &HeardNote, notes: &[HeardNote]) -> bool {
    let chord = between(notes, note.start_s - TOGETHER_S, note.start_s + TOGETHER_S);
    chord.iter().any(|other| other.pitch.abs_diff(note.pitch) == 1 && other.probability > note.probability)
}

fn may_be_overtone(note: &HeardNote, notes: &[HeardNote]) -> bool {
    let is_root =
        |root: &HeardNote| root.end_s > note.start_s && OVERTONES.contains(&note.pitch.saturating_sub(root.pitch));
    note.probability < CERTAIN_PROBABILITY
        && between(notes, note.start_s - AROUND_S, note.start_s + TOGETHER_S).iter().any(is_root)
}
