//! A profile measures how high, how thick and how busy a track is.

use tessera_piano::{BEAT, Timeline};

use super::tones::moments;
use crate::piece::Tone;

#[derive(Debug, Default)]
pub struct TrackProfile {
    /// This field and the next are the mean MIDI numbers of the highest and of the lowest note of each moment.
    pub top: f32,
    pub bottom: f32,
    /// The range is in semitones, and leaves out the highest and the lowest twentieth of the notes.
    pub range: i32,
    /// This is the share of moments at which one note sounds alone.
    pub monophony: f32,
    /// This is the share of the top line's moves that span one to five semitones.
    pub steps: f32,
    /// This is the entropy, in bits, of the top line's use of the twelve notes.
    pub variety: f32,
    pub force: f32,
    /// The piece is divided into stretches of two beats. This lists, in order, those in which the track starts a note.
    pub stretches: Vec<u32>,
}

impl TrackProfile {
    /// The tones must be sorted.
    pub fn new(tones: &[Tone], timeline: &Timeline) -> Self {
        let mut sum = Self::default();
        let mut count = 0.0;
        let mut classes = [0.0f32; 12];
        let mut held_until = 0;
        let mut last = None::<i32>;
        for (_, moment) in moments(tones, timeline) {
            let first = moment[0];
            let numbers = moment.iter().map(|tone| tone.pitch.number());
            let top = numbers.clone().max().unwrap_or(0);
            let bottom = numbers.min().unwrap_or(0);
            // A note still counts as alone if the previous one overlaps it a little, as in legato playing.
            let is_alone = top == bottom && held_until <= first.start + first.length / 2;
            let is_step = last.replace(top).is_some_and(|last| (1..=5).contains(&last.abs_diff(top)));
            held_until = moment.iter().map(Tone::end).fold(held_until, u32::max);
            sum.top += top as f32;
            sum.bottom += bottom as f32;
            sum.monophony += f32::from(is_alone);
            sum.steps += f32::from(is_step);
            sum.force += f32::from(first.force);
            sum.stretches.push(first.start / (2 * BEAT));
            classes[top as usize % 12] += 1.0;
            count += 1.0;
        }
        sum.stretches.dedup();
        let mut numbers: Vec<i32> = tones.iter().map(|tone| tone.pitch.number()).collect();
        numbers.sort_unstable();
        let usual = &numbers[numbers.len() / 20..numbers.len() - numbers.len() / 20];
        let mean = |sum: f32| sum / f32::max(count, 1.0);
        Self {
            top: mean(sum.top),
            bottom: mean(sum.bottom),
            range: usual.last().zip(usual.first()).map_or(0, |(high, low)| high - low),
            monophony: mean(sum.monophony),
            steps: mean(sum.steps),
            variety: classes.into_iter().filter(|&it| it > 0.0).map(|it| -mean(it) * mean(it).log2()).sum(),
            force: mean(sum.force),
            stretches: sum.stretches,
        }
    }

    pub fn middle(&self) -> f32 {
        (self.top + self.bottom) / 2.0
    }

    /// Tells whether the track is a tune, or anything else that lies under one hand.
    pub fn is_one_line(&self) -> bool {
        self.monophony >= 0.9 && self.range <= 26 || self.range <= 12
    }

    pub fn needs_two_hands(&self) -> bool {
        !self.is_one_line() && self.range >= 24 && self.top - self.bottom >= 4.0
    }
}
