//! This module moves the starts and ends of notes to places that are easy to read.

use tessera_piano::{BEAT, Tick, Timeline};

use super::timing::{BeatGrid, Timing};
use super::tones::moments;
use crate::piece::Tone;

/// A beat can be divided into these numbers of parts. Each has a cost for being hard to read, in the units of a squared
/// timing error.
const SIMPLE_DIVISIONS: [(Tick, f32); 8] =
    [(1, 0.0), (2, 1.5), (4, 4.0), (3, 5.0), (6, 9.0), (8, 11.0), (12, 18.0), (16, 22.0)];
const COMPOUND_DIVISIONS: [(Tick, f32); 8] =
    [(1, 0.0), (3, 1.5), (6, 4.5), (2, 6.0), (12, 12.0), (9, 13.0), (4, 14.0), (24, 24.0)];
/// Putting two moments in the same place costs this much.
const COLLISION_COST: f32 = 8.0;
/// Dividing a beat like the previous one saves this much.
const SAME_DIVISION_BONUS: f32 = 1.5;
const SHORTEST_STEP: Tick = BEAT / 16;
const SHORTEST_STEP_MS: f32 = 40.0;

/// This is one beat to be divided. It is at most a quarter note, or three written beats in compound time.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Beat {
    /// The start is negative in a pickup of less than a beat.
    start: i64,
    length: Tick,
    is_compound: bool,
}

impl Beat {
    fn at(at: Tick, timeline: &Timeline) -> Self {
        let meter = timeline.meter_at(at);
        let is_compound = meter.pulse() != 4 * BEAT / meter.unit;
        let length = if is_compound { meter.pulse() } else { meter.pulse().min(BEAT) };
        Self { start: i64::from(at) - i64::from(timeline.within_bar(at) % length), length, is_compound }
    }

    fn offset(self, at: Tick) -> Tick {
        (i64::from(at) - self.start) as Tick
    }

    fn tick(self, offset: Tick) -> Tick {
        (self.start + i64::from(offset)).max(0) as Tick
    }

    fn snap(self, at: Tick, parts: Tick) -> Tick {
        let step = self.length / parts;
        self.tick((self.offset(at) + step / 2) / step * step)
    }

    /// Chooses the number of parts that best balances the timing error of these ticks against the difficulty of
    /// reading.
    fn divide(self, ticks: &[Tick], last_division: Tick, grid: &BeatGrid) -> Tick {
        let ms = |offset| grid.timeline.ms(self.tick(offset), 100) as f32;
        let ms_per_tick = (ms(self.length) - ms(0)) / (self.tick(self.length) - self.tick(0)) as f32;
        let slack_ms = match grid.timing {
            Timing::Written => 8.0,
            Timing::Played => 25.0,
            Timing::Free => 35.0,
        };
        let cost = |(parts, difficulty): (Tick, f32)| {
            let error = |&at: &Tick| (self.snap(at, parts).abs_diff(at) as f32 * ms_per_tick / slack_ms).powi(2);
            let collisions = ticks.windows(2).filter(|it| self.snap(it[0], parts) == self.snap(it[1], parts)).count();
            let saving = if parts == last_division && parts > 2 { SAME_DIVISION_BONUS } else { 0.0 };
            (ticks.iter().map(error).sum::<f32>() + COLLISION_COST * collisions as f32 + difficulty - saving, parts)
        };
        let is_playable = |&(parts, _): &(Tick, f32)| {
            let step = self.length / parts;
            parts == 1 || step >= SHORTEST_STEP && step as f32 * ms_per_tick >= SHORTEST_STEP_MS
        };
        let divisions = if self.is_compound { COMPOUND_DIVISIONS } else { SIMPLE_DIVISIONS };
        divisions.into_iter().filter(is_playable).map(cost).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1, |best| best.1)
    }
}

/// Moves the starts of one hand's sorted tones onto the grid. Each beat is divided in only one way.
pub fn quantise(tones: Vec<Tone>, grid: &BeatGrid) -> Vec<Tone> {
    let timeline = &grid.timeline;
    let centre = |moment: &[Tone]| moment[(moment.len() - 1) / 2].start;
    let moments: Vec<&[Tone]> = moments(&tones, timeline).map(|moment| moment.1).collect();
    let mut placed = Vec::<Tone>::with_capacity(tones.len());
    let mut last_division = 1;
    let mut chord_index = 0;
    for moments_in_beat in moments.chunk_by(|a, b| Beat::at(centre(a), timeline) == Beat::at(centre(b), timeline)) {
        let ticks: Vec<Tick> = moments_in_beat.iter().map(|moment| centre(moment)).collect();
        let beat = Beat::at(ticks[0], timeline);
        last_division = beat.divide(&ticks, last_division, grid);
        for (moment, at) in moments_in_beat.iter().zip(ticks) {
            let start = beat.snap(at, last_division);
            if placed.last().is_none_or(|last| last.start != start) {
                chord_index = placed.len();
            }
            // A grace note that lands on its main note is dropped, because the two would clash.
            let earlier = placed.split_off(chord_index);
            placed
                .extend(earlier.into_iter().filter(|tone| tone.end() > at.max(start) + moment[0].length.min(BEAT) / 4));
            chord_index = chord_index.max(placed.len().saturating_sub(128));
            placed.extend(moment.iter().map(|tone| Tone { start, length: tone.end().max(start + 1) - start, ..*tone }));
        }
    }
    placed
}

/// Returns the tick at which a note is written to end. A rest after it is kept only if it takes a good part of a beat,
/// and of the time until the next note.
pub fn end(start: Tick, released: Tick, next: Option<Tick>, timeline: &Timeline) -> Tick {
    let beat = Beat::at(released - 1, timeline);
    let is_triplet = |at: Tick| Beat::at(at, timeline) == beat && !beat.offset(at).is_multiple_of(SHORTEST_STEP);
    let has_thirds = beat.is_compound || is_triplet(start) || next.is_some_and(is_triplet);
    let step = if has_thirds { beat.length / 3 } else { (beat.length / 2).max(SHORTEST_STEP) };
    // Notes are released early more often than late, so ends round up. A long note's end is heard only to the nearest
    // beat.
    let is_vague = released - start > 2 * beat.length && !beat.offset(released).is_multiple_of(step);
    let unit = if is_vague { beat.length } else { step };
    let rounded = beat.tick((beat.offset(released) + unit * 4 / 5) / unit * unit);
    let end = if rounded > start { rounded } else { beat.tick((beat.offset(start) / step + 1) * step) };
    match next {
        Some(next) if next < end + step || next - end < (next - start) / 5 => next,
        _ => end,
    }
}

/// Rates how strong a place in the bar is, from 0 for the finest division to 5 for the first beat.
pub fn strength(at: Tick, timeline: &Timeline) -> u8 {
    let meter = timeline.meter_at(at);
    let within = timeline.within_bar(at);
    let beat = Beat::at(at, timeline);
    let half = if (meter.bar() / beat.length).is_multiple_of(2) { meter.bar() / 2 } else { meter.bar() };
    let part = beat.length / if beat.is_compound { 3 } else { 2 };
    let levels = [meter.bar(), half, beat.length, part, part / 2];
    levels.into_iter().position(|level| within.is_multiple_of(level)).map_or(0, |index| 5 - index as u8)
}
