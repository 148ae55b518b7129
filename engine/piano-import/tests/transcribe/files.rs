//! These tests read WAV files.

use std::f64::consts::TAU;
use std::io::Cursor;

use hound::SampleFormat::{self, Float, Int};
use hound::{WavSpec, WavWriter};
use tessera_piano_import::transcribe::RATE;

use tessera_piano_import::wav;

use crate::{TUNE, assert_heard, line, play_at};

fn encode(samples: &[f32], (sample_rate, channels, bits, sample_format): (u32, u16, u16, SampleFormat)) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let spec = WavSpec { channels, sample_rate, bits_per_sample: bits, sample_format };
    let mut writer = WavWriter::new(&mut file, spec).unwrap();
    for &sample in samples.iter().flat_map(|sample| std::iter::repeat_n(sample, channels.into())) {
        match sample_format {
            Float => writer.write_sample(sample).unwrap(),
            Int => writer.write_sample((sample * 2f32.powi(i32::from(bits) - 1)).round() as i32).unwrap(),
        }
    }
    writer.finalize().unwrap();
    file.into_inner()
}

fn decode(file: &[u8]) -> Result<Vec<f32>, String> {
    let mut samples = Vec::new();
    wav::decode(file, |more| samples.extend(more)).map(|()| samples)
}

/// Makes a tenth of a second of a sine wave.
fn sine(hertz: f64, rate: u32) -> Vec<f32> {
    (0..rate / 10).map(|index| 0.5 * (TAU * hertz * f64::from(index) / f64::from(rate)).sin() as f32).collect()
}

#[test]
fn every_format_keeps_its_pitch_level_and_time() {
    let formats =
        [(8_000, 1, 8, Int), (22_050, 1, 32, Int), (44_100, 2, 16, Int), (48_000, 6, 24, Int), (96_000, 2, 32, Float)];
    for format in formats {
        let heard = decode(&encode(&sine(1234.0, format.0), format)).unwrap();
        assert_eq!(heard.len(), RATE as usize / 10, "{format:?}");
        // The resampler may shift the sound by a little, here up to a fifth of a millisecond.
        let fits = |shift_us: i32| {
            let time = |index: usize| index as f64 / f64::from(RATE) + f64::from(shift_us) / 1e6;
            (100..2100).all(|index| (f64::from(heard[index]) - 0.5 * (TAU * 1234.0 * time(index)).sin()).abs() < 0.01)
        };
        assert!((-200..=200).any(fits), "{format:?}");
    }
}

#[test]
fn what_is_too_high_to_keep_does_not_fold_down() {
    let heard = decode(&encode(&sine(13_000.0, 48_000), (48_000, 1, 32, Float))).unwrap();
    assert!(heard[100..2100].iter().all(|sample| sample.abs() < 1e-3));
}

#[test]
fn a_file_is_transcribed() {
    let tune = line(200, 300, &TUNE);
    let file = encode(&play_at(32_000, &tune), (32_000, 2, 16, Int));
    assert!(wav::is_wav(&file[..12]) && !wav::is_wav(b"RIFF\0\0\0\0RMID") && !wav::is_wav(b"RIFF"));
    assert_heard(&wav::transcribe(&file[..]).unwrap(), "Melody", &tune);
    assert!(wav::transcribe(&file[..20]).unwrap_err().contains("header"));
}

#[test]
fn a_bad_file_is_refused_with_the_cause() {
    let file = encode(&[0.0; 100], (8_000, 1, 16, Int));
    assert!(decode(&file[..file.len() - 20]).unwrap_err().contains("sample 90 of 100"));
    assert!(decode(&encode(&[0.0], (1, 1, 16, Int))).unwrap_err().contains("1 Hz"));
}
