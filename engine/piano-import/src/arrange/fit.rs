//! Brings each hand within a keyboard by octaves: whole phrases where that is enough, and single notes where not.

use std::ops::RangeInclusive;

use tessera_piano::manual::WHITE_KEYS;
use tessera_piano::{BEAT, Hand, Pitch, STEP, StaffPosition, Timeline};

use super::choice::Keyboard;
use super::tones::Chord;
use crate::piece::Tone;

/// The white keys of each hand that leave room for a finger on a phone.
const PHONE_KEYS: [i32; 2] = [10, 8];
/// Where each hand's row may start: from F3 to C6, and from C2 to C4.
const ROW_STARTS: [RangeInclusive<i32>; 2] = [24..=42, 14..=28];
/// A row is chosen by this many chords.
const SAMPLE: usize = 4000;

type Keys = RangeInclusive<i32>;

/// The row of white keys on which a hand's line jars least.
fn row(chords: &[Chord], hand: Hand, whites: i32, timeline: &Timeline) -> Keys {
    let cost = |keys: &Keys| shifts(&chords[..chords.len().min(SAMPLE)], keys, timeline).0;
    let mut rows: Vec<Keys> = ROW_STARTS[hand as usize]
        .clone()
        .map(|low| StaffPosition(low).natural()..=StaffPosition(low + whites - 1).natural())
        .collect();
    // Of equals the first wins, and it leaves its spare room on the side where chords have their other notes.
    if hand == Hand::Left {
        rows.reverse();
    }
    rows.into_iter().min_by_key(cost).unwrap_or(60..=72)
}

/// At least an octave.
fn keys(keyboard: Keyboard, hand: Hand, chords: &[Vec<Chord>; 2], timeline: &Timeline) -> Keys {
    let side = hand as usize;
    match keyboard {
        Keyboard::Phone => row(&chords[side], hand, PHONE_KEYS[side], timeline),
        Keyboard::Computer => row(&chords[side], hand, WHITE_KEYS[side], timeline),
        Keyboard::Keys25 if chords[1 - side].is_empty() => 48..=72,
        Keyboard::Keys25 => [55..=72, 48..=59][side].clone(),
        Keyboard::Keys49 => 36..=84,
        Keyboard::Keys61 => 36..=96,
        Keyboard::Keys88 => 21..=108,
    }
}

/// How much it jars to change the octave between two chords. Moving one chord by one octave costs 1.
fn seam(before: &Chord, chord: &Chord, timeline: &Timeline) -> u64 {
    let is_bar_line = timeline.within_bar(chord.start) == 0;
    let cost = match (chord.start - before.end, before.end - before.start) {
        (BEAT.., _) => 30,
        (STEP.., _) => 100,
        (_, length) if length >= 2 * BEAT => 100,
        _ => 300,
    };
    if is_bar_line { cost * 2 / 3 } else { cost }
}

/// The least cost of having every leading note on the keys, and the octaves by which that moves each chord.
fn shifts(chords: &[Chord], keys: &Keys, timeline: &Timeline) -> (u64, Vec<i32>) {
    let options =
        |chord: &Chord| (keys.start() - chord.lead() + 11).div_euclid(12)..=(keys.end() - chord.lead()).div_euclid(12);
    // For each chord and each of its options: the cost so far, and the option of the chord before.
    let mut table: Vec<Vec<(u64, i32)>> = Vec::with_capacity(chords.len());
    for (index, chord) in chords.iter().enumerate() {
        let before = index.checked_sub(1).map(|it| (&chords[it], &table[it], seam(&chords[it], chord, timeline)));
        let best = |shift: i32| {
            let way = before.and_then(|(before, costs, seam)| {
                let leap = |from: i32| u64::from((chord.lead() + 12 * shift).abs_diff(before.lead() + 12 * from));
                let change = |from: i32| if from == shift { 0 } else { seam + 10 * leap(from) };
                options(before).zip(costs).map(|(from, cost)| (cost.0 + change(from), from)).min()
            });
            let (cost, from) = way.unwrap_or((0, 0));
            (cost + u64::from(shift.unsigned_abs()), from)
        };
        table.push(options(chord).map(best).collect());
    }
    let last = chords.last().zip(table.last()).and_then(|(chord, costs)| costs.iter().zip(options(chord)).min());
    let (mut shift, mut shifts) = (last.map_or(0, |last| last.1), vec![0; chords.len()]);
    for (index, chord) in chords.iter().enumerate().rev() {
        shifts[index] = shift;
        shift = table[index][(shift - options(chord).start()) as usize].1;
    }
    (last.map_or(0, |last| last.0.0), shifts)
}

fn moved(tone: &Tone, octaves: i32) -> Option<Tone> {
    let stair = tone.stair.map(|stair| StaffPosition(stair.0.saturating_add(7 * octaves)));
    Some(Tone { pitch: Pitch::new(tone.pitch.number() + 12 * octaves)?, stair, ..*tone })
}

/// A chord's other notes move with its leading one, and go if they then fall off the keys.
pub fn fit(chords: &mut [Vec<Chord>; 2], keyboard: Keyboard, timeline: &Timeline) {
    for hand in Hand::BOTH {
        let (keys, chords) = (keys(keyboard, hand, chords, timeline), &mut chords[hand as usize]);
        for (shift, chord) in shifts(chords, &keys, timeline).1.into_iter().zip(chords) {
            let tones = chord.tones.iter().filter_map(|tone| moved(tone, shift));
            chord.tones = tones.filter(|tone| keys.contains(&tone.pitch.number())).collect();
        }
    }
}
