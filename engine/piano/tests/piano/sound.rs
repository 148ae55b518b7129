//! These tests measure the synthesised notes as a piano tuner would.

use std::f64::consts::TAU;

use tessera_piano::synth::{self, RATE};

use crate::pitch;

fn strength(samples: &[f32], hertz: f64) -> f64 {
    let window = |index: usize| 1.0 - (TAU * index as f64 / samples.len() as f64).cos();
    let part = |wave: fn(f64) -> f64| {
        let term =
            |(index, &sample)| f64::from(sample) * window(index) * wave(TAU * hertz * index as f64 / f64::from(RATE));
        samples.iter().enumerate().map(term).sum::<f64>()
    };
    part(f64::sin).hypot(part(f64::cos))
}

fn loudness(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |most, sample| sample.abs().max(most))
}

#[test]
fn every_note_is_in_tune_starts_at_once_and_dies_away() {
    for number in (21..=108).step_by(3) {
        let samples = synth::note(pitch(number));
        let hertz = 440.0 * 2f64.powf(f64::from(number - 69) / 12.0);
        let near = |cents: i32| strength(&samples[..RATE as usize / 2], hertz * 2f64.powf(f64::from(cents) / 1200.0));
        let cents = (-30..=30).step_by(3).max_by(|&a, &b| near(a).total_cmp(&near(b))).unwrap();
        assert!(cents.abs() <= 3 && near(0) > 10.0 * near(-700), "{number} is {cents} cents out");
        let onset = samples.iter().position(|sample| sample.abs() > 0.1).unwrap();
        assert!(onset < RATE as usize / 500, "{number} starts at sample {onset}");
        assert!(
            samples[0] == 0.0 && loudness(&samples) <= 1.0 && loudness(&samples[samples.len() - 100..]) < 0.01,
            "{number}"
        );
    }
}

#[test]
fn a_note_has_overtones_that_fade_before_it_does() {
    let samples = synth::note(pitch(60));
    let hertz = pitch(60).hertz();
    let brightness =
        |from: usize| strength(&samples[from..][..3200], 5.02 * hertz) / strength(&samples[from..][..3200], hertz);
    assert!(
        brightness(0) > 0.03 && brightness(64_000) < brightness(0) / 1.3,
        "{} {}",
        brightness(0),
        brightness(64_000)
    );
}
