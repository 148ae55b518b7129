//! This module guesses how many beats a bar has, and which beat is its first.

use tessera_piano::{BEAT, Meter, Tick};

use super::accents::weight;
use crate::transcribe::notes::{self, HeardNote, TOGETHER_S};

/// Most music is in four, so three must fit this many times better.
const PREFERENCE_FOR_FOUR: f32 = 1.2;
/// Starting with a whole bar earns this bonus, in standard deviations of stress.
const WHOLE_FIRST_BAR_BONUS: f32 = 0.15;

/// Returns the meter and the length of the pickup. `beats` are times in seconds.
pub fn guess(notes: &[HeardNote], beats: &[f32]) -> (Meter, Tick) {
    let between = |from_s: f32, to_s: f32| notes::between(notes, from_s - TOGETHER_S, to_s - TOGETHER_S);
    let accents = standardised(beats.iter().map(|&at_s| weight(between(at_s, at_s + 2.0 * TOGETHER_S))).collect());
    let change = |beat: usize| {
        let [before, now, after] = [beat.saturating_sub(2), beat, (beat + 2).min(beats.len() - 1)].map(|it| beats[it]);
        contrast(between(before, now), between(now, after))
    };
    let changes = standardised((0..beats.len()).map(change).collect());
    let fit = |&(count, first): &(u32, u32)| {
        let stresses = accents.iter().zip(&changes).skip(first as usize).step_by(count as usize);
        let bars = stresses.len().max(1) as f32;
        let stress = stresses.map(|(accent, change)| accent + change).sum::<f32>() / bars;
        (stress + if first == 0 { WHOLE_FIRST_BAR_BONUS } else { 0.0 })
            / if count == 3 { PREFERENCE_FOR_FOUR } else { 1.0 }
    };
    let choices = [3, 4].into_iter().flat_map(|count| (0..count).map(move |first| (count, first)));
    let (count, first) = choices.max_by(|a, b| fit(a).total_cmp(&fit(b))).unwrap_or((4, 0));
    (Meter { count, unit: 4 }, first * BEAT)
}

/// Rates how little harmony two passages share, from 0 to 1. Silence gives 0.5.
fn contrast(before: &[HeardNote], after: &[HeardNote]) -> f32 {
    let [before, after] = [before, after].map(|notes| {
        let mut classes = [0.0; 12];
        for note in notes {
            classes[note.pitch % 12] += note.length_s();
        }
        classes
    });
    let dot = |a: &[f32; 12], b: &[f32; 12]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let size = (dot(&before, &before) * dot(&after, &after)).sqrt();
    if size > 0.0 { 1.0 - dot(&before, &after) / size } else { 0.5 }
}

fn standardised(values: Vec<f32>) -> Vec<f32> {
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    let deviation = (values.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / values.len() as f32).sqrt();
    // The floor keeps small differences between similar beats from passing for a pattern.
    values.into_iter().map(|value| (value - mean) / deviation.max(0.1)).collect()
}
