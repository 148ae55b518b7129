//! This module finds the beats and bars of a piece that was played without a metronome, from its accents.

use tessera_piano::{BEAT, Meter, Ms, Tempo, Timeline};

use super::tones::moments;
use crate::piece::Tone;

/// The search takes time and memory for each frame, so a longer piece keeps its own bars.
const LONGEST_TRACKED_MS: Ms = 3_600_000;
const FRAME_MS: Ms = 10;
/// A beat lasts this many frames, which is 200 to 50 beats a minute.
const PERIODS: std::ops::RangeInclusive<usize> = 30..=120;
const USUAL_PERIOD: f32 = 58.0;
/// A beat that is too long or too short costs this much times the square of the ratio's logarithm. The mean accent is
/// worth 1.
const UNSTEADINESS_COST: f32 = 8.0;

#[derive(Clone, Copy)]
struct Onset {
    at: Ms,
    accent: f32,
}

/// Returns a timeline that follows the playing, and the time in the piece at which its tick 0 falls.
pub fn find_beats(tones: &[Tone], own: &Timeline) -> Option<(Timeline, Ms)> {
    let onsets = onsets(tones, own);
    if onsets.last()?.at - onsets[0].at > LONGEST_TRACKED_MS {
        return None;
    }
    let beats = follow_beats(&onsets, period(&onsets));
    let tempos = beats.windows(2).map(|pair| Tempo::new(1000 * u64::from(pair[1].at.abs_diff(pair[0].at))));
    let tempos = tempos.collect::<Option<Vec<Tempo>>>()?;
    let (count, pickup) = guess_bars(&beats);
    let mut timeline = Timeline::new(Meter::new(count, 4)?, pickup * BEAT, *tempos.first()?);
    for (beat, tempo) in (0..).zip(tempos) {
        timeline.change_tempo(beat * BEAT, tempo);
    }
    Some((timeline, beats[0].at))
}

/// Returns an onset for each moment. Its accent is stronger if its notes are long, loud, low or many.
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

/// Returns the length of a beat in frames. It prefers a common length at whose multiples the accents recur.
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
    let rating = |period: f32| {
        let parts = (near(period / 2.0) + near(period / 4.0) / 2.0).max(near(period / 3.0));
        let bar = near(3.0 * period).max(near(4.0 * period));
        let likelihood = (-(period / USUAL_PERIOD).log2().powi(2) / 2.0).exp();
        (near(period) + near(2.0 * period) + bar + parts) * likelihood
    };
    let ratings = PERIODS.map(|period| (rating(period as f32), period as f32));
    ratings.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(USUAL_PERIOD, |best| best.1)
}

/// Returns the chain of beats that meets the most accents at the steadiest pace. It starts at or before the first
/// onset.
fn follow_beats(onsets: &[Onset], period: f32) -> Vec<Onset> {
    let shortest = (period * 0.6) as usize;
    let longest = (period * 1.7) as usize;
    let origin = onsets[0].at - period as Ms * FRAME_MS;
    let frame = |at: Ms| ((at - origin) / FRAME_MS) as usize;
    let first = frame(onsets[0].at);
    let last = frame(onsets[onsets.len() - 1].at);
    let mut frames: Vec<Onset> =
        (0..(last + longest) as Ms).map(|it| Onset { at: origin + it * FRAME_MS, accent: 0.0 }).collect();
    for &onset in onsets {
        frames[frame(onset.at)] = onset;
    }
    let costs: Vec<f32> = (0..=longest).map(|gap| UNSTEADINESS_COST * (gap as f32 / period).ln().powi(2)).collect();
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

/// Returns the number of beats in a bar and the number before the first bar line, chosen so that bars start on the
/// strongest accents.
fn guess_bars(beats: &[Onset]) -> (u32, u32) {
    let rating = |&(count, pickup): &(u32, u32)| {
        let strong = beats.iter().skip(pickup as usize).step_by(count as usize);
        let mean = strong.clone().map(|beat| beat.accent).sum::<f32>() / strong.count().max(1) as f32;
        mean * if count == 4 { 1.03 } else { 1.0 } * if pickup == 0 { 1.03 } else { 1.0 }
    };
    let ways = [3, 4].into_iter().flat_map(|count| (0..count).map(move |pickup| (count, pickup)));
    ways.max_by(|a, b| rating(a).total_cmp(&rating(b))).unwrap_or((4, 0))
}
