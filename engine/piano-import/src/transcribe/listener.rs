//! The listener runs the network over a stream of samples, in overlapping windows.

use super::frames::Frame;
use super::model::{BINS, FRAMES, HOP, KEYS, Model, WINDOW};

/// This many frames at each end of a window lack context, and are taken from the neighbouring window instead.
const MARGIN_FRAMES: usize = 15;
const KEPT_FRAMES: usize = FRAMES - 2 * MARGIN_FRAMES;
/// This is about three steps of 16-bit audio. Dither stays below it.
const SILENT_PEAK: f32 = 1e-4;
/// Decoders overshoot full scale a little. Anything further out is damage.
const MAX_SAMPLE: f32 = 4.0;

pub struct Listener {
    model: Model,
    /// These samples are the start of the next window.
    pending: Vec<f32>,
    samples: usize,
    frames: Vec<Frame>,
}

impl Default for Listener {
    fn default() -> Self {
        Self { model: Model::default(), pending: vec![0.0; MARGIN_FRAMES * HOP], samples: 0, frames: Vec::new() }
    }
}

impl Listener {
    pub fn push(&mut self, samples: &[f32]) {
        self.samples += samples.len();
        for &sample in samples {
            self.pending.push(if sample.is_finite() { sample.clamp(-MAX_SAMPLE, MAX_SAMPLE) } else { 0.0 });
            if self.pending.len() == WINDOW {
                self.hear_window();
            }
        }
    }

    pub fn finish(mut self) -> Vec<Frame> {
        let count = self.samples.div_ceil(HOP);
        while self.frames.len() < count {
            self.hear_window();
        }
        self.frames.truncate(count);
        self.frames
    }

    /// A window that is not full is padded with silence.
    fn hear_window(&mut self) {
        let peak = self.pending.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
        if peak < SILENT_PEAK {
            self.frames.resize(self.frames.len() + KEPT_FRAMES, Frame::SILENT);
        } else {
            // The window is scaled to full level, because the spectrum's fixed floor would hide the detail of quiet
            // music.
            let mut window = vec![0.0; WINDOW];
            for (scaled, sample) in window.iter_mut().zip(&self.pending) {
                *scaled = sample / peak;
            }
            let decibels = self.model.spectrum(&window);
            let heard = self.model.activations(&decibels);
            let gain_db = -20.0 * peak.log10();
            let rows = heard.starting.chunks(KEYS).zip(heard.sounding.chunks(KEYS)).zip(decibels.chunks(BINS));
            let frames = rows.map(|((starting, sounding), powers)| Frame::new(starting, sounding, powers, gain_db));
            self.frames.extend(frames.skip(MARGIN_FRAMES).take(KEPT_FRAMES));
        }
        self.pending.drain(..self.pending.len().min(KEPT_FRAMES * HOP));
    }
}
