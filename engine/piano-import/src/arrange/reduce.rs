//! This module thins a hand's notes down to what the chosen depth asks the player to play.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use tessera_piano::{BEAT, Hand, Ms, STEP, Tick, Timeline};

use super::choice::Depth;
use super::quantise;
use super::tones::{Chord, LONGEST_TONE};
use crate::piece::Tone;

/// No chord spans more semitones than this.
const WIDEST_CHORD: u32 = 12;
/// [`quantise::strength`] gives a beat this strength.
const ON_BEAT: u8 = 3;

struct Limits {
    /// Strokes are at least this far apart.
    gap_ms: Ms,
    /// A single short note after a long one may be this close to the next stroke, so that dotted rhythms survive.
    dotted_gap_ms: Ms,
    /// A chord has at most this many notes.
    notes: usize,
    /// A chord needs this much time on both sides, or only its leading note is kept.
    chord_ms: Ms,
}

fn limits(depth: Depth, hand: Hand) -> Limits {
    let (gap_ms, dotted_gap_ms, notes, chord_ms) = match (depth, hand) {
        (Depth::Easy, Hand::Right) => (280, 200, 1, 0),
        (Depth::Easy, Hand::Left) => (1400, 1400, 1, 0),
        (Depth::Normal, Hand::Right) => (140, 100, 2, 400),
        (Depth::Normal, Hand::Left) => (380, 380, 2, 900),
        (Depth::Full, _) => (50, 50, 4, 0),
    };
    Limits { gap_ms, dotted_gap_ms, notes, chord_ms }
}

/// Groups sorted tones into chords. Each chord lasts as long as its leading note.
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

/// Keeps the chords on the strongest beats that leave enough time between them. Each is lengthened to cover the dropped
/// chords after it.
fn space_out(chords: Vec<Chord>, limits: &Limits, timeline: &Timeline) -> Vec<Chord> {
    let times: Vec<Ms> = chords.iter().map(|chord| timeline.ms(chord.start, 100)).collect();
    let weight = |&index: &usize| {
        let Chord { start, end, .. } = chords[index];
        let length = chords.get(index + 1).map_or(end, |next| next.start.min(end)) - start;
        // A syncopation matters more than a short note on the beat.
        let strength = quantise::strength(start, timeline);
        let is_long = length >= BEAT * 7 / 8;
        Reverse(if is_long && strength < ON_BEAT { 2 * ON_BEAT + 1 } else { 2 * strength })
    };
    let mut order: Vec<usize> = (0..chords.len()).collect();
    order.sort_by_cached_key(weight);
    let mut kept = BTreeSet::new();
    for index in order {
        let before = kept.range(..index).next_back().map_or(Ms::MAX, |&it: &usize| times[index] - times[it]);
        let after = kept.range(index..).next().map_or(Ms::MAX, |&it| times[it] - times[index]);
        let follows_long_note = index > 0 && times[index] - times[index - 1] >= 2 * limits.gap_ms;
        if before >= limits.gap_ms && after >= if follows_long_note { limits.dotted_gap_ms } else { limits.gap_ms } {
            kept.insert(index);
        }
    }
    let mut spaced: Vec<Chord> = Vec::with_capacity(kept.len());
    for (index, chord) in chords.into_iter().enumerate() {
        if kept.contains(&index) {
            spaced.push(chord);
        } else if let Some(last) = spaced.last_mut().filter(|last| chord.start <= last.end + BEAT / 4) {
            last.end = last.end.max(chord.end).min(last.start + LONGEST_TONE);
        }
    }
    spaced
}

/// Keeps the leading note, and those other notes within reach that suit it best.
fn thin_chord(chord: &mut Chord, most: usize, hand: Hand) {
    let lead = chord.lead();
    let apart = |tone: &Tone| tone.pitch.number().abs_diff(lead);
    chord.tones.retain(|tone| apart(tone) <= WIDEST_CHORD);
    // Thirds and sixths sweeten a melody, and fifths and octaves keep a bass clear.
    let best: &[u32] = if hand == Hand::Right { &[0, 3, 4, 8, 9, 5, 7] } else { &[0, 7, 12, 9, 8, 4, 3] };
    chord.tones.sort_by_key(|tone| best.iter().position(|&it| it == apart(tone)).unwrap_or(best.len()));
    chord.tones.truncate(most);
    chord.tones.sort_by_key(apart);
}

/// Makes a hand's chords from its quantised tones. No chord lasts past the start of the next, so none needs a tie
/// inside it.
pub fn reduce(tones: &[Tone], hand: Hand, depth: Depth, timeline: &Timeline) -> Vec<Chord> {
    let limits = limits(depth, hand);
    let mut chords = chords(tones, hand);
    if depth != Depth::Full {
        outer_line(&mut chords, hand);
    }
    let mut chords = space_out(chords, &limits, timeline);
    let shortest_rest = [BEAT, STEP, 0][depth as usize];
    let starts: Vec<Tick> = chords.iter().map(|chord| chord.start).collect();
    for (index, chord) in chords.iter_mut().enumerate() {
        let before = index.checked_sub(1).map(|it| starts[it]);
        let next = starts.get(index + 1).copied();
        let is_far = |other: Tick| (timeline.ms(other, 100) - timeline.ms(chord.start, 100)).abs() >= limits.chord_ms;
        let has_time = before.into_iter().chain(next).all(is_far);
        thin_chord(chord, if has_time { limits.notes } else { 1 }, hand);
        let end = quantise::end(chord.start, chord.end, next, timeline);
        chord.end = next.filter(|next| next - end < shortest_rest).unwrap_or(end);
    }
    chords
}
