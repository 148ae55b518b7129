//! The usual length of a beat, from the intervals at which accents recur.

use super::accents::at;
use crate::piano::transcribe::frames::FRAME_S;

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
pub fn usual(envelope: &[f32]) -> f32 {
    let frames = |tempo: f32| 60.0 / tempo / FRAME_S;
    let likeness = |lag: usize| envelope.iter().zip(envelope.iter().skip(lag)).map(|(a, b)| a * b).sum();
    let recurrence: Vec<f32> = (0..=8 * frames(SLOWEST).ceil() as usize).map(likeness).collect();
    let merit = |tempo: f32| {
        let fit = |meter: [f32; 5]| meter.map(|beats| at(&recurrence, beats * frames(tempo))).iter().sum();
        METERS.map(fit).into_iter().fold(0.0, f32::max) * (-0.5 * ((tempo / LIKELIEST).log2() / SPREAD).powi(2)).exp()
    };
    let tempos = (0..=TRIALS).map(|trial| SLOWEST * (FASTEST / SLOWEST).powf(trial as f32 / TRIALS as f32));
    frames(tempos.max_by(|&a, &b| merit(a).total_cmp(&merit(b))).unwrap_or(LIKELIEST))
}
