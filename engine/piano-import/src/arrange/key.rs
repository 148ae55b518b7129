//! This module finds a piece's key.

use tessera_piano::{BEAT, Key, Tick};

use super::tones::{Chord, of_all_tracks};
use crate::piece::Piece;

/// These are Temperley's profiles of how much each semitone above the tonic is used, in a major and in a minor key.
const PROFILES: [[f32; 12]; 2] = [
    [0.748, 0.060, 0.488, 0.082, 0.670, 0.460, 0.096, 0.715, 0.104, 0.366, 0.057, 0.400],
    [0.712, 0.084, 0.474, 0.618, 0.049, 0.460, 0.105, 0.747, 0.404, 0.067, 0.133, 0.330],
];
/// These hints count for a key in addition to its notes. Their unit is that of the notes' mean log likelihood.
const ENDS_ON_TONIC: f32 = 0.06;
const STARTS_ON_TONIC: f32 = 0.03;
const STATED_AS_C: f32 = 0.02;

/// Returns the key signature as a number of sharps. The file's own is trusted, unless it is 0 in a file that does not
/// spell its notes, where it is often only a default.
pub fn detect(piece: &Piece) -> i32 {
    let tones = of_all_tracks(piece);
    let is_spelt = tones.iter().any(|tone| tone.staff_position.is_some());
    if let Some(stated) = piece.sharps.filter(|&sharps| (-7..=7).contains(&sharps) && (sharps != 0 || is_spelt)) {
        return stated;
    }
    let (Some(first), Some(last)) = (tones.first(), tones.last()) else { return 0 };
    let mut weights = [0.0f32; 12];
    for tone in &tones {
        weights[tone.pitch.index() % 12] += (tone.length.min(2 * BEAT) as f32).sqrt();
    }
    let total: f32 = weights.iter().sum();
    let bass_at = |at: Tick| {
        let sounding = tones.iter().filter(|tone| tone.start <= at + BEAT / 8 && tone.end() > at);
        sounding.map(|tone| tone.pitch).min().map(|pitch| pitch.number() % 12)
    };
    let opening = bass_at(first.start);
    let closing = bass_at(last.start);
    let rating = |sharps: i32, mode: usize| {
        let tonic = (7 * sharps + 9 * mode as i32).rem_euclid(12);
        let profile = PROFILES[mode];
        let whole: f32 = profile.iter().sum();
        let fit: f32 = (0..12).map(|up| weights[(tonic as usize + up) % 12] * (profile[up] / whole).ln()).sum();
        fit / total
            + ENDS_ON_TONIC * f32::from(closing == Some(tonic))
            + STARTS_ON_TONIC * f32::from(opening == Some(tonic))
            + STATED_AS_C * f32::from(piece.sharps == Some(sharps))
    };
    let keys = (-5..=6).flat_map(|sharps| [0, 1].map(|mode| (rating(sharps, mode), sharps)));
    keys.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1)
}

/// Returns the key of a signature in the octave that holds most of the melody. That gives the fewest octave marks and
/// the most varied terrain.
pub fn for_melody(sharps: i32, melody: &[Chord]) -> Key {
    let fifths = sharps.clamp(-7, 7) + 1;
    let letter = ['F', 'C', 'G', 'D', 'A', 'E', 'B'][fifths.rem_euclid(7) as usize];
    let within = |key: &Key| melody.iter().filter(|it| (key.number(0)..key.number(7)).contains(&it.lead())).count();
    let keys = [2, 6, 5, 3, 4].into_iter().filter_map(|octave| Key::new(letter, fifths.div_euclid(7), octave));
    keys.max_by_key(within).unwrap_or(Key::C)
}
