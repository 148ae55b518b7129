//! How strongly each frame is accented.

use crate::transcribe::frames::{FRAME_S, Frame, near};
use crate::transcribe::notes::{Heard, chords};

/// How far a player strays from the beat, in frames.
const BLUR: f32 = 1.5;
const LONGEST_S: f32 = 1.2;
/// The share of attacks that are not notes, such as drums.
const ATTACK_SHARE: f32 = 0.3;

/// Long notes, low notes and full chords fall on beats more often than others.
pub fn weight(chord: &[Heard]) -> f32 {
    let of_note =
        |note: &Heard| note.length_s().min(LONGEST_S) * (1.0 + 60usize.saturating_sub(note.pitch) as f32 / 12.0);
    chord.iter().map(of_note).sum::<f32>().sqrt()
}

/// Its root mean square is about 1.
pub fn envelope(notes: &[Heard], frames: &[Frame]) -> Vec<f32> {
    let mut struck = vec![0.0; frames.len()];
    for chord in chords(notes) {
        let centre = chord.iter().map(|note| note.start_s).sum::<f32>() / chord.len() as f32 / FRAME_S;
        add_pulse(&mut struck, centre, weight(chord));
    }
    // A rise out of silence is no more of an accent than a firm attack.
    let rise = |frame| near(frames, frame, 0).treble().saturating_sub(near(frames, frame, -2).treble()).min(16).into();
    let attacks = normalised((0..frames.len()).map(rise).collect());
    normalised(struck).iter().zip(attacks).map(|(note, attack)| note + ATTACK_SHARE * (attack - note)).collect()
}

pub fn add_pulse(values: &mut [f32], centre: f32, height: f32) {
    let reach = (3.0 * BLUR) as usize;
    for (frame, value) in
        values.iter_mut().enumerate().skip((centre as usize).saturating_sub(reach)).take(2 * reach + 2)
    {
        *value += height * (-0.5 * ((frame as f32 - centre) / BLUR).powi(2)).exp();
    }
}

/// To a root mean square of 1.
pub fn normalised(values: Vec<f32>) -> Vec<f32> {
    let size = (values.iter().map(|value| value * value).sum::<f32>() / values.len() as f32).sqrt();
    values.into_iter().map(|value| value / size.max(f32::EPSILON)).collect()
}

/// Between frames too, and 0 outside.
pub fn at(values: &[f32], place: f32) -> f32 {
    let value = |index: f32| if index < 0.0 { 0.0 } else { values.get(index as usize).copied().unwrap_or(0.0) };
    let (whole, part) = (place.floor(), place - place.floor());
    value(whole) * (1.0 - part) + value(whole + 1.0) * part
}
