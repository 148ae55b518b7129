//! The transcriber finds the notes, the beats, the melody and the bass in a recording.

mod assemble;
mod classifier;
mod false_notes;
mod frames;
#[doc(hidden)]
pub mod listener;
#[doc(hidden)]
pub mod model;
mod noise;
mod notes;
mod parts;
mod rhythm;

use serde::{Deserialize, Serialize};

use super::piece::Piece;
use listener::Listener;
pub use model::RATE;

pub const MAX_SECONDS: u32 = 15 * 60;
const MIN_SAMPLES: usize = RATE as usize;
const MAX_SAMPLES: usize = (MAX_SECONDS * RATE) as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum NoMusic {
    #[error("the recording is silent")]
    Silence,
    #[error("no tune was heard in the recording, only noise")]
    Noise,
    #[error("the recording is shorter than a second")]
    TooShort,
    #[error("the recording is longer than {} minutes", MAX_SECONDS / 60)]
    TooLong,
}

/// The transcriber takes a recording a little at a time. Nearly all of its work is done in `push`, in proportion to the
/// samples.
#[derive(Default)]
pub struct Transcriber {
    listener: Listener,
    samples: usize,
}

impl Transcriber {
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes mono samples at `RATE`, with full scale at 1. How they are divided between calls makes no difference.
    pub fn push(&mut self, samples: &[f32]) {
        self.samples = self.samples.saturating_add(samples.len());
        if self.samples <= MAX_SAMPLES {
            self.listener.push(samples);
        }
    }

    /// The piece has no title. Its origin is negative if its first beat falls before the recording starts.
    pub fn finish(self) -> Result<Piece, NoMusic> {
        match self.samples {
            ..MIN_SAMPLES => Err(NoMusic::TooShort),
            MIN_SAMPLES..=MAX_SAMPLES => assemble::piece(&self.listener.finish()),
            _ => Err(NoMusic::TooLong),
        }
    }
}
