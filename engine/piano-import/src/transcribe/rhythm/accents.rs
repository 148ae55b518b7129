//! This module measures how strongly each frame is accented.

use crate::transcribe::frames::{FRAME_S, Frame, frame_at};
use crate::transcribe::notes::{HeardNote, chords};

/// A player strays from the beat by about this many frames.
const BLUR_FRAMES: f32 = 1.5;
const LONGEST_S: f32 = 1.2;
/// This share of an accent comes from attacks in the treble, which include sounds that are not notes, such as drums.
const ATTACK_SHARE: f32 = 0.3;

/// Long notes, low notes and full chords fall on beats more often than others.
pub fn weight(chord: &[HeardNote]) -> f32 {
    let of_note =
        |note: &HeardNote| note.length_s().min(LONGEST_S) * (1.0 + 60usize.saturating_sub(note.pitch) as f32 / 12.0);
    chord.iter().map(of_note).sum::<f32>().sqrt()
}

/// Returns the accent of each frame. The values have a root mean square of about 1.
pub fn envelope(notes: &[HeardNote], frames: &[Frame]) -> Vec<f32> {
    let mut struck = vec![0.0; frames.len()];
    for chord in chords(notes) {
        let centre = chord.iter().map(|note| note.start_s).sum::<f32>() / chord.len() as f32 / FRAME_S;
        add_pulse(&mut struck, centre, weight(chord));
    }
    // A rise out of silence is no more of an accent than a firm attack.
    let rise =
        |frame| frame_at(frames, frame, 0).treble().saturating_sub(frame_at(frames, frame, -2).treble()).min(16).into();
    let attacks = normalised((0..frames.len()).map(rise).collect());
    normalised(struck).iter().zip(attacks).map(|(note, attack)| note + ATTACK_SHARE * (attack - note)).collect()
}

pub fn add_pulse(values: &mut [f32], centre: f32, height: f32) {
    let reach = (3.0 * BLUR_FRAMES) as usize;
    for (frame, value) in
        values.iter_mut().enumerate().skip((centre as usize).saturating_sub(reach)).take(2 * reach + 2)
    {
        *value += height * (-0.5 * ((frame as f32 - centre) / BLUR_FRAMES).powi(2)).exp();
    }
}

/// Scales the values to a root mean square of 1.
pub fn normalised(values: Vec<f32>) -> Vec<f32> {
    let size = (values.iter().map(|value| value * value).sum::<f32>() / values.len() as f32).sqrt();
    values.into_iter().map(|value| value / size.max(f32::EPSILON)).collect()
}

/// Returns the value at a place that may lie between frames. Values outside the slice count as 0.
pub fn interpolate(values: &[f32], place: f32) -> f32 {
    let value = |index: f32| if index < 0.0 { 0.0 } else { values.get(index as usize).copied().unwrap_or(0.0) };
    let whole = place.floor();
    let part = place - place.floor();
    value(whole) * (1.0 - part) + value(whole + 1.0) * part
}
