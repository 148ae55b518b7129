//! This module changes the sample rate of a sound to the transcriber's.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler, SincInterpolationParameters};

use super::error::WavError;
use crate::transcribe::RATE;

/// The converter takes this many samples at a time.
pub const CHUNK_SAMPLES: usize = 4096;

/// The filter's delay is taken out, so that no note moves in time.
pub struct RateConverter {
    resampler: Async<f32>,
    ratio: f64,
    to_skip: usize,
    taken: usize,
    emitted: usize,
}

fn failure(cause: impl ToString) -> WavError {
    WavError::Resampling(cause.to_string())
}

impl RateConverter {
    pub fn new(rate: u32) -> Result<Self, WavError> {
        let ratio = f64::from(RATE) / f64::from(rate);
        let filter = SincInterpolationParameters::default();
        let resampler = Async::new_sinc(ratio, 1.0, &filter, CHUNK_SAMPLES, 1, FixedAsync::Input).map_err(failure)?;
        Ok(Self { to_skip: resampler.output_delay(), resampler, ratio, taken: 0, emitted: 0 })
    }

    fn still_to_emit(&self) -> usize {
        (self.taken as f64 * self.ratio).round() as usize - self.emitted
    }

    /// Only the last chunk of the sound may be short.
    pub fn push(&mut self, mut chunk: Vec<f32>, emit: &mut impl FnMut(&[f32])) -> Result<(), WavError> {
        self.taken += chunk.len();
        chunk.resize(CHUNK_SAMPLES, 0.0);
        let input = InterleavedSlice::new(&chunk, 1, CHUNK_SAMPLES).map_err(failure)?;
        let output = self.resampler.process(&input, None).map_err(failure)?.take_data();
        let (skipped, rest) = output.split_at(self.to_skip.min(output.len()));
        let wanted = &rest[..self.still_to_emit().min(rest.len())];
        emit(wanted);
        self.to_skip -= skipped.len();
        self.emitted += wanted.len();
        Ok(())
    }

    /// Emits what the filter still holds.
    pub fn finish(mut self, emit: &mut impl FnMut(&[f32])) -> Result<(), WavError> {
        while self.still_to_emit() > 0 {
            self.push(Vec::new(), emit)?;
        }
        Ok(())
    }
}
