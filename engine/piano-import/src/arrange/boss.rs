//! This module chooses the bars of an arrangement's boss fight.

use std::ops::Range;

use tessera_piano::{Hand, Score, Tick};

use crate::piece::Tone;

/// A boss has about a quarter of the bars, and at most this many.
const LONGEST_FIGHT: u32 = 8;

/// Rates how busy, loud and high each bar is, in standard deviations. `played` is the music before it was thinned.
fn intensities(score: &Score, played: &[Vec<Tone>; 2], from: Tick) -> Vec<f64> {
    let mut bars = vec![[0.0f64; 3]; score.bars() as usize];
    for tone in played.iter().flatten().filter(|tone| (from..from + score.length).contains(&tone.start)) {
        let [count, force, top] = &mut bars[score.timeline.bar_at(tone.start - from) as usize];
        *count += 1.0;
        *force = force.max(tone.force.into());
        *top = top.max(tone.pitch.number().into());
    }
    let sounding = || bars.iter().filter(|bar| bar[0] > 0.0);
    let count = sounding().count().max(1) as f64;
    let scales = [0, 1, 2].map(|kind| {
        let mean = sounding().map(|bar| bar[kind]).sum::<f64>() / count;
        (mean, 1.0 + (sounding().map(|bar| (bar[kind] - mean).powi(2)).sum::<f64>() / count).sqrt())
    });
    let sum =
        |bar: &[f64; 3]| bar.iter().zip(scales).map(|(it, (mean, spread))| ((it - mean) / spread).max(-3.0)).sum();
    bars.iter().map(sum).collect()
}

/// Chooses the most intense phrase after the first third in which the leading hand plays. The last of equal phrases
/// wins.
pub fn choose_bars(score: &Score, played: &[Vec<Tone>; 2], from: Tick) -> Option<Range<Tick>> {
    let timeline = &score.timeline;
    let bars = score.bars();
    let pickup = u32::from(timeline.within_bar(0) > 0);
    let length = LONGEST_FIGHT.min(1 << (bars / 4).checked_ilog2()?);
    let hand = if score.has(Hand::Right) { Hand::Right } else { Hand::Left };
    let mut is_played = vec![false; bars as usize];
    for note in score.notes.iter().filter(|note| note.hand == hand) {
        is_played[timeline.bar_at(note.start) as usize] = true;
    }
    let intensities = intensities(score, played, from);
    let rating = |first: u32| {
        let span = first as usize..(first + length) as usize;
        let busy = is_played[span.clone()].iter().filter(|&&it| it).count();
        let mean = intensities[span].iter().sum::<f64>() / f64::from(length);
        (busy > 0).then_some((mean + 4.0 * busy as f64 / f64::from(length) + f64::from(first) / f64::from(bars), first))
    };
    let starts = (pickup..=bars - length).step_by(length.min(4) as usize).filter(|&first| first >= bars / 3);
    let (_, first) = starts.filter_map(rating).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(timeline.bar_start(first)..timeline.bar_start(first + length))
}
