//! Finds a piece's key signature, and spells notes in a key.

use tessera_piano::{BEAT, Hand, Key, Note, Pitch, StaffPosition, Tick};

use super::tones::{Chord, of_all_tracks};
use crate::piece::{Piece, Tone};

/// How much each semitone above the tonic is used in a major and in a minor key, after Temperley.
const PROFILES: [[f32; 12]; 2] = [
    [0.748, 0.060, 0.488, 0.082, 0.670, 0.460, 0.096, 0.715, 0.104, 0.366, 0.057, 0.400],
    [0.712, 0.084, 0.474, 0.618, 0.049, 0.460, 0.105, 0.747, 0.404, 0.067, 0.133, 0.330],
];
/// What speaks for a key beside its notes, in the units of their mean log likelihood.
const ENDS_ON_TONIC: f32 = 0.06;
const STARTS_ON_TONIC: f32 = 0.03;
const STATED_AS_C: f32 = 0.02;

/// A signature that the file states is believed, except for none at all in a file that does not spell its notes.
pub fn detect(piece: &Piece) -> i32 {
    let tones = of_all_tracks(piece);
    let is_spelt = tones.iter().any(|tone| tone.stair.is_some());
    if let Some(stated) = piece.sharps.filter(|&sharps| (-7..=7).contains(&sharps) && (sharps != 0 || is_spelt)) {
        return stated;
    }
    let (Some(first), Some(last)) = (tones.first(), tones.last()) else { return 0 };
    let mut weights = [0.0f32; 12];
    tones.iter().for_each(|tone| weights[tone.pitch.index() % 12] += (tone.length.min(2 * BEAT) as f32).sqrt());
    let total: f32 = weights.iter().sum();
    let bass_at = |at: Tick| {
        let sounding = tones.iter().filter(|tone| tone.start <= at + BEAT / 8 && tone.end() > at);
        sounding.map(|tone| tone.pitch).min().map(|pitch| pitch.number() % 12)
    };
    let (opening, closing) = (bass_at(first.start), bass_at(last.start));
    let merit = |sharps: i32, mode: usize| {
        let (tonic, profile) = ((7 * sharps + 9 * mode as i32).rem_euclid(12), PROFILES[mode]);
        let whole: f32 = profile.iter().sum();
        let fit: f32 = (0..12).map(|up| weights[(tonic as usize + up) % 12] * (profile[up] / whole).ln()).sum();
        fit / total
            + ENDS_ON_TONIC * f32::from(closing == Some(tonic))
            + STARTS_ON_TONIC * f32::from(opening == Some(tonic))
            + STATED_AS_C * f32::from(piece.sharps == Some(sharps))
    };
    let keys = (-5..=6).flat_map(|sharps| [0, 1].map(|mode| (merit(sharps, mode), sharps)));
    keys.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1)
}

/// The key of a signature, in the octave that gives the melody fewest octave marks and the land most heights.
pub fn for_melody(sharps: i32, melody: &[Chord]) -> Key {
    let fifths = sharps.clamp(-7, 7) + 1;
    let letter = ['F', 'C', 'G', 'D', 'A', 'E', 'B'][fifths.rem_euclid(7) as usize];
    let within = |key: &Key| melody.iter().filter(|it| (key.number(0)..key.number(7)).contains(&it.lead())).count();
    let keys = [2, 6, 5, 3, 4].into_iter().filter_map(|octave| Key::new(letter, fifths.div_euclid(7), octave));
    keys.max_by_key(within).unwrap_or(Key::C)
}

/// Numbered notation has at most two accidentals to a note.
fn written(tone: &Tone, key: Key) -> Option<StaffPosition> {
    let stair = tone.stair.filter(|stair| (-14..=77).contains(&stair.0))?;
    ((tone.pitch.number() - key.number(key.degree(stair))).abs() <= 2).then_some(stair)
}

/// A note outside the key that leads by a semitone to one within it is written on the next degree, as in `#2 3`.
fn leading(pitch: Pitch, next: Pitch, key: Key) -> Option<StaffPosition> {
    let is_in_key = |pitch: Pitch| key.number(key.degree(key.spell(pitch))) == pitch.number();
    let (step, goal) = (next.number() - pitch.number(), key.spell(next));
    // A falling #4 is still #4.
    let is_usual = step == 1 || key.degree(goal).rem_euclid(7) != 3;
    (step.abs() == 1 && is_usual && !is_in_key(pitch)).then_some(StaffPosition(goal.0 - step))
}

/// The notes of a hand, in a score that starts at a tick.
pub fn spell(chords: &[Chord], hand: Hand, key: Key, from: Tick) -> Vec<Note> {
    let mut notes = Vec::new();
    for (index, chord) in chords.iter().enumerate() {
        for (voice, tone) in chord.tones.iter().enumerate() {
            let next = chords.get(index + 1).and_then(|next| next.tones.get(voice));
            let stair = written(tone, key).or_else(|| leading(tone.pitch, next?.pitch, key));
            let (pitch, stair) = (tone.pitch, stair.unwrap_or_else(|| key.spell(tone.pitch)));
            notes.push(Note { start: chord.start - from, hand, pitch, stair, length: chord.end - chord.start });
        }
    }
    notes
}
