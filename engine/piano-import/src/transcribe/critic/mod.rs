//! A small network of our own that tells notes from overtones, echoes and drums, by the frames around a key.
//!
//! `../training/train.py` makes its weights, and `examples.py` there computes the same features.

use super::frames::{Frame, near};
use super::model::{KEYS, sigmoid};

const WIDTHS: [usize; 3] = [96, 32, 3];
const WEIGHT_UNIT: f32 = 1024.0;
/// Levels are measured from the loudest within this many frames, down to `DEPTH` steps below it.
const REFERENCE_FRAMES: isize = 8;
const DEPTH: f32 = 96.0;
/// How long after a frame a key must still be down to count as held.
pub const HELD_S: f32 = 0.06;

pub struct Verdict {
    /// The chance that a note starts about here.
    pub starts: f32,
    /// The chance that a note which started earlier is held.
    pub is_held: f32,
    /// How many frames later the note starts, if it does.
    pub delay: f32,
}

pub struct Critic {
    /// What each input reads: a plane, how many frames later, and how many keys higher.
    taps: Vec<[isize; 3]>,
    /// By input and then by output, with the biases as a last input.
    layers: [Vec<f32>; 3],
}

impl Default for Critic {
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

impl Critic {
    pub fn judge(&self, frames: &[Frame], frame: usize, key: usize) -> Verdict {
        let mut values = dense(&self.layers[0], self.features(frames, frame, key).into_iter(), WIDTHS[0]);
        for (layer, &width) in self.layers.iter().zip(&WIDTHS).skip(1) {
            values = dense(layer, values.into_iter().map(|value| value.max(0.0)), width);
        }
        Verdict { starts: sigmoid(values[0]), is_held: sigmoid(values[1]), delay: values[2] }
    }

    fn features(&self, frames: &[Frame], frame: usize, key: usize) -> Vec<f32> {
        let around = (-REFERENCE_FRAMES..=REFERENCE_FRAMES).map(|offset| near(frames, frame, offset).loudest());
        let reference = f32::from(around.max().unwrap_or(0));
        let level = |steps: u8| (f32::from(steps) - reference).max(-DEPTH) / DEPTH;
        let chance = |byte: u8| f32::from(byte) / 255.0;
        let read = |&[plane, later, higher]: &[isize; 3]| {
            let frame = near(frames, frame, later);
            let at_key = |row: &[u8]| row.get(key.wrapping_add_signed(higher)).copied().unwrap_or(0);
            match plane {
                0 => chance(at_key(&frame.starting)),
                1 => chance(at_key(&frame.sounding)),
                2 => level(at_key(&frame.levels)),
                3 => chance(frame.most_starting()),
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
        sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += input * weight);
    }
    sums
}
