//! This module divides the notes into the melody, the bass and the harmony between them.

use super::notes::{HeardNote, between, chords};

/// A note that ends within this time after another's start does not count as held over it.
const OVERLAP_S: f32 = 0.07;
/// A line may move at most this many semitones from a note that still rings.
const WIDEST_LEAP: usize = 5;
/// The other voices are compared from this long before that ringing note.
const RECENT_S: f32 = 0.1;
/// The bass goes no higher than middle C.
const HIGHEST_BASS: usize = 60;
/// Only a note below this G, the one under middle C, can be taken out of the top line as accompaniment.
const LOWEST_TUNE: usize = 55;
/// A low note that is this many semitones under the top line on both sides is accompaniment that is heard during a
/// rest.
const ACCOMPANIMENT_DEPTH: usize = 17;
/// The top line is searched this far to each side of such a low note.
const REST_S: f32 = 1.0;

#[derive(Default)]
pub struct Parts {
    pub melody: Vec<HeardNote>,
    pub bass: Vec<HeardNote>,
    pub harmony: Vec<HeardNote>,
}

/// The melody is the top line, and the bass is the bottom line of the rest. Each has one note at a time.
pub fn split(notes: &[HeardNote]) -> Parts {
    let (top, mut rest) = outer_line(notes, |note| note.pitch as isize);
    let (accompaniment, melody): (Vec<HeardNote>, _) = top.iter().partition(|note| is_accompaniment(note, &top));
    rest.extend(accompaniment);
    rest.sort_by(|a, b| a.start_s.total_cmp(&b.start_s));
    let (low, mut harmony): (Vec<HeardNote>, Vec<HeardNote>) = rest.iter().partition(|note| note.pitch <= HIGHEST_BASS);
    let (bass, inner) = outer_line(&low, |note| -(note.pitch as isize));
    harmony.extend(inner);
    Parts { melody: one_at_a_time(melody), bass: one_at_a_time(bass), harmony }
}

/// Returns the line and the remaining notes. The line takes the outermost note of each chord, unless an earlier note
/// that lies further out is still held.
fn outer_line(notes: &[HeardNote], height: impl Fn(&HeardNote) -> isize) -> (Vec<HeardNote>, Vec<HeardNote>) {
    let mut line = Vec::<HeardNote>::new();
    let mut rest = Vec::<HeardNote>::new();
    let mut held = Vec::<HeardNote>::new();
    for chord in chords(notes) {
        let Some(&outer) = chord.iter().max_by_key(|note| height(note)) else { continue };
        held.retain(|note| note.end_s > chord[0].start_s + OVERLAP_S);
        if let Some(last) = line.last().filter(|last| leads_to(last, &outer, &rest)) {
            held.retain(|note| note.pitch != last.pitch);
        }
        let is_covered = held.iter().any(|note| height(note) > height(&outer));
        for note in chord {
            if note.pitch == outer.pitch && !is_covered {
                line.push(*note);
            } else {
                rest.push(*note);
            }
        }
        held.extend(chord);
    }
    (line, rest)
}

/// Under a pedal or in a hall, a line's last note keeps ringing. A note still continues the line if it is nearer to
/// that note than to any other recent one.
fn leads_to(last: &HeardNote, next: &HeardNote, others: &[HeardNote]) -> bool {
    let leap = last.pitch.abs_diff(next.pitch);
    let mut recent = others.iter().rev().take_while(|other| other.start_s > last.start_s - RECENT_S);
    leap <= WIDEST_LEAP && recent.all(|other| other.pitch.abs_diff(next.pitch) > leap)
}

fn is_accompaniment(note: &HeardNote, line: &[HeardNote]) -> bool {
    let is_high_between = |from_s: f32, to_s: f32| {
        between(line, from_s, to_s).iter().any(|other| other.pitch >= note.pitch + ACCOMPANIMENT_DEPTH)
    };
    note.pitch < LOWEST_TUNE
        && is_high_between(note.start_s - REST_S, note.start_s)
        && is_high_between(note.start_s, note.start_s + REST_S)
}

fn one_at_a_time(mut line: Vec<HeardNote>) -> Vec<HeardNote> {
    for index in 1..line.len() {
        line[index - 1].end_s = line[index - 1].end_s.min(line[index].start_s);
    }
    line
}
