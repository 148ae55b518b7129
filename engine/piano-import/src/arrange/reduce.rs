//! Thins what a hand is given to what it is asked to play.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use tessera_piano::{BEAT, Hand, Ms, STEP, Tick, Timeline};

use super::choice::Depth;
use super::grid;
use super::tones::{Chord, LONGEST};
use crate::piece::Tone;

/// The widest chord, in semitones.
const REACH: u32 = 12;
/// The strength of a beat, in the terms of [`grid::strength`].
const ON_BEAT: u8 = 3;

struct Limits {
    /// The least time from one stroke to the next.
    gap_ms: Ms,
    /// The same for a lone short note after a long one, which a dotted rhythm needs.
    snap_ms: Ms,
    notes: usize,
    /// The least time on both sides of a chord.
    chord_ms: Ms,
}

fn limits(depth: Depth, hand: Hand) -> Limits {
    let (gap_ms, snap_ms, notes, chord_ms) = match (depth, hand) {
        (Depth::Easy, Hand::Right) => (280, 200, 1, 0),
        (Depth::Easy, Hand::Left) => (1400, 1400, 1, 0),
        (Depth::Normal, Hand::Right) => (140, 100, 2, 400),
        (Depth::Normal, Hand::Left) => (380, 380, 2, 900),
        (Depth::Full, _) => (50, 50, 4, 0),
    };
    Limits { gap_ms, snap_ms, notes, chord_ms }
}

/// Tones that are in order, as chords that last as long as their leading notes.
fn chords(tones: &[Tone], hand: Hand) -> Vec<Chord> {
    let chord = |together: &[Tone]| {
        let mut tones = together.to_vec();
        let outward = if hand == Hand::Right { -1 } else { 1 };
        tones.sort_by_key(|tone| (outward * tone.pitch.number(), Reverse(tone.length)));
        tones.dedup_by_key(|tone| tone.pitch);
        Chord { start: tones[0].start, end: tones[0].end(), tones }
    };
    tones.chunk_by(|a, b| a.start == b.start).map(chord).collect()
}

/// Drops the inner voices that move while the top line, or the bass, holds a note.
fn outer_line(chords: &mut Vec<Chord>, hand: Hand) {
    chords.dedup_by(|chord, held| {
        let inward = (held.lead() - chord.lead()) * if hand == Hand::Right { 1 } else { -1 };
        // Legato playing overlaps a little, and a note that is held for bars is a drone.
        let is_covered = held.end > chord.start + (chord.end - chord.start).min(BEAT) * 2 / 3;
        inward > 0 && is_covered && chord.start - held.start < 4 * BEAT
    });
}

/// Keeps the chords on the strongest beats that leave time between them. Each lasts through those that go after it.
fn space_out(chords: Vec<Chord>, limits: &Limits, timeline: &Timeline) -> Vec<Chord> {
    let times: Vec<Ms> = chords.iter().map(|chord| timeline.ms(chord.start, 100)).collect();
    let weight = |&index: &usize| {
        let Chord { start, end, .. } = chords[index];
        let length = chords.get(index + 1).map_or(end, |next| next.start.min(end)) - start;
        // A syncopation matters more than a short note on the beat.
        let (strength, is_long) = (grid::strength(start, timeline), length >= BEAT * 7 / 8);
        Reverse(if is_long && strength < ON_BEAT { 2 * ON_BEAT + 1 } else { 2 * strength })
    };
    let mut order: Vec<usize> = (0..chords.len()).collect();
    order.sort_by_cached_key(weight);
    let mut kept = BTreeSet::new();
    for index in order {
        let before = kept.range(..index).next_back().map_or(Ms::MAX, |&it: &usize| times[index] - times[it]);
        let after = kept.range(index..).next().map_or(Ms::MAX, |&it| times[it] - times[index]);
        let is_snap = index > 0 && times[index] - times[index - 1] >= 2 * limits.gap_ms;
        if before >= limits.gap_ms && after >= if is_snap { limits.snap_ms } else { limits.gap_ms } {
            kept.insert(index);
        }
    }
    let mut spaced: Vec<Chord> = Vec::with_capacity(kept.len());
    for (index, chord) in chords.into_iter().enumerate() {
        if kept.contains(&index) {
            spaced.push(chord);
        } else if let Some(last) = spaced.last_mut().filter(|last| chord.start <= last.end + BEAT / 4) {
            last.end = last.end.max(chord.end).min(last.start + LONGEST);
        }
    }
    spaced
}

/// Keeps the leading note, and of the others within reach those that add most to it.
fn voice(chord: &mut Chord, most: usize, hand: Hand) {
    let lead = chord.lead();
    let apart = |tone: &Tone| tone.pitch.number().abs_diff(lead);
    chord.tones.retain(|tone| apart(tone) <= REACH);
    // Thirds and sixths sweeten a melody, and fifths and octaves keep a bass clear.
    let best: &[u32] = if hand == Hand::Right { &[0, 3, 4, 8, 9, 5, 7] } else { &[0, 7, 12, 9, 8, 4, 3] };
    chord.tones.sort_by_key(|tone| best.iter().position(|&it| it == apart(tone)).unwrap_or(best.len()));
    chord.tones.truncate(most);
    chord.tones.sort_by_key(apart);
}

/// A hand's part from its quantised tones. No chord outlasts the start of the next, so each is written once.
pub fn reduce(tones: &[Tone], hand: Hand, depth: Depth, timeline: &Timeline) -> Vec<Chord> {
    let (limits, mut chords) = (limits(depth, hand), chords(tones, hand));
    if depth != Depth::Full {
        outer_line(&mut chords, hand);
    }
    let mut chords = space_out(chords, &limits, timeline);
    let shortest_rest = [BEAT, STEP, 0][depth as usize];
    let starts: Vec<Tick> = chords.iter().map(|chord| chord.start).collect();
    for (index, chord) in chords.iter_mut().enumerate() {
        let (before, next) = (index.checked_sub(1).map(|it| starts[it]), starts.get(index + 1).copied());
        let is_far = |other: Tick| (timeline.ms(other, 100) - timeline.ms(chord.start, 100)).abs() >= limits.chord_ms;
        let has_time = before.into_iter().chain(next).all(is_far);
        voice(chord, if has_time { limits.notes } else { 1 }, hand);
        let end = grid::end(chord.start, chord.end, next, timeline);
        chord.end = next.filter(|next| next - end < shortest_rest).unwrap_or(end);
    }
    chords
}
