//! Places the obstacles and the boss.

use std::ops::Range;

use tessera_piano::{Hand, Hazard, Ms, Note, STEP, Score, Tick, terrain};

use crate::piece::Tone;

/// No kind of obstacle stays away for more bars than this, if the bass gives it a chance.
const LONGEST_ABSENCE: u32 = 3;
/// The least time between the obstacles of a lone melody.
const LONE_GAP_MS: Ms = 3000;
/// A boss has about a quarter of the bars, and at most this many.
const LONGEST_FIGHT: u32 = 8;

/// The marks for a score that has none yet.
pub fn hazards(score: &Score) -> Vec<(Tick, Hazard)> {
    if score.has(Hand::Left) { for_variety(score) } else { for_melody(score) }
}

/// Every bass note is an obstacle by its length and its direction. An even bass would always give the same one.
fn for_variety(score: &Score) -> Vec<(Tick, Hazard)> {
    let (mut marks, mut due) = (Vec::new(), [1, 2, LONGEST_ABSENCE]);
    for (note, usual) in terrain::hazards(score) {
        let bar = score.timeline.bar_at(note.start);
        let can_be = |kind: &Hazard| due[*kind as usize] <= bar && (*kind != Hazard::Volley || note.length >= STEP);
        let missed = Hazard::ALL.into_iter().filter(can_be).min_by_key(|&kind| due[kind as usize]);
        let kind = missed.filter(|_| score.timeline.within_bar(note.start) == 0).unwrap_or(usual);
        due[kind as usize] = bar + LONGEST_ABSENCE + 1;
        marks.extend((kind != usual).then_some((note.start, kind)));
    }
    marks
}

/// The left hand meets these with the low tonic, so they stand where a bar starts on a note that agrees with it.
fn for_melody(score: &Score) -> Vec<(Tick, Hazard)> {
    let agrees = |note: &&Note| matches!((note.pitch.number() - score.key.number(0)).rem_euclid(12), 0 | 4 | 7 | 9);
    let mut free_from = LONE_GAP_MS / 2;
    let has_room = |&at: &Tick| {
        let ms = score.timeline.ms(at, 100);
        let has_room = ms >= free_from && score.timeline.within_bar(at) == 0;
        free_from = if has_room { ms.saturating_add(LONE_GAP_MS) } else { free_from };
        has_room
    };
    let places = score.notes.iter().filter(agrees).map(|note| note.start).filter(has_room);
    places.zip(Hazard::ALL.into_iter().cycle()).collect()
}

/// How busy, loud and high each bar is, in standard deviations. `played` is the music before it was thinned.
fn intensities(score: &Score, played: &[Vec<Tone>; 2], from: Tick) -> Vec<f64> {
    let mut bars = vec![[0.0f64; 3]; score.bars() as usize];
    for tone in played.iter().flatten().filter(|tone| (from..from + score.length).contains(&tone.start)) {
        let [count, force, top] = &mut bars[score.timeline.bar_at(tone.start - from) as usize];
        (*count, *force, *top) = (*count + 1.0, force.max(tone.force.into()), top.max(tone.pitch.number().into()));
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

/// The most intense phrase after the first third in which the leading hand plays, and of equals the last.
pub fn boss(score: &Score, played: &[Vec<Tone>; 2], from: Tick) -> Option<Range<Tick>> {
    let (timeline, bars) = (&score.timeline, score.bars());
    let pickup = u32::from(timeline.within_bar(0) > 0);
    let length = LONGEST_FIGHT.min(1 << (bars / 4).checked_ilog2()?);
    let hand = if score.has(Hand::Right) { Hand::Right } else { Hand::Left };
    let mut is_played = vec![false; bars as usize];
    score.notes.iter().filter(|it| it.hand == hand).for_each(|it| is_played[timeline.bar_at(it.start) as usize] = true);
    let intensities = intensities(score, played, from);
    let merit = |first: u32| {
        let span = first as usize..(first + length) as usize;
        let busy = is_played[span.clone()].iter().filter(|&&it| it).count();
        let mean = intensities[span].iter().sum::<f64>() / f64::from(length);
        (busy > 0).then_some((mean + 4.0 * busy as f64 / f64::from(length) + f64::from(first) / f64::from(bars), first))
    };
    let starts = (pickup..=bars - length).step_by(length.min(4) as usize).filter(|&first| first >= bars / 3);
    let (_, first) = starts.filter_map(merit).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(timeline.bar_start(first)..timeline.bar_start(first + length))
}
