//! This module reads WAV files in the form that the transcriber needs: one channel, at its own sample rate.

use std::io::Read;
use std::ops::RangeInclusive;

use hound::{SampleFormat, WavReader};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler, SincInterpolationParameters};

use crate::Piece;
use crate::transcribe::{MAX_SECONDS, NoMusic, RATE, Transcriber};

const RATES: RangeInclusive<u32> = 4_000..=384_000;
/// The resampler takes this many samples at a time.
const CHUNK_SAMPLES: usize = 4096;

/// `head` must hold at least the first twelve bytes of the file.
pub fn is_wav(head: &[u8]) -> bool {
    head.starts_with(b"RIFF") && head.get(8..12) == Some(b"WAVE")
}

/// Finds the notes in a WAV file. An error is a phrase that gives the cause.
pub fn transcribe(file: impl Read) -> Result<Piece, String> {
    let mut transcriber = Transcriber::new();
    decode(file, |samples| transcriber.push(samples))?;
    transcriber.finish().map_err(|cause| cause.to_string())
}

/// Hands the sound to `emit` piece by piece, so that a long file is never in memory at once.
pub fn decode(file: impl Read, emit: impl FnMut(&[f32])) -> Result<(), String> {
    let mut reader = WavReader::new(file).map_err(|cause| format!("cannot read the WAV header: {cause}"))?;
    let spec = reader.spec();
    let length = reader.duration();
    if !RATES.contains(&spec.sample_rate) {
        return Err(format!("the sample rate, {} Hz, is outside {RATES:?}", spec.sample_rate));
    }
    if length > MAX_SECONDS * spec.sample_rate {
        return Err(NoMusic::TooLong.to_string());
    }
    let step = (1.0 - f32::from(spec.bits_per_sample)).exp2();
    let mut samples: Box<dyn Iterator<Item = hound::Result<f32>>> = match spec.sample_format {
        SampleFormat::Float => Box::new(reader.samples()),
        SampleFormat::Int => Box::new(reader.samples::<i32>().map(|sample| Ok(sample? as f32 * step))),
    };
    let mixed = (0..length).map(|index| {
        let sum: hound::Result<f32> = samples.by_ref().take(spec.channels.into()).sum();
        let sum = sum.map_err(|cause| format!("cannot read sample {index} of {length}: {cause}"))?;
        Ok(if sum.is_finite() { sum / f32::from(spec.channels) } else { 0.0 })
    });
    resample(mixed, spec.sample_rate, emit).map_err(|cause| cause.to_string())
}

/// Changes the rate to [`RATE`]. The filter's delay is taken out, so that no note moves in time.
fn resample(
    samples: impl ExactSizeIterator<Item = Result<f32, String>>,
    rate: u32,
    mut emit: impl FnMut(&[f32]),
) -> Result<(), Box<dyn std::error::Error>> {
    let ratio = f64::from(RATE) / f64::from(rate);
    let filter = SincInterpolationParameters::default();
    let mut resampler = Async::new_sinc(ratio, 1.0, &filter, CHUNK_SAMPLES, 1, FixedAsync::Input)?;
    let mut to_skip = resampler.output_delay();
    let mut to_emit = (samples.len() as f64 * ratio).round() as usize;
    let mut samples = samples.chain(std::iter::repeat(Ok(0.0)));
    while to_emit > 0 {
        let chunk = samples.by_ref().take(CHUNK_SAMPLES).collect::<Result<Vec<f32>, _>>()?;
        let output = resampler.process(&InterleavedSlice::new(&chunk, 1, CHUNK_SAMPLES)?, None)?.take_data();
        let (skipped, rest) = output.split_at(to_skip.min(output.len()));
        let wanted = &rest[..to_emit.min(rest.len())];
        emit(wanted);
        to_skip -= skipped.len();
        to_emit -= wanted.len();
    }
    Ok(())
}
