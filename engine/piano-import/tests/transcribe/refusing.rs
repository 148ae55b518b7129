//! These tests use recordings that have no music in them.

use std::f32::consts::TAU;

use tessera_core::random::Random;
use tessera_piano_import::transcribe::{MAX_SECONDS, NoMusic, RATE, Transcriber};

use crate::{TUNE, line, play, transcribe};

const LENGTH: usize = 4 * RATE as usize;

fn white(seed: u64) -> impl Iterator<Item = f32> {
    let mut random = Random::new(seed);
    (0..LENGTH).map(move |_| random.below(2001) as f32 / 1000.0 - 1.0)
}

/// Makes pink noise as a sum of white noises, each of which changes half as often as the previous one.
fn pink() -> Vec<f32> {
    let rows: Vec<Vec<f32>> = (0..12).map(|seed| white(seed).collect()).collect();
    (0..LENGTH).map(|index| (0..).zip(&rows).map(|(shift, row)| row[index >> shift] / 12.0).sum()).collect()
}

fn hum(hertz: f32) -> Vec<f32> {
    let partial = |index: usize, number: f32| (TAU * number * hertz * index as f32 / RATE as f32).sin() / number;
    let buzz = |index| [1.0, 2.0, 3.0, 5.0, 7.0].map(|number| partial(index, number)).iter().sum::<f32>();
    white(0).enumerate().map(|(index, hiss)| 0.2 * buzz(index) + 0.002 * hiss).collect()
}

#[test]
fn silence_is_refused_with_or_without_dither() {
    assert_eq!(transcribe(&[0.0; LENGTH]), Err(NoMusic::Silence));
    assert_eq!(transcribe(&[f32::NAN; LENGTH]), Err(NoMusic::Silence));
    assert_eq!(transcribe(&white(0).map(|sample| sample / 32_768.0).collect::<Vec<_>>()), Err(NoMusic::Silence));
}

#[test]
fn noise_and_hum_are_refused() {
    for (name, samples) in [("white", white(0).collect()), ("pink", pink()), ("50 Hz", hum(50.0)), ("60 Hz", hum(60.0))]
    {
        assert_eq!(transcribe(&samples), Err(NoMusic::Noise), "{name}");
    }
}

#[test]
fn a_recording_may_be_too_short_or_too_long() {
    assert_eq!(transcribe(&[]), Err(NoMusic::TooShort));
    assert_eq!(transcribe(&play(&line(0, 200, &TUNE[..3]))), Err(NoMusic::TooShort));
    let mut transcriber = Transcriber::new();
    transcriber.push(&vec![0.0; (MAX_SECONDS * RATE) as usize + 1]);
    assert_eq!(transcriber.finish(), Err(NoMusic::TooLong));
}
