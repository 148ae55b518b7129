//! This module gives the score its bars and tempos. The tempos are few and round enough to read, but stay in step with
//! the piece.

use tessera_piano::{BEAT, Ms, Tempo, Tick, Timeline};

use super::timing::{BeatGrid, Timing};
use super::tones::Chord;

/// The score may drift this far from the piece's beats. Free playing is allowed more, because its beats are themselves
/// uneven.
const MAX_DRIFT_MS: f64 = 20.0;
const MAX_FREE_DRIFT_MS: f64 = 60.0;
/// A written tempo that lasts this long is deliberate, so it starts exactly where the piece says.
const SHORTEST_DELIBERATE_TEMPO: Tick = 4 * BEAT;
/// These are the shortest and the longest quarter note that a tempo can have, in milliseconds.
const BEAT_LIMITS_MS: (f64, f64) = (25.0, 15_000.0);

/// This is the stretch of a piece that becomes the score.
pub struct Excerpt {
    pub from: Tick,
    pub length: Tick,
    pub start_ms: Ms,
    pub timeline: Timeline,
}

/// An anchor is a tick of the score with the time at which it is due.
struct Anchor {
    at: Tick,
    ms: f64,
    is_pulse: bool,
    starts_tempo: bool,
}

/// Returns a timeline with the meters between two ticks, counted from the first tick.
fn meters_between(source: &Timeline, from: Tick, to: Tick) -> Timeline {
    let meter = source.meter_at(from);
    let mut timeline = Timeline::new(meter, meter.bar() - source.within_bar(from), source.tempo_at(from));
    for (at, meter) in source.meters().filter(|&(at, _)| from < at && at < to) {
        timeline.change_meter(at - from, meter);
    }
    timeline
}

/// Returns a copy of a timeline without the changes at or after `end`.
pub fn until(source: &Timeline, end: Tick) -> Timeline {
    let mut timeline = meters_between(source, 0, end);
    for (at, tempo) in source.tempos().take_while(|&(at, _)| at < end) {
        timeline.change_tempo(at, tempo);
    }
    timeline
}

/// Returns the tempo with the fewest decimals whose beat lies within the bounds and is near `wish`. All are in
/// milliseconds.
fn roundest((shortest, longest): (f64, f64), wish: f64) -> Tempo {
    let exact = 60_000.0 / wish.clamp(shortest, longest);
    let around = |scale: f64| {
        let nearest = (exact * scale).round();
        [nearest / scale, (nearest + (exact * scale - nearest).signum()) / scale]
    };
    let is_within = |per_minute: &f64| (shortest..=longest).contains(&(60_000.0 / per_minute));
    let per_minute = [1.0, 10.0, 100.0, 1000.0].into_iter().flat_map(around).find(is_within).unwrap_or(exact);
    Tempo::per_minute((per_minute * 1e6).round() as u64).unwrap_or(Tempo::USUAL)
}

/// Adds tempos to a timeline. Each lasts through as many anchors as it can keep up with, and ends on a pulse if
/// possible.
fn add_tempos(timeline: &mut Timeline, mut anchors: &[Anchor], timing: Timing) {
    let mut from = 0;
    let max_drift = if timing == Timing::Free { MAX_FREE_DRIFT_MS } else { MAX_DRIFT_MS };
    while !anchors.is_empty() {
        let now = f64::from(timeline.ms(from, 100));
        let beat_ms = |anchor: &Anchor, off: f64| {
            ((anchor.ms + off - now) * f64::from(BEAT) / f64::from(anchor.at - from))
                .clamp(BEAT_LIMITS_MS.0, BEAT_LIMITS_MS.1)
        };
        let mut bounds = BEAT_LIMITS_MS;
        let mut run = (0, BEAT_LIMITS_MS);
        for (index, anchor) in anchors.iter().enumerate() {
            bounds = (bounds.0.max(beat_ms(anchor, -max_drift)), bounds.1.min(beat_ms(anchor, max_drift)));
            // Nobody who plays freely means a tempo with decimals.
            let needs_decimals = (60_000.0 / bounds.1).ceil() > 60_000.0 / bounds.0;
            if bounds.0 > bounds.1 || timing == Timing::Free && needs_decimals && index > 0 {
                break;
            } else if index == 0 || anchor.is_pulse || anchor.starts_tempo || !anchors[run.0].is_pulse {
                run = (index, bounds);
            }
            if anchor.starts_tempo {
                break;
            }
        }
        timeline.change_tempo(from, roundest(run.1, beat_ms(&anchors[run.0], 0.0)));
        from = anchors[run.0].at;
        anchors = &anchors[run.0 + 1..];
    }
}

/// Returns the stretch from the first chord's bar to the last chord's bar, or `None` if there are no chords.
pub fn excerpt(chords: &[Vec<Chord>; 2], grid: &BeatGrid) -> Option<Excerpt> {
    let source = &grid.timeline;
    let all = || chords.iter().flatten();
    let first = all().map(|chord| chord.start).min()?;
    let last = all().map(|chord| chord.end).max()?;
    let bar = source.bar_start(source.bar_at(first));
    let to = source.bar_start(source.bar_at(last - 1) + 1);
    // A bar that was found in free playing can start before the piece does.
    let from = if grid.origin_ms + source.ms(bar, 100) < 0 { first } else { bar };
    let start_ms = (grid.origin_ms + source.ms(from, 100)).max(0);

    let changes: Vec<Tick> = source.tempos().map(|change| change.0).chain([Tick::MAX]).collect();
    let is_deliberate =
        |pair: &&[Tick]| grid.timing == Timing::Written && pair[1] - pair[0] >= SHORTEST_DELIBERATE_TEMPO;
    let steady: Vec<Tick> = changes.windows(2).filter(is_deliberate).flatten().copied().collect();
    let pulses = source.pulses(from).take_while(|&at| at <= to);
    let mut ticks: Vec<Tick> = pulses.chain(all().map(|chord| chord.start)).filter(|&at| at > from).collect();
    ticks.sort();
    ticks.dedup();
    let anchor = |at: Tick| Anchor {
        at: at - from,
        ms: f64::from(source.ms(at, 100)) + f64::from(grid.origin_ms - start_ms),
        is_pulse: source.within_bar(at).is_multiple_of(source.meter_at(at).pulse()),
        starts_tempo: steady.binary_search(&at).is_ok(),
    };
    let mut timeline = meters_between(source, from, to);
    let anchors = ticks.into_iter().map(anchor).collect::<Vec<_>>();
    add_tempos(&mut timeline, &anchors, grid.timing);
    Some(Excerpt { from, length: to - from, start_ms, timeline })
}
