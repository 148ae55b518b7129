//! Finds the beats and the bars of a piece that was played without a click.

use std::f32::consts::TAU;

use tessera_piano::{BEAT, Meter, Ms, Tempo, Tick, Timeline};

use super::tones::{LONGEST, moments, of_all_tracks};
use crate::piece::{Piece, Tone};

/// With fewer moments than this there is no telling where the beat is.
const FEWEST_MOMENTS: usize = 12;
/// The search takes time and memory for each frame, so a longer piece keeps its own bars.
const LONGEST_TRACKED_MS: Ms = 3_600_000;
const FRAME_MS: Ms = 10;
/// In frames: from 200 to 50 beats a minute, and the likeliest.
const PERIODS: std::ops::RangeInclusive<usize> = 30..=120;
const USUAL_PERIOD: f32 = 58.0;
/// The cost of a beat that is too long or short, for the square of the ratio's logarithm. A mean accent is 1.
const STEADINESS: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// The notes lie exactly on the piece's grid.
    Written,
    /// They lie near it.
    Played,
    /// They have nothing to do with it, and the beats were found from the notes.
    Free,
}

/// The bars and beats that a piece is written down in.
pub struct Clock {
    pub timeline: Timeline,
    /// The time in the piece of its tick 0.
    pub origin_ms: Ms,
    pub timing: Timing,
}

#[derive(Clone, Copy)]
struct Onset {
    at: Ms,
    accent: f32,
}

impl Clock {
    pub fn of(piece: &Piece) -> Self {
        let (tones, timeline) = (of_all_tracks(piece), &piece.timeline);
        let places: Vec<Tick> = moments(&tones, timeline).map(|it| timeline.within_bar(it.1[0].start)).collect();
        let exact = places.iter().filter(|place| place.is_multiple_of(BEAT / 24)).count();
        let is_recording = piece.origin_ms.is_some();
        let timing = if 10 * exact > 7 * places.len() && !is_recording { Timing::Written } else { Timing::Played };
        // Whatever transcribed a recording has found its beats.
        let may_be_free = timing == Timing::Played && !is_recording && places.len() >= FEWEST_MOMENTS;
        let is_free = may_be_free && !follows_grid(&places);
        let tracked = is_free.then(|| Self::tracked(&onsets(&tones, timeline))).flatten();
        tracked.unwrap_or_else(|| Self { timeline: timeline.clone(), origin_ms: 0, timing })
    }

    fn tracked(onsets: &[Onset]) -> Option<Self> {
        (onsets.last()?.at - onsets[0].at <= LONGEST_TRACKED_MS).then_some(())?;
        let beats = track(onsets, period(onsets));
        let tempos = beats.windows(2).map(|pair| Tempo::new(1000 * u64::from(pair[1].at.abs_diff(pair[0].at))));
        let (tempos, (count, pickup)) = (tempos.collect::<Option<Vec<Tempo>>>()?, bars(&beats));
        let mut timeline = Timeline::new(Meter::new(count, 4)?, pickup * BEAT, *tempos.first()?);
        (0..).zip(tempos).for_each(|(beat, tempo)| timeline.change_tempo(beat * BEAT, tempo));
        Some(Self { timeline, origin_ms: beats[0].at, timing: Timing::Free })
    }

    /// Tones of the piece on this clock, in order.
    pub fn place(&self, mut tones: Vec<Tone>, own: &Timeline) -> Vec<Tone> {
        let tick = |at: Tick| self.timeline.tick(own.ms(at, 100) - self.origin_ms, 100);
        for tone in tones.iter_mut().filter(|_| self.timing == Timing::Free) {
            (tone.start, tone.length) = (tick(tone.start), (tick(tone.end()) - tick(tone.start)).clamp(1, LONGEST));
        }
        tones.sort();
        tones
    }
}

/// Whether places in the bar gather round some division of the beat, by more than chance would have them.
fn follows_grid(places: &[Tick]) -> bool {
    let count = places.len() as f32;
    let closeness = |parts: u32| {
        places.iter().map(|place| (TAU * (place * parts % BEAT) as f32 / BEAT as f32).cos()).sum::<f32>() / count
    };
    [1, 2, 3, 4, 6, 8, 12].into_iter().any(|parts| closeness(parts) > 0.25 + 1.3 / count.sqrt())
}

/// Notes that are long, loud, low or many make an accent.
fn onsets(tones: &[Tone], timeline: &Timeline) -> Vec<Onset> {
    let weight = |tone: &Tone| {
        let length = (timeline.ms(tone.end(), 100) - timeline.ms(tone.start, 100)).clamp(50, 1500) as f32;
        length * (f32::from(tone.force) + 20.0) * (1.0 + (60 - tone.pitch.number()).clamp(0, 18) as f32 / 12.0)
    };
    let onset = |(at, moment): (Ms, &[Tone])| Onset { at, accent: moment.iter().map(weight).sum::<f32>().sqrt() };
    let onsets: Vec<Onset> = moments(tones, timeline).map(onset).collect();
    let mean = onsets.iter().map(|onset| onset.accent).sum::<f32>() / onsets.len() as f32;
    onsets.into_iter().map(|onset| Onset { accent: onset.accent / mean, ..onset }).collect()
}

/// The length of a beat in frames: a likely one, at whose multiples accents recur.
fn period(onsets: &[Onset]) -> f32 {
    let mut recurrence = vec![0.0f32; 5 * PERIODS.end()];
    for (index, first) in onsets.iter().enumerate() {
        for later in &onsets[index + 1..] {
            let Some(sum) = recurrence.get_mut(((later.at - first.at + FRAME_MS / 2) / FRAME_MS) as usize) else {
                break;
            };
            *sum += first.accent * later.accent;
        }
    }
    let near = |lag: f32| {
        let width = 1.5 + lag / 40.0;
        let bell = |(frame, sum): (usize, &f32)| sum * (-((frame as f32 - lag) / width).powi(2) / 2.0).exp();
        recurrence.iter().enumerate().map(bell).sum::<f32>() / width.sqrt()
    };
    let merit = |period: f32| {
        let parts = (near(period / 2.0) + near(period / 4.0) / 2.0).max(near(period / 3.0));
        let bar = near(3.0 * period).max(near(4.0 * period));
        let likelihood = (-(period / USUAL_PERIOD).log2().powi(2) / 2.0).exp();
        (near(period) + near(2.0 * period) + bar + parts) * likelihood
    };
    let merits = PERIODS.map(|period| (merit(period as f32), period as f32));
    merits.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(USUAL_PERIOD, |best| best.1)
}

/// The chain of beats that meets most accents at the steadiest pace, from at or before the first onset.
fn track(onsets: &[Onset], period: f32) -> Vec<Onset> {
    let (shortest, longest) = ((period * 0.6) as usize, (period * 1.7) as usize);
    let origin = onsets[0].at - period as Ms * FRAME_MS;
    let frame = |at: Ms| ((at - origin) / FRAME_MS) as usize;
    let (first, last) = (frame(onsets[0].at), frame(onsets[onsets.len() - 1].at));
    let mut frames: Vec<Onset> =
        (0..(last + longest) as Ms).map(|it| Onset { at: origin + it * FRAME_MS, accent: 0.0 }).collect();
    onsets.iter().for_each(|&onset| frames[frame(onset.at)] = onset);
    let costs: Vec<f32> = (0..=longest).map(|gap| STEADINESS * (gap as f32 / period).ln().powi(2)).collect();
    let mut chains: Vec<(f32, Option<usize>)> = Vec::with_capacity(frames.len());
    for (now, here) in frames.iter().enumerate() {
        let links = (shortest..=longest.min(now)).map(|gap| (chains[now - gap].0 - costs[gap], Some(now - gap)));
        let best = links.filter(|_| now > first).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, None));
        chains.push((best.0 + here.accent, best.1));
    }
    let end = (last..frames.len()).rev().max_by(|&a, &b| chains[a].0.total_cmp(&chains[b].0));
    let mut beats: Vec<Onset> = std::iter::successors(end, |&at| chains[at].1).map(|at| frames[at]).collect();
    beats.reverse();
    beats
}

/// The beats in a bar, and those before the first bar line, by which beats have the strongest accents.
fn bars(beats: &[Onset]) -> (u32, u32) {
    let merit = |&(count, pickup): &(u32, u32)| {
        let strong = beats.iter().skip(pickup as usize).step_by(count as usize);
        let mean = strong.clone().map(|beat| beat.accent).sum::<f32>() / strong.count().max(1) as f32;
        mean * if count == 4 { 1.03 } else { 1.0 } * if pickup == 0 { 1.03 } else { 1.0 }
    };
    let ways = [3, 4].into_iter().flat_map(|count| (0..count).map(move |pickup| (count, pickup)));
    ways.max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or((4, 0))
}
