//! This module runs Spotify's Basic Pitch network, which finds the keys that start and sound in two seconds of audio.
//!
//! The `README.md` in this folder gives the origin and the licence of its weights.

mod kernel;
mod layer;
mod spectrum;

pub use layer::sigmoid;
use layer::{Layer, relu};
use spectrum::Spectrum;

/// The network takes this many samples a second.
pub const RATE: u32 = 22_050;
/// The network takes this many samples at once.
pub const WINDOW: usize = 43_844;
/// Frames are this many samples apart. The first frame is centred on the first sample.
pub const HOP: usize = 256;
pub const FRAMES: usize = 172;
/// The network has an output for each key of a piano.
pub const KEYS: usize = 88;
/// This is the MIDI number of the lowest key, which is also the pitch of the lowest bin.
pub const LOWEST_PITCH: usize = 21;
pub const BINS_PER_KEY: usize = 3;
pub const BINS: usize = 309;
const OCTAVE: usize = 12 * BINS_PER_KEY;

/// Half of a pitch's frequency and its first seven harmonics lie this many bins above it.
const HARMONICS: [isize; 8] = [-36, 0, 36, 57, 72, 84, 93, 101];
/// These two numbers are the spectrum's batch normalisation, as it was trained.
const INPUT_SCALE: f32 = 2.480_741;
const INPUT_OFFSET: f32 = -0.876_918_3;

/// The values run from 0 to 1, and are ordered by frame and then by key.
pub struct Activations {
    pub sounding: Vec<f32>,
    pub starting: Vec<f32>,
}

pub struct Model {
    spectrum: Spectrum,
    contour: [Layer; 2],
    sounding: [Layer; 2],
    starting: [Layer; 2],
}

impl Default for Model {
    fn default() -> Self {
        let numbers = &mut include_bytes!("weights.bin").as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        Self {
            spectrum: Spectrum::read(numbers),
            contour: [Layer::read(numbers, [8, 8, 3, 39], 1), Layer::read(numbers, [1, 8, 5, 5], 1)],
            sounding: [Layer::read(numbers, [32, 1, 7, 7], BINS_PER_KEY), Layer::read(numbers, [1, 32, 7, 3], 1)],
            starting: [Layer::read(numbers, [32, 8, 5, 5], BINS_PER_KEY), Layer::read(numbers, [1, 33, 3, 3], 1)],
        }
    }
}

impl Model {
    /// Returns a window's power in decibels, by frame and then by bin.
    pub fn spectrum(&self, window: &[f32]) -> Vec<f32> {
        assert_eq!(window.len(), WINDOW);
        self.spectrum.decibels(window)
    }

    /// Runs the network on the result of [`Self::spectrum`].
    pub fn activations(&self, decibels: &[f32]) -> Activations {
        let stack = stack_harmonics(decibels);
        let contour = self.contour[1].apply(&self.contour[0].apply(&stack, relu), sigmoid);
        let sounding = self.sounding[1].apply(&self.sounding[0].apply(&contour, relu), sigmoid);
        let evidence = [&sounding[..], &self.starting[0].apply(&stack, relu)].concat();
        Activations { sounding, starting: self.starting[1].apply(&evidence, sigmoid) }
    }
}

/// Makes one channel for each harmonic, shifted down to its fundamental. It also scales every window to the same range
/// of power.
fn stack_harmonics(decibels: &[f32]) -> Vec<f32> {
    let (low, high) = decibels.iter().fold((f32::MAX, f32::MIN), |(low, high), &it| (low.min(it), high.max(it)));
    let scale = if high > low { INPUT_SCALE / (high - low) } else { 0.0 };
    let mut stack = Vec::with_capacity(HARMONICS.len() * FRAMES * KEYS * BINS_PER_KEY);
    for shift in HARMONICS {
        for row in decibels.chunks(BINS) {
            let harmonic = |bin: usize| row.get(bin.wrapping_add_signed(shift));
            let normalise = |power: &f32| (power - low) * scale + INPUT_OFFSET;
            stack.extend((0..KEYS * BINS_PER_KEY).map(|bin| harmonic(bin).map_or(0.0, normalise)));
        }
    }
    stack
}
