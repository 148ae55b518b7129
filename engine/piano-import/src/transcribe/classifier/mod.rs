//! The classifier is Tessera's own small network. It tells notes from overtones, echoes and drums by the frames around
//! a key.
//!
//! This crate's `training/train.py` makes the weights, and `training/examples.py` must compute the same features.

use super::frames::{Frame, frame_at};
use super::model::{KEYS, sigmoid};

const WIDTHS: [usize; 3] = [96, 32, 3];
const WEIGHT_UNIT: f32 = 1024.0;
/// Levels are measured from the loudest within this many frames, down to `DEPTH` steps below it.
const REFERENCE_FRAMES: isize = 8;
const DEPTH: f32 = 96.0;
/// A key counts as held if it is still down this long after a frame.
pub const HELD_S: f32 = 0.06;

pub struct Verdict {
    /// This is the probability that a note starts about here.
    pub starts: f32,
    /// This is the probability that a note which started earlier is still held.
    pub is_held: f32,
    /// If a note starts, it does so this many frames later.
    pub delay: f32,
}

pub struct Classifier {
    /// Each input reads one value, given as a plane, an offset in frames and an offset in keys.
    taps: Vec<[isize; 3]>,
    /// Each layer's weights are ordered by input and then by output, with the biases as a last input.
    layers: [Vec<f32>; 3],
}

impl Default for Classifier {
    fn default() -> Self {
        let numbers = &mut include_bytes!("weights.bin").as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes));
        let count = numbers.next().unwrap_or(0) as usize;
        let taps = numbers.take(3 * count).map(isize::from).collect::<Vec<_>>().as_chunks().0.to_vec();
        let mut inputs = count + 1;
        let layers = WIDTHS.map(|width| {
            let size = (std::mem::replace(&mut inputs, width) + 1) * width;
            numbers.take(size).map(|weight| f32::from(weight) / WEIGHT_UNIT).collect()
        });
        Self { taps, layers }
    }
}

impl Classifier {
    pub fn judge(&self, frames: &[Frame], frame: usize, key: usize) -> Verdict {
        let mut values = dense(&self.layers[0], self.features(frames, frame, key).into_iter(), WIDTHS[0]);
        for (layer, &width) in self.layers.iter().zip(&WIDTHS).skip(1) {
            values = dense(layer, values.into_iter().map(|value| value.max(0.0)), width);
        }
        Verdict { starts: sigmoid(values[0]), is_held: sigmoid(values[1]), delay: values[2] }
    }

    fn features(&self, frames: &[Frame], frame: usize, key: usize) -> Vec<f32> {
        let around = (-REFERENCE_FRAMES..=REFERENCE_FRAMES).map(|offset| frame_at(frames, frame, offset).loudest());
        let reference = f32::from(around.max().unwrap_or(0));
        let level = |steps: u8| (f32::from(steps) - reference).max(-DEPTH) / DEPTH;
        let probability = |byte: u8| f32::from(byte) / 255.0;
        let read = |&[plane, later, higher]: &[isize; 3]| {
            let frame = frame_at(frames, frame, later);
            let at_key = |row: &[u8]| row.get(key.wrapping_add_signed(higher)).copied().unwrap_or(0);
            match plane {
                0 => probability(at_key(&frame.starting)),
                1 => probability(at_key(&frame.sounding)),
                2 => level(at_key(&frame.levels)),
                3 => probability(frame.most_starting()),
                4 => level(frame.loudest()),
                _ => level(frame.treble()),
            }
        };
        self.taps.iter().map(read).chain([key as f32 / KEYS as f32]).collect()
    }
}

fn dense(weights: &[f32], inputs: impl Iterator<Item = f32>, width: usize) -> Vec<f32> {
    let mut sums = vec![0.0; width];
    for (input, row) in inputs.chain([1.0]).zip(weights.chunks(width)) {
        for (sum, weight) in sums.iter_mut().zip(row) {
            *sum += input * weight;
        }
    }
    sums
}
