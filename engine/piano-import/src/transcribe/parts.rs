//! Deals notes out to the melody, the bass and the harmony between them.

use super::notes::{Heard, between, chords};

/// A note that ends within this time of another's start has made way for it.
const OVERLAP_S: f32 = 0.07;
/// In semitones: how far a line may move from a note that still rings.
const WIDEST_LEAP: usize = 5;
/// How long before that note the other voices are looked at.
const RECENT_S: f32 = 0.1;
/// Middle C.
const HIGHEST_BASS: usize = 60;
/// The G below it.
const LOWEST_TUNE: usize = 55;
/// A lower note this many semitones under the top line on both sides of it is accompaniment, heard in a rest.
const PLUNGE: usize = 17;
/// How far to each side the top line is looked at for that.
const REST_S: f32 = 1.0;

#[derive(Default)]
pub struct Parts {
    pub melody: Vec<Heard>,
    pub bass: Vec<Heard>,
    pub harmony: Vec<Heard>,
}

/// The melody is the top line, and the bass is the bottom line of the rest. Each has one note at a time.
pub fn split(notes: &[Heard]) -> Parts {
    let (top, mut rest) = outer_line(notes, |note| note.pitch as isize);
    let (dips, melody): (Vec<Heard>, _) = top.iter().partition(|note| is_dip(note, &top));
    rest.extend(dips);
    rest.sort_by(|a, b| a.start_s.total_cmp(&b.start_s));
    let (low, mut harmony): (Vec<Heard>, Vec<Heard>) = rest.iter().partition(|note| note.pitch <= HIGHEST_BASS);
    let (bass, inner) = outer_line(&low, |note| -(note.pitch as isize));
    harmony.extend(inner);
    Parts { melody: one_at_a_time(melody), bass: one_at_a_time(bass), harmony }
}

/// The outermost note of each chord, unless the line's last note is held over it; and the other notes.
fn outer_line(notes: &[Heard], height: impl Fn(&Heard) -> isize) -> (Vec<Heard>, Vec<Heard>) {
    let (mut line, mut rest, mut held) = (Vec::<Heard>::new(), Vec::<Heard>::new(), Vec::<Heard>::new());
    for chord in chords(notes) {
        let Some(&outer) = chord.iter().max_by_key(|note| height(note)) else { continue };
        held.retain(|note| note.end_s > chord[0].start_s + OVERLAP_S);
        if let Some(last) = line.last().filter(|last| leads_to(last, &outer, &rest)) {
            held.retain(|note| note.pitch != last.pitch);
        }
        let is_covered = held.iter().any(|note| height(note) > height(&outer));
        for note in chord {
            if note.pitch == outer.pitch && !is_covered { &mut line } else { &mut rest }.push(*note);
        }
        held.extend(chord);
    }
    (line, rest)
}

/// Under a pedal or in a hall, a line's last note rings on. The next is known by being nearer to it than to any other.
fn leads_to(last: &Heard, next: &Heard, others: &[Heard]) -> bool {
    let leap = last.pitch.abs_diff(next.pitch);
    let mut recent = others.iter().rev().take_while(|other| other.start_s > last.start_s - RECENT_S);
    leap <= WIDEST_LEAP && recent.all(|other| other.pitch.abs_diff(next.pitch) > leap)
}

fn is_dip(note: &Heard, line: &[Heard]) -> bool {
    let is_high_between =
        |from_s: f32, to_s: f32| between(line, from_s, to_s).iter().any(|other| other.pitch >= note.pitch + PLUNGE);
    note.pitch < LOWEST_TUNE
        && is_high_between(note.start_s - REST_S, note.start_s)
        && is_high_between(note.start_s, note.start_s + REST_S)
}

fn one_at_a_time(mut line: Vec<Heard>) -> Vec<Heard> {
    for index in 1..line.len() {
        line[index - 1].end_s = line[index - 1].end_s.min(line[index].start_s);
    }
    line
}
