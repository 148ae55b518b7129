//! A layer is a convolution over time and pitch.

use super::FRAMES;
use super::kernel::{LANES, transpose, weighted_sums};

/// This many outputs are computed together, so that each loaded value serves them all. Loads are the bottleneck.
const GROUP: usize = 4;

/// A shape gives a layer's numbers of outputs, inputs, frames and bins.
pub type Shape = [usize; 4];

pub struct Layer {
    shape: Shape,
    /// There are this many bins of input for each bin of output.
    stride: usize,
    /// The weights are ordered by group of outputs, then by tap, then by output.
    weights: Vec<f32>,
    biases: Vec<f32>,
}

pub fn relu(value: f32) -> f32 {
    value.max(0.0)
}

pub fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

impl Layer {
    pub fn read(numbers: &mut impl Iterator<Item = f32>, shape: Shape, stride: usize) -> Self {
        let by_output: Vec<f32> = numbers.take(shape.iter().product()).collect();
        let group = GROUP.min(shape[0]);
        let taps = by_output.len() / shape[0];
        let weights = by_output.chunks(group * taps).flat_map(|weights| transpose(weights, group)).collect();
        Self { shape, stride, weights, biases: numbers.take(shape[0]).collect() }
    }

    /// The input and the output are ordered by channel, then frame, then bin. The input counts as 0 beyond its edges.
    pub fn apply(&self, input: &[f32], activate: impl Fn(f32) -> f32) -> Vec<f32> {
        // Runs of 44 and of 8 bins both divide the rows of 88 and of 264.
        if self.shape[0] == 1 {
            self.convolve::<1, 11>(input, activate)
        } else {
            self.convolve::<GROUP, 2>(input, activate)
        }
    }

    fn convolve<const OUTPUTS: usize, const VECTORS: usize>(
        &self,
        input: &[f32],
        activate: impl Fn(f32) -> f32,
    ) -> Vec<f32> {
        let [outputs, inputs, height, width] = self.shape;
        let stride = self.stride;
        let bins = input.len() / (inputs * FRAMES);
        let columns = bins / stride;
        let margin = (width - stride) / 2;

        // Each row is split into `stride` phases, so that neighbouring outputs read neighbouring values.
        let phase = columns + width / stride;
        let row = stride * phase;
        let frame = inputs * stride * phase;
        let place = |bin: usize| bin % stride * phase + bin / stride;
        let places: Vec<usize> = (margin..margin + bins).map(place).collect();
        let mut padded = vec![0.0; (FRAMES + height - 1) * frame];
        for (index, values) in input.chunks(bins).enumerate() {
            let target = &mut padded[(index % FRAMES + height / 2) * frame + index / FRAMES * row..];
            for (&place, &value) in places.iter().zip(values) {
                target[place] = value;
            }
        }

        let start = |tap: usize| tap / width % height * frame + tap / (width * height) * row + place(tap % width);
        let starts: Vec<usize> = (0..inputs * height * width).map(start).collect();
        let mut output = vec![0.0; outputs * FRAMES * columns];
        for (group, weights) in self.weights.as_chunks::<OUTPUTS>().0.chunks(starts.len()).enumerate() {
            for time in 0..FRAMES {
                for column in (0..columns).step_by(VECTORS * LANES) {
                    let sums = weighted_sums::<OUTPUTS, VECTORS>(&padded[time * frame + column..], &starts, weights);
                    for (sums, channel) in sums.iter().zip(group * OUTPUTS..) {
                        let run = &mut output[(channel * FRAMES + time) * columns + column..][..VECTORS * LANES];
                        let bias = self.biases[channel];
                        for (value, sum) in run.iter_mut().zip(sums.as_flattened()) {
                            *value = activate(sum + bias);
                        }
                    }
                }
            }
        }
        output
    }
}
