//! The model's input is this constant-Q transform. It applies one bank of filters to nine octaves, halving the sample
//! rate for each.

use super::kernel::{LANES, transpose, weighted_sum};
use super::{BINS, FRAMES, HOP, OCTAVE};

const TAPS: usize = 256;
const LOW_PASS_VECTORS: usize = 8;
const FLOOR_POWER: f32 = 1e-10;

pub struct Spectrum {
    low_pass: Vec<f32>,
    /// These are the real and the imaginary filters of the top octave, by tap and then by bin.
    banks: [Vec<f32>; 2],
    scales: Vec<f32>,
}

impl Spectrum {
    pub fn read(numbers: &mut impl Iterator<Item = f32>) -> Self {
        let low_pass = numbers.take(TAPS).collect();
        let banks = [(); 2].map(|()| transpose(&numbers.take(OCTAVE * TAPS).collect::<Vec<_>>(), OCTAVE));
        Self { low_pass, banks, scales: numbers.take(BINS).collect() }
    }

    /// Returns the power of a window in decibels, by frame and then by bin.
    pub fn decibels(&self, window: &[f32]) -> Vec<f32> {
        let starts: Vec<usize> = (0..TAPS).map(|tap| tap * OCTAVE).collect();
        let mut decibels = vec![0.0; FRAMES * BINS];
        let mut samples = window.to_vec();
        for octave in 0..BINS.div_ceil(OCTAVE) {
            if octave > 0 {
                samples = self.halve(&samples);
            }
            let mirrored = mirror(&samples);
            let top = BINS - octave * OCTAVE;
            for (frame, row) in decibels.chunks_mut(BINS).enumerate() {
                let heard = &mirrored[frame * (HOP >> octave)..][..TAPS];
                let filter = |bank: &Vec<f32>| weighted_sum::<{ OCTAVE / LANES }>(bank, &starts, heard);
                let [real, imaginary] = self.banks.each_ref().map(filter);
                let parts = real.as_flattened().iter().zip(imaginary.as_flattened());
                // The bins are filled from the top, because the lowest octave is incomplete.
                for (bin, (real, imaginary)) in (0..top).rev().zip(parts.rev()) {
                    let power = (real * real + imaginary * imaginary) * self.scales[bin] * self.scales[bin];
                    row[bin] = 10.0 * (power + FLOOR_POWER).log10();
                }
            }
        }
        decibels
    }

    fn halve(&self, samples: &[f32]) -> Vec<f32> {
        const RUN: usize = LOW_PASS_VECTORS * LANES;
        // Even and odd samples are kept apart, so that neighbouring outputs read neighbouring values.
        let phase = samples.len() / 2 + TAPS + RUN;
        let place = |index: usize| index % 2 * phase + index / 2;
        let mut padded = vec![0.0; 2 * phase];
        for (&sample, index) in samples.iter().zip(TAPS / 2 - 1..) {
            padded[place(index)] = sample;
        }
        let starts: Vec<usize> = (0..TAPS).map(place).collect();
        let run = |first: usize| weighted_sum::<LOW_PASS_VECTORS>(&padded[first..], &starts, &self.low_pass);
        (0..phase).step_by(RUN).flat_map(run).flatten().take(samples.len() / 2).collect()
    }
}

/// Extends the samples by half a filter on each side, with their reflection.
fn mirror(samples: &[f32]) -> Vec<f32> {
    let before = samples[1..=TAPS / 2].iter().rev();
    let after = samples.iter().rev().skip(1).take(TAPS / 2);
    before.chain(samples).chain(after).copied().collect()
}
