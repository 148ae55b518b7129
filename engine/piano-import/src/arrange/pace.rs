//! The score's bars and tempos: few and round enough to read, and in step with the piece.

use tessera_piano::{BEAT, Ms, Tempo, Tick, Timeline};

use super::beats::{Clock, Timing};
use super::tones::Chord;

/// How far the score may stray from the piece's beats. Those of free playing are themselves uneven.
const STRAY_MS: f64 = 20.0;
const FREE_STRAY_MS: f64 = 60.0;
/// A tempo that lasts this long is meant, and starts where the piece says.
const STEADY: Tick = 4 * BEAT;
/// The milliseconds to a quarter note that a tempo can have.
const BEAT_MS: (f64, f64) = (25.0, 15_000.0);

/// The stretch of a piece that becomes the score.
pub struct Frame {
    pub from: Tick,
    pub length: Tick,
    pub start_ms: Ms,
    pub timeline: Timeline,
}

/// A tick of the score, and the time at which it is due.
struct Anchor {
    at: Tick,
    ms: f64,
    is_pulse: bool,
    starts_tempo: bool,
}

/// The meters of a stretch, counted from its start.
fn bars(source: &Timeline, from: Tick, to: Tick) -> Timeline {
    let meter = source.meter_at(from);
    let mut timeline = Timeline::new(meter, meter.bar() - source.within_bar(from), source.tempo_at(from));
    source.meters().filter(|it| from < it.0 && it.0 < to).for_each(|(at, it)| timeline.change_meter(at - from, it));
    timeline
}

/// A timeline without its changes from a tick on.
pub fn until(source: &Timeline, end: Tick) -> Timeline {
    let mut timeline = bars(source, 0, end);
    source.tempos().take_while(|it| it.0 < end).for_each(|(at, tempo)| timeline.change_tempo(at, tempo));
    timeline
}

/// The tempo with fewest decimals whose beat lies within bounds, and is near a wish.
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

/// Gives each tempo as long a run of anchors as it can keep up with. A run ends on a pulse if it can.
fn follow(timeline: &mut Timeline, mut anchors: &[Anchor], timing: Timing) {
    let (mut from, stray) = (0, if timing == Timing::Free { FREE_STRAY_MS } else { STRAY_MS });
    while !anchors.is_empty() {
        let now = f64::from(timeline.ms(from, 100));
        let beat_ms = |anchor: &Anchor, off: f64| {
            ((anchor.ms + off - now) * f64::from(BEAT) / f64::from(anchor.at - from)).clamp(BEAT_MS.0, BEAT_MS.1)
        };
        let (mut bounds, mut run) = (BEAT_MS, (0, BEAT_MS));
        for (index, anchor) in anchors.iter().enumerate() {
            bounds = (bounds.0.max(beat_ms(anchor, -stray)), bounds.1.min(beat_ms(anchor, stray)));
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
        (from, anchors) = (anchors[run.0].at, &anchors[run.0 + 1..]);
    }
}

/// From the bar of the first chord to that of the last. `None` without any.
pub fn frame(chords: &[Vec<Chord>; 2], clock: &Clock) -> Option<Frame> {
    let (source, all) = (&clock.timeline, || chords.iter().flatten());
    let (first, last) = (all().map(|chord| chord.start).min()?, all().map(|chord| chord.end).max()?);
    let (bar, to) = (source.bar_start(source.bar_at(first)), source.bar_start(source.bar_at(last - 1) + 1));
    // A bar that was found in free playing can start before the piece does.
    let from = if clock.origin_ms + source.ms(bar, 100) < 0 { first } else { bar };
    let start_ms = (clock.origin_ms + source.ms(from, 100)).max(0);

    let changes: Vec<Tick> = source.tempos().map(|change| change.0).chain([Tick::MAX]).collect();
    let is_meant = |pair: &&[Tick]| clock.timing == Timing::Written && pair[1] - pair[0] >= STEADY;
    let steady: Vec<Tick> = changes.windows(2).filter(is_meant).flatten().copied().collect();
    let pulses = source.pulses(from).take_while(|&at| at <= to);
    let mut ticks: Vec<Tick> = pulses.chain(all().map(|chord| chord.start)).filter(|&at| at > from).collect();
    ticks.sort();
    ticks.dedup();
    let anchor = |at: Tick| Anchor {
        at: at - from,
        ms: f64::from(source.ms(at, 100)) + f64::from(clock.origin_ms - start_ms),
        is_pulse: source.within_bar(at).is_multiple_of(source.meter_at(at).pulse()),
        starts_tempo: steady.binary_search(&at).is_ok(),
    };
    let (mut timeline, anchors) = (bars(source, from, to), ticks.into_iter().map(anchor).collect::<Vec<_>>());
    follow(&mut timeline, &anchors, clock.timing);
    Some(Frame { from, length: to - from, start_ms, timeline })
}
