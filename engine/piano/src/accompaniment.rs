//! This module adds a plain accompaniment to a melody that has none. It plays a root on each strong pulse, and the rest
//! of the root's chord on the other pulses.

use super::pitch::Pitch;
use super::score::{Hand, Note, Score};
use super::time::Tick;

/// Chords are tried on these degrees, with the likeliest first: I, V, IV, vi, ii and iii.
const ROOTS: [i32; 6] = [0, 4, 3, 5, 1, 2];
/// Roots lie in the octave above this F, and the rest of a chord lies in the octave above this D.
const LOWEST_ROOT_AND_CHORD: [i32; 2] = [41, 50];

/// Returns the root of the triad that covers most of a stretch of melody. The stretch's first note counts double.
fn best_root(score: &Score, melody: &[Note], from: Tick, to: Tick) -> i32 {
    let fit = |&root: &i32| {
        let is_in_chord =
            |note: &&Note| [0, 2, 4].iter().any(|up| (score.key.number(root + up) - note.pitch.number()) % 12 == 0);
        let weight =
            |note: &Note| u64::from(note.end().min(to) - note.start.max(from)) * (1 + u64::from(note.start <= from));
        melody.iter().filter(is_in_chord).map(weight).sum::<u64>()
    };
    // A tune that ends on note 6 is in a minor key.
    let is_minor = score.notes.last().is_some_and(|last| score.key.degree(last.staff_position).rem_euclid(7) == 5);
    ROOTS.into_iter().rev().chain(is_minor.then_some(5)).max_by_key(fit).unwrap_or(0)
}

pub fn accompany(score: &Score) -> Vec<Note> {
    let timeline = &score.timeline;
    let mut notes = Vec::new();
    let mut from = 0;
    let mut upcoming = score.notes.iter().copied().peekable();
    let mut melody = Vec::new();
    let pitch = |degree: i32, lowest: i32| Pitch::nearest(lowest + (score.key.number(degree) - lowest).rem_euclid(12));
    while from < score.length {
        let meter = timeline.meter_at(from);
        let within = timeline.within_bar(from);
        let stretch = if meter.bar() == 4 * meter.pulse() { meter.bar() / 2 } else { meter.bar() };
        let to = (from + stretch - within % stretch).min(score.length);
        melody.retain(|note: &Note| note.end() > from);
        melody.extend(std::iter::from_fn(|| upcoming.next_if(|note| note.start < to)));
        // A pickup gets no accompaniment.
        if !melody.is_empty() && within.is_multiple_of(stretch) {
            let root = best_root(score, &melody, from, to);
            notes.push(score.note(from, to - from, pitch(root, LOWEST_ROOT_AND_CHORD[0]), Hand::Left));
            for at in timeline.pulses(from + 1).take_while(|&at| at < to) {
                notes.extend(
                    [2, 4].map(|up| {
                        score.note(at, meter.pulse(), pitch(root + up, LOWEST_ROOT_AND_CHORD[1]), Hand::Left)
                    }),
                );
            }
        }
        from = to;
    }
    notes
}
