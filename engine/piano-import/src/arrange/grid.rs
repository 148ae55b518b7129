//! Moves the starts and the ends of notes to places that are easy to read.

use tessera_piano::{BEAT, Tick, Timeline};

use super::beats::{Clock, Timing};
use super::tones::moments;
use crate::piece::Tone;

/// The ways to divide a beat, each with how hard it is to read, in the units of a squared timing error.
const SIMPLE: [(Tick, f32); 8] = [(1, 0.0), (2, 1.5), (4, 4.0), (3, 5.0), (6, 9.0), (8, 11.0), (12, 18.0), (16, 22.0)];
const COMPOUND: [(Tick, f32); 8] =
    [(1, 0.0), (3, 1.5), (6, 4.5), (2, 6.0), (12, 12.0), (9, 13.0), (4, 14.0), (24, 24.0)];
/// The cost of putting two moments in one place.
const COLLISION: f32 = 8.0;
/// What it saves to divide a beat like the one before.
const HABIT: f32 = 1.5;
const FINEST: Tick = BEAT / 16;
const FINEST_MS: f32 = 40.0;

/// The beat that a tick lies in: a quarter note at most, or a dotted one.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Cell {
    /// Negative in a pickup of less than a beat.
    start: i64,
    length: Tick,
    is_compound: bool,
}

impl Cell {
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

    /// The division that fits some ticks best for what it costs to read.
    fn divide(self, ticks: &[Tick], habit: Tick, clock: &Clock) -> Tick {
        let ms = |offset| clock.timeline.ms(self.tick(offset), 100) as f32;
        let ms_per_tick = (ms(self.length) - ms(0)) / (self.tick(self.length) - self.tick(0)) as f32;
        let slack_ms = match clock.timing {
            Timing::Written => 8.0,
            Timing::Played => 25.0,
            Timing::Free => 35.0,
        };
        let cost = |(parts, difficulty): (Tick, f32)| {
            let error = |&at: &Tick| (self.snap(at, parts).abs_diff(at) as f32 * ms_per_tick / slack_ms).powi(2);
            let collisions = ticks.windows(2).filter(|it| self.snap(it[0], parts) == self.snap(it[1], parts)).count();
            let saving = if parts == habit && parts > 2 { HABIT } else { 0.0 };
            (ticks.iter().map(error).sum::<f32>() + COLLISION * collisions as f32 + difficulty - saving, parts)
        };
        let is_playable = |&(parts, _): &(Tick, f32)| {
            let step = self.length / parts;
            parts == 1 || step >= FINEST && step as f32 * ms_per_tick >= FINEST_MS
        };
        let ways = if self.is_compound { COMPOUND } else { SIMPLE };
        ways.into_iter().filter(is_playable).map(cost).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1, |best| best.1)
    }
}

/// One hand's tones, in order, with their starts on the grid. Each beat is divided in one way.
pub fn quantise(tones: Vec<Tone>, clock: &Clock) -> Vec<Tone> {
    let timeline = &clock.timeline;
    let centre = |moment: &[Tone]| moment[(moment.len() - 1) / 2].start;
    let moments: Vec<&[Tone]> = moments(&tones, timeline).map(|moment| moment.1).collect();
    let (mut placed, mut habit, mut slot) = (Vec::<Tone>::with_capacity(tones.len()), 1, 0);
    for beat in moments.chunk_by(|a, b| Cell::at(centre(a), timeline) == Cell::at(centre(b), timeline)) {
        let ticks: Vec<Tick> = beat.iter().map(|moment| centre(moment)).collect();
        let cell = Cell::at(ticks[0], timeline);
        habit = cell.divide(&ticks, habit, clock);
        for (moment, at) in beat.iter().zip(ticks) {
            let start = cell.snap(at, habit);
            if placed.last().is_none_or(|last| last.start != start) {
                slot = placed.len();
            }
            // A grace note that lands on its main note would make a clash of it.
            let earlier = placed.split_off(slot);
            placed
                .extend(earlier.into_iter().filter(|tone| tone.end() > at.max(start) + moment[0].length.min(BEAT) / 4));
            slot = slot.max(placed.len().saturating_sub(128));
            placed.extend(moment.iter().map(|tone| Tone { start, length: tone.end().max(start + 1) - start, ..*tone }));
        }
    }
    placed
}

/// Where a note is written to end. A rest is kept if it is a good part of a beat, and of the time to the next note.
pub fn end(start: Tick, released: Tick, next: Option<Tick>, timeline: &Timeline) -> Tick {
    let cell = Cell::at(released - 1, timeline);
    let is_triplet = |at: Tick| Cell::at(at, timeline) == cell && !cell.offset(at).is_multiple_of(FINEST);
    let has_thirds = cell.is_compound || is_triplet(start) || next.is_some_and(is_triplet);
    let step = if has_thirds { cell.length / 3 } else { (cell.length / 2).max(FINEST) };
    // Notes are let go early more often than late, and a long one's end is only heard to the beat.
    let is_vague = released - start > 2 * cell.length && !cell.offset(released).is_multiple_of(step);
    let unit = if is_vague { cell.length } else { step };
    let rounded = cell.tick((cell.offset(released) + unit * 4 / 5) / unit * unit);
    let end = if rounded > start { rounded } else { cell.tick((cell.offset(start) / step + 1) * step) };
    match next {
        Some(next) if next < end + step || next - end < (next - start) / 5 => next,
        _ => end,
    }
}

/// How strong a place in the bar is, from 0 for the finest to 5 for the first beat.
pub fn strength(at: Tick, timeline: &Timeline) -> u8 {
    let (meter, within, cell) = (timeline.meter_at(at), timeline.within_bar(at), Cell::at(at, timeline));
    let half = if (meter.bar() / cell.length).is_multiple_of(2) { meter.bar() / 2 } else { meter.bar() };
    let part = cell.length / if cell.is_compound { 3 } else { 2 };
    let levels = [meter.bar(), half, cell.length, part, part / 2];
    levels.into_iter().position(|level| within.is_multiple_of(level)).map_or(0, |index| 5 - index as u8)
}
