//! What a player can learn from a finished performance.

use std::collections::BTreeMap;

use super::judge::{Event, Judge};
use super::tally::{CUE_POINTS, EXTRA_POINTS, FULL_ACCURACY, GOOD_MS, Grade, Tally};
use super::time::Ms;

pub const BIN_MS: Ms = 20;
pub const BINS: usize = (2 * GOOD_MS / BIN_MS + 1) as usize;
const WEAKEST_BARS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// Hits by their error, from the earliest. The middle bin is around 0.
    pub histogram: [u32; BINS],
    /// Early if negative.
    pub mean_error: Ms,
    /// Bars with their accuracies, the weakest first. Flawless ones and those not reached are left out.
    pub weakest: Vec<(u32, u32)>,
}

fn bars(judge: &Judge) -> BTreeMap<u32, Tally> {
    let (cues, mut bars) = (&judge.chart.cues, BTreeMap::<u32, Tally>::new());
    for (cue, mark) in cues.iter().zip(&judge.marks) {
        let Some(grade) = mark.grade else { continue };
        let (bar, hold) = (bars.entry(cue.bar).or_default(), cue.held_until().map_or(0, |_| EXTRA_POINTS));
        bar.points += grade.points() + if grade == Grade::Miss || mark.dropped_at.is_some() { 0 } else { hold };
        bar.possible += CUE_POINTS + hold;
    }
    for (at, _) in judge.events.iter().filter(|event| event.1 == Event::Stray) {
        let last = &cues[cues.partition_point(|cue| cue.at <= at + GOOD_MS).saturating_sub(1)];
        bars.entry(last.bar).and_modify(|bar| bar.strays += 1);
    }
    bars
}

impl Report {
    pub fn of(judge: &Judge) -> Self {
        let hits = judge.marks.iter().filter(|mark| mark.grade.is_some_and(|grade| grade != Grade::Miss));
        let (mut histogram, mut sum) = ([0; BINS], 0);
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
