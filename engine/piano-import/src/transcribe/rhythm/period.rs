//! The usual length of a beat, from the intervals at which accents recur.

use super::accents::{add_pulse, at, normalised};
use crate::transcribe::frames::FRAME_S;
use crate::transcribe::notes::Heard;

/// In beats a minute.
const SLOWEST: f32 = 56.0;
const FASTEST: f32 = 184.0;
const LIKELIEST: f32 = 104.0;
/// In octaves: how far from the likeliest tempo others still are likely.
const SPREAD: f32 = 0.9;
const TRIALS: usize = 400;
/// The intervals, in beats, that recur in duple, triple and compound time.
const METERS: [[f32; 5]; 3] = [[0.5, 1.0, 2.0, 4.0, 8.0], [0.5, 1.0, 2.0, 3.0, 6.0], [1.0 / 3.0, 1.0, 2.0, 4.0, 8.0]];

/// In frames.
pub fn usual(envelope: &[f32], notes: &[Heard]) -> f32 {
    let frames = |tempo: f32| 60.0 / tempo / FRAME_S;
    let likeness = |lag: usize| envelope.iter().zip(envelope.iter().skip(lag)).map(|(a, b)| a * b).sum();
    let lags = 8 * frames(SLOWEST).ceil() as usize;
    let (accents, pitches) = (normalised((0..lags).map(likeness).collect()), normalised(repeats(notes, lags)));
    let recurrence: Vec<f32> = accents.iter().zip(pitches).map(|(accent, pitch)| accent + pitch).collect();
    let merit = |tempo: f32| {
        let fit = |meter: [f32; 5]| meter.map(|beats| at(&recurrence, beats * frames(tempo))).iter().sum();
        METERS.map(fit).into_iter().fold(0.0, f32::max) * (-0.5 * ((tempo / LIKELIEST).log2() / SPREAD).powi(2)).exp()
    };
    let tempos = (0..=TRIALS).map(|trial| SLOWEST * (FASTEST / SLOWEST).powf(trial as f32 / TRIALS as f32));
    frames(tempos.max_by(|&a, &b| merit(a).total_cmp(&merit(b))).unwrap_or(LIKELIEST))
}

/// How often a pitch comes back after each number of frames. It shows the beat of a run of even notes.
fn repeats(notes: &[Heard], lags: usize) -> Vec<f32> {
    let mut counts = vec![0.0; lags];
    for (index, note) in notes.iter().enumerate() {
        let later = notes[index + 1..].iter().map(|other| (other.pitch, (other.start_s - note.start_s) / FRAME_S));
        for (_, lag) in later.take_while(|&(_, lag)| lag < lags as f32).filter(|&(pitch, _)| pitch == note.pitch) {
            add_pulse(&mut counts, lag, 1.0);
        }
    }
    counts
}
