//! This module moves each hand by octaves until it fits the keyboard. It moves whole phrases where that is enough, and
//! single notes otherwise.

use std::ops::RangeInclusive;

use tessera_piano::key_range::WHITE_KEYS;
use tessera_piano::{BEAT, Hand, Pitch, STEP, StaffPosition, Timeline};

use super::choice::Keyboard;
use super::tones::Chord;
use crate::piece::Tone;

/// A phone has room for this many white keys that are a finger wide, for the right and the left hand.
const PHONE_KEYS: [i32; 2] = [10, 8];
/// The right hand's row may start from F3 to C6, and the left hand's from C2 to C4.
const ROW_STARTS: [RangeInclusive<i32>; 2] = [24..=42, 14..=28];
/// Only this many chords from the start are used to choose a row.
const SAMPLED_CHORDS: usize = 4000;

type Keys = RangeInclusive<i32>;

/// Chooses the row of white keys on which a hand's changes of octave are least noticeable.
fn best_row(chords: &[Chord], hand: Hand, whites: i32, timeline: &Timeline) -> Keys {
    let cost = |keys: &Keys| octave_shifts(&chords[..chords.len().min(SAMPLED_CHORDS)], keys, timeline).0;
    let mut rows: Vec<Keys> = ROW_STARTS[hand as usize]
        .clone()
        .map(|low| StaffPosition(low).natural()..=StaffPosition(low + whites - 1).natural())
        .collect();
    // The first of equally good rows wins. This order leaves its spare keys on the side where chords have their other
    // notes.
    if hand == Hand::Left {
        rows.reverse();
    }
    rows.into_iter().min_by_key(cost).unwrap_or(60..=72)
}

/// Returns the MIDI numbers that a hand may use. They always span at least an octave.
fn keys(keyboard: Keyboard, hand: Hand, chords: &[Vec<Chord>; 2], timeline: &Timeline) -> Keys {
    let side = hand as usize;
    match keyboard {
        Keyboard::Phone => best_row(&chords[side], hand, PHONE_KEYS[side], timeline),
        Keyboard::Computer => best_row(&chords[side], hand, WHITE_KEYS[side], timeline),
        Keyboard::Keys25 if chords[1 - side].is_empty() => 48..=72,
        Keyboard::Keys25 => [55..=72, 48..=59][side].clone(),
        Keyboard::Keys49 => 36..=84,
        Keyboard::Keys61 => 36..=96,
        Keyboard::Keys88 => 21..=108,
    }
}

/// Returns the cost of changing the octave between two chords. For scale, moving one chord by one octave costs 1.
fn octave_change_cost(before: &Chord, chord: &Chord, timeline: &Timeline) -> u64 {
    let is_bar_line = timeline.within_bar(chord.start) == 0;
    let cost = match (chord.start - before.end, before.end - before.start) {
        (BEAT.., _) => 30,
        (STEP.., _) => 100,
        (_, length) if length >= 2 * BEAT => 100,
        _ => 300,
    };
    if is_bar_line { cost * 2 / 3 } else { cost }
}

/// Finds the cheapest way to put every leading note on the keys. Returns its cost, and how many octaves each chord
/// moves.
fn octave_shifts(chords: &[Chord], keys: &Keys, timeline: &Timeline) -> (u64, Vec<i32>) {
    let options =
        |chord: &Chord| (keys.start() - chord.lead() + 11).div_euclid(12)..=(keys.end() - chord.lead()).div_euclid(12);
    // For each chord and each octave that it may move to, the table holds the cost so far and the previous chord's
    // octave.
    let mut table: Vec<Vec<(u64, i32)>> = Vec::with_capacity(chords.len());
    for (index, chord) in chords.iter().enumerate() {
        let before =
            index.checked_sub(1).map(|it| (&chords[it], &table[it], octave_change_cost(&chords[it], chord, timeline)));
        let best = |shift: i32| {
            let way = before.and_then(|(before, costs, octave_change_cost)| {
                let leap = |from: i32| u64::from((chord.lead() + 12 * shift).abs_diff(before.lead() + 12 * from));
                let change = |from: i32| if from == shift { 0 } else { octave_change_cost + 10 * leap(from) };
                options(before).zip(costs).map(|(from, cost)| (cost.0 + change(from), from)).min()
            });
            let (cost, from) = way.unwrap_or((0, 0));
            (cost + u64::from(shift.unsigned_abs()), from)
        };
        table.push(options(chord).map(best).collect());
    }
    let last = chords.last().zip(table.last()).and_then(|(chord, costs)| costs.iter().zip(options(chord)).min());
    let mut shift = last.map_or(0, |last| last.1);
    let mut octave_shifts = vec![0; chords.len()];
    for (index, chord) in chords.iter().enumerate().rev() {
        octave_shifts[index] = shift;
        shift = table[index][(shift - options(chord).start()) as usize].1;
    }
    (last.map_or(0, |last| last.0.0), octave_shifts)
}

fn moved(tone: &Tone, octaves: i32) -> Option<Tone> {
    let staff_position =
        tone.staff_position.map(|staff_position| StaffPosition(staff_position.0.saturating_add(7 * octaves)));
    Some(Tone { pitch: Pitch::new(tone.pitch.number() + 12 * octaves)?, staff_position, ..*tone })
}

/// A chord's other notes move with its leading note, and are dropped if they then fall outside the keys.
pub fn fit(chords: &mut [Vec<Chord>; 2], keyboard: Keyboard, timeline: &Timeline) {
    for hand in Hand::BOTH {
        let keys = keys(keyboard, hand, chords, timeline);
        let chords = &mut chords[hand as usize];
        for (shift, chord) in octave_shifts(chords, &keys, timeline).1.into_iter().zip(chords) {
            let tones = chord.tones.iter().filter_map(|tone| moved(tone, shift));
            chord.tones = tones.filter(|tone| keys.contains(&tone.pitch.number())).collect();
        }
    }
}
