//! This module finds the usual length of a beat from the intervals at which accents recur.

use super::accents::{add_pulse, interpolate, normalised};
use crate::transcribe::frames::FRAME_S;
use crate::transcribe::notes::HeardNote;

/// These three tempos are in beats a minute.
const SLOWEST: f32 = 56.0;
const FASTEST: f32 = 184.0;
const LIKELIEST: f32 = 104.0;
/// This is the standard deviation of tempos around the likeliest one, in doublings.
const SPREAD: f32 = 0.9;
const TRIALS: usize = 400;
/// These intervals, in beats, recur in duple, triple and compound time.
const METERS: [[f32; 5]; 3] = [[0.5, 1.0, 2.0, 4.0, 8.0], [0.5, 1.0, 2.0, 3.0, 6.0], [1.0 / 3.0, 1.0, 2.0, 4.0, 8.0]];

/// Returns the usual length of a beat in frames.
pub fn usual(envelope: &[f32], notes: &[HeardNote]) -> f32 {
    let frames = |tempo: f32| 60.0 / tempo / FRAME_S;
    let likeness = |lag: usize| envelope.iter().zip(envelope.iter().skip(lag)).map(|(a, b)| a * b).sum();
    let lags = 8 * frames(SLOWEST).ceil() as usize;
    let accents = normalised((0..lags).map(likeness).collect());
    let pitches = normalised(repeats(notes, lags));
    let recurrence: Vec<f32> = accents.iter().zip(pitches).map(|(accent, pitch)| accent + pitch).collect();
    let rating = |tempo: f32| {
        let fit = |meter: [f32; 5]| meter.map(|beats| interpolate(&recurrence, beats * frames(tempo))).iter().sum();
        METERS.map(fit).into_iter().fold(0.0, f32::max) * (-0.5 * ((tempo / LIKELIEST).log2() / SPREAD).powi(2)).exp()
    };
    let tempos = (0..=TRIALS).map(|trial| SLOWEST * (FASTEST / SLOWEST).powf(trial as f32 / TRIALS as f32));
    frames(tempos.max_by(|&a, &b| rating(a).total_cmp(&rating(b))).unwrap_or(LIKELIEST))
}

/// Counts how often a pitch comes back after each number of frames. That reveals the beat in a run of even notes.
fn repeats(notes: &[HeardNote], lags: usize) -> Vec<f32> {
    let mut counts = vec![0.0; lags];
    for (index, note) in notes.iter().enumerate() {
        let later = notes[index + 1..].iter().map(|other| (other.pitch, (other.start_s - note.start_s) / FRAME_S));
        for (_, lag) in later.take_while(|&(_, lag)| lag < lags as f32).filter(|&(pitch, _)| pitch == note.pitch) {
            add_pulse(&mut counts, lag, 1.0);
        }
    }
    counts
}
