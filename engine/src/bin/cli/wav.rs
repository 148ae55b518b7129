//! WAV files, as the transcriber wants them: one channel, at its own rate.

use std::f64::consts::PI;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use hound::{SampleFormat, WavReader};
use tessera_engine::piano::Piece;
use tessera_engine::piano::transcribe::{MAX_SECONDS, NoMusic, RATE, Transcriber};

const RATES: RangeInclusive<u32> = 4_000..=384_000;
/// The zero crossings on each side of the resampling filter.
const LOBES: f64 = 24.0;
/// The places between two samples that the filter is worked out for.
const PHASES: u64 = 512;
/// The filter's cutoff, as a share of the highest frequency that both rates can hold.
const CUTOFF: f64 = 0.92;

/// Takes at least the first twelve bytes of a file.
pub fn is_wav(head: &[u8]) -> bool {
    head.starts_with(b"RIFF") && head.get(8..12) == Some(b"WAVE")
}

/// The piece is named after the file. An error gives the cause alone.
pub fn transcribe(path: &Path) -> Result<Piece, String> {
    let mut transcriber = Transcriber::new();
    let reader = WavReader::open(path).map_err(|cause| format!("cannot read the WAV header: {cause}"))?;
    decode(reader, |sample| transcriber.push(&[sample]))?;
    let title = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Piece { title, ..transcriber.finish().map_err(|cause| cause.to_string())? })
}

pub fn decode(mut reader: WavReader<impl Read>, mut emit: impl FnMut(f32)) -> Result<(), String> {
    let (spec, length) = (reader.spec(), reader.duration());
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
    let mut resampler = Resampler::new(spec.sample_rate);
    for index in 0..length {
        let sum: hound::Result<f32> = samples.by_ref().take(spec.channels.into()).sum();
        let sum = sum.map_err(|cause| format!("cannot read sample {index} of {length}: {cause}"))?;
        resampler.push(if sum.is_finite() { sum / f32::from(spec.channels) } else { 0.0 }, &mut emit);
    }
    (0..resampler.taps / 2).for_each(|_| resampler.push(0.0, &mut emit));
    Ok(())
}

/// A windowed sinc filter from any rate to `RATE`. It holds back half of its taps, and so shifts nothing in time.
struct Resampler {
    rate: u64,
    taps: usize,
    /// By phase and then by tap.
    filters: Vec<f32>,
    recent: Vec<f32>,
    taken: u64,
    given: u64,
}

impl Resampler {
    fn new(rate: u32) -> Self {
        let cutoff = CUTOFF * (f64::from(RATE) / f64::from(rate)).min(1.0);
        let reach = (LOBES / cutoff).ceil();
        let taps = 2 * reach as usize;
        let weight = |index: usize| {
            let distance = (index % taps) as f64 + 1.0 - reach - (index / taps) as f64 / PHASES as f64;
            let (angle, turn) = (PI * cutoff * distance, PI * distance / reach);
            let blackman = 0.42 + 0.5 * turn.cos() + 0.08 * (2.0 * turn).cos();
            (cutoff * blackman * if angle == 0.0 { 1.0 } else { angle.sin() / angle }) as f32
        };
        let filters = (0..PHASES as usize * taps).map(weight).collect();
        Self { rate: rate.into(), taps, filters, recent: vec![0.0; taps], taken: 0, given: 0 }
    }

    fn push(&mut self, sample: f32, emit: &mut impl FnMut(f32)) {
        if self.recent.len() == 8 * self.taps {
            self.recent.drain(..7 * self.taps);
        }
        self.recent.push(sample);
        self.taken += 1;
        loop {
            let place = self.given * self.rate * PHASES / u64::from(RATE);
            if place / PHASES + self.taps as u64 / 2 >= self.taken {
                return;
            }
            let filter = &self.filters[(place % PHASES) as usize * self.taps..];
            emit(self.recent[self.recent.len() - self.taps..].iter().zip(filter).map(|(a, b)| a * b).sum());
            self.given += 1;
        }
    }
}
