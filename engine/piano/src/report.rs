//! The report tells a player what went well and badly in a finished performance.

use std::collections::BTreeMap;

use super::judge::{Event, Judge};
use super::tally::{CUE_POINTS, EXTRA_POINTS, FULL_ACCURACY, GOOD_MS, Grade, Tally};
use super::time::Ms;

pub const BIN_MS: Ms = 20;
pub const BINS: usize = (2 * GOOD_MS / BIN_MS + 1) as usize;
const WEAKEST_BARS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// This counts the hits by their error, with the earliest first. The middle bin is centred on 0.
    pub histogram: [u32; BINS],
    /// The mean is negative if the player was early.
    pub mean_error: Ms,
    /// This lists bars with their accuracies, the weakest first. It leaves out flawless bars and those that were not
    /// reached.
    pub weakest: Vec<(u32, u32)>,
}

fn bars(judge: &Judge) -> BTreeMap<u32, Tally> {
    let cues = &judge.chart.cues;
    let mut bars = BTreeMap::<u32, Tally>::new();
    for (cue, mark) in cues.iter().zip(&judge.marks) {
        let Some(grade) = mark.grade else { continue };
        let bar = bars.entry(cue.bar).or_default();
        let hold = cue.held_until().map_or(0, |_| EXTRA_POINTS);
        bar.points += grade.points() + if grade == Grade::Miss || mark.dropped_at.is_some() { 0 } else { hold };
        bar.possible += CUE_POINTS + hold;
    }
    for (at, _) in judge.events.iter().filter(|event| event.1 == Event::Stray) {
        let last = &cues[cues.partition_point(|cue| cue.at <= at + GOOD_MS).saturating_sub(1)];
        if let Some(bar) = bars.get_mut(&last.bar) {
            bar.strays += 1;
        }
    }
    bars
}

impl Report {
    pub fn of(judge: &Judge) -> Self {
        let hits = judge.marks.iter().filter(|mark| mark.grade.is_some_and(|grade| grade != Grade::Miss));
        let mut histogram = [0; BINS];
        let mut sum = 0;
        for error in hits.filter_map(|mark| mark.error) {
            histogram[((error + GOOD_MS + BIN_MS / 2) / BIN_MS) as usize] += 1;
            sum += i64::from(error);
        }
        let mut weakest: Vec<(u32, u32)> = bars(judge).iter().map(|(&bar, tally)| (bar, tally.accuracy())).collect();
        weakest.retain(|bar| bar.1 < FULL_ACCURACY);
        weakest.sort_by_key(|bar| bar.1);
        weakest.truncate(WEAKEST_BARS);
        Self { histogram, mean_error: (sum / i64::from(judge.tally.hits().max(1))) as Ms, weakest }
    }
}
