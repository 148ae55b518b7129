//! A plain accompaniment for a melody that has none: a root on the strong pulse, and its chord on the others.

use super::pitch::Pitch;
use super::score::{Hand, Note, Score};
use super::time::Tick;

/// The degrees on which chords are tried, the likeliest first: I, V, IV, vi, ii and iii.
const ROOTS: [i32; 6] = [0, 4, 3, 5, 1, 2];
/// Roots lie in the octave from this F, and the rest of a chord in the octave from this D.
const LOWEST: [i32; 2] = [41, 50];

/// The root of the triad that has most of a stretch of melody. Its first note counts double.
fn best_root(score: &Score, melody: &[Note], from: Tick, to: Tick) -> i32 {
    let fit = |&root: &i32| {
        let is_in_chord =
            |note: &&Note| [0, 2, 4].iter().any(|up| (score.key.number(root + up) - note.pitch.number()) % 12 == 0);
        let weight =
            |note: &Note| u64::from(note.end().min(to) - note.start.max(from)) * (1 + u64::from(note.start <= from));
        melody.iter().filter(is_in_chord).map(weight).sum::<u64>()
    };
    // A tune that ends on 6 is in the minor.
    let is_minor = score.notes.last().is_some_and(|last| score.key.degree(last.stair).rem_euclid(7) == 5);
    ROOTS.into_iter().rev().chain(is_minor.then_some(5)).max_by_key(fit).unwrap_or(0)
}

pub fn accompany(score: &Score) -> Vec<Note> {
    let (timeline, mut notes, mut from) = (&score.timeline, Vec::new(), 0);
    let (mut coming, mut melody) = (score.notes.iter().copied().peekable(), Vec::new());
    let pitch = |degree: i32, lowest: i32| Pitch::nearest(lowest + (score.key.number(degree) - lowest).rem_euclid(12));
    while from < score.length {
        let (meter, within) = (timeline.meter_at(from), timeline.within_bar(from));
        let stretch = if meter.bar() == 4 * meter.pulse() { meter.bar() / 2 } else { meter.bar() };
        let to = (from + stretch - within % stretch).min(score.length);
        melody.retain(|note: &Note| note.end() > from);
        melody.extend(std::iter::from_fn(|| coming.next_if(|note| note.start < to)));
        // A pickup is left alone.
        if !melody.is_empty() && within.is_multiple_of(stretch) {
            let root = best_root(score, &melody, from, to);
            notes.push(score.note(from, to - from, pitch(root, LOWEST[0]), Hand::Left));
            for at in timeline.pulses(from + 1).take_while(|&at| at < to) {
                notes.extend([2, 4].map(|up| score.note(at, meter.pulse(), pitch(root + up, LOWEST[1]), Hand::Left)));
            }
        }
        from = to;
    }
    notes
}
