//! This module defines beats, bars and tempos, and converts them to milliseconds.

/// Ticks measure places and lengths in a score.
pub type Tick = u32;
/// Times are in milliseconds from the start of a score. They are negative during the count-in.
pub type Ms = i32;

/// A quarter note has this many ticks. The number is divisible by 32, 3, 5 and 7.
pub const BEAT: Tick = 3360;
/// A step is an eighth note. It is one character of a compact score, and one tile of the terrain.
pub const STEP: Tick = BEAT / 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meter {
    pub count: u32,
    pub unit: u32,
}

impl Meter {
    pub const COMMON: Self = Self { count: 4, unit: 4 };

    pub fn new(count: u32, unit: u32) -> Option<Self> {
        ((1..=32).contains(&count) && unit.is_power_of_two() && unit <= 32).then_some(Self { count, unit })
    }

    pub fn bar(self) -> Tick {
        4 * BEAT / self.unit * self.count
    }

    /// Returns the length of the beat that a foot would tap. A bar of 6/8 has two such pulses.
    pub fn pulse(self) -> Tick {
        4 * BEAT / self.unit * if self.unit >= 8 && self.count.is_multiple_of(3) { 3 } else { 1 }
    }
}

/// A tempo is stored as the microseconds that a quarter note takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tempo(u32);

impl Tempo {
    pub const USUAL: Self = Self(500_000);

    /// Accepts tempos from 4 to 2,400 quarter notes a minute.
    pub fn new(micros: u64) -> Option<Self> {
        (25_000..=15_000_000).contains(&micros).then_some(Self(micros as u32))
    }

    /// Makes a tempo from quarter notes a minute, given in millionths.
    pub fn per_minute(millionths: u64) -> Option<Self> {
        Self::new((60_000_000_000_000 + millionths / 2).checked_div(millionths)?)
    }

    pub fn micros(self) -> u32 {
        self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct MeterSpan {
    /// The start is negative for a pickup bar, whose first beats are missing.
    start: i64,
    first_bar: u32,
    meter: Meter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct TempoSpan {
    start: Tick,
    /// The time before this span is in microseconds times `BEAT`, so that it is never rounded.
    elapsed: u64,
    tempo: Tempo,
}

/// A timeline holds a score's meters and tempos. Bars are counted from 0, and a pickup counts as a bar.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timeline {
    meters: Vec<MeterSpan>,
    tempos: Vec<TempoSpan>,
}

const ELAPSED_PER_MS: u64 = 1000 * BEAT as u64;

/// Returns the last span that has begun. The first span always counts as begun.
fn current<T: Copy>(spans: &[T], has_begun: impl Fn(&T) -> bool) -> T {
    spans[spans.partition_point(has_begun).saturating_sub(1)]
}

impl Timeline {
    /// `pickup` is the length of a first bar that is short, or 0.
    pub fn new(meter: Meter, pickup: Tick, tempo: Tempo) -> Self {
        let start = -i64::from((meter.bar() - pickup % meter.bar()) % meter.bar());
        Self {
            meters: vec![MeterSpan { start, first_bar: 0, meter }],
            tempos: vec![TempoSpan { start: 0, elapsed: 0, tempo }],
        }
    }

    /// Changes the meter from the start of the bar that holds this tick. Changes must come in order.
    pub fn change_meter(&mut self, at: Tick, meter: Meter) {
        let first_bar = self.bar_at(at);
        let start = self.bar_start(self.bar_at(at)).into();
        self.meters.pop_if(|last| last.first_bar == first_bar);
        if self.meters.last().is_none_or(|last| last.meter != meter) {
            self.meters.push(MeterSpan { start, first_bar, meter });
        }
    }

    /// Changes must come in order.
    pub fn change_tempo(&mut self, start: Tick, tempo: Tempo) {
        let elapsed = self.elapsed(start);
        self.tempos.pop_if(|last| last.start == start);
        if self.tempos.last().is_none_or(|last| last.tempo != tempo) {
            self.tempos.push(TempoSpan { start, elapsed, tempo });
        }
    }

    pub fn meters(&self) -> impl Iterator<Item = (Tick, Meter)> {
        self.meters.iter().map(|span| (span.start.max(0) as Tick, span.meter))
    }

    pub fn tempos(&self) -> impl Iterator<Item = (Tick, Tempo)> {
        self.tempos.iter().map(|span| (span.start, span.tempo))
    }

    fn span_at(&self, at: Tick) -> MeterSpan {
        current(&self.meters, |span| span.start <= at.into())
    }

    pub fn meter_at(&self, at: Tick) -> Meter {
        self.span_at(at).meter
    }

    pub fn tempo_at(&self, at: Tick) -> Tempo {
        current(&self.tempos, |span| span.start <= at).tempo
    }

    pub fn bar_at(&self, at: Tick) -> u32 {
        let span = self.span_at(at);
        span.first_bar + ((i64::from(at) - span.start) / i64::from(span.meter.bar())) as u32
    }

    pub fn bar_start(&self, bar: u32) -> Tick {
        let span = current(&self.meters, |span| span.first_bar <= bar);
        (span.start + i64::from(bar - span.first_bar) * i64::from(span.meter.bar())).clamp(0, Tick::MAX.into()) as Tick
    }

    /// Returns how far a tick is into its bar. A pickup's missing beats are counted too.
    pub fn within_bar(&self, at: Tick) -> Tick {
        let span = self.span_at(at);
        ((i64::from(at) - span.start) % i64::from(span.meter.bar())) as Tick
    }

    /// Returns the ticks of the pulses at and after a tick.
    pub fn pulses(&self, from: Tick) -> impl Iterator<Item = Tick> {
        let round_up = |at: Tick| {
            let pulse = self.meter_at(at).pulse();
            at.checked_add((pulse - self.within_bar(at) % pulse) % pulse)
        };
        std::iter::successors(round_up(from), move |&at| round_up(at.checked_add(1)?))
    }

    fn elapsed(&self, at: Tick) -> u64 {
        let span = current(&self.tempos, |span| span.start <= at);
        span.elapsed + u64::from(at - span.start) * u64::from(span.tempo.0)
    }

    /// Returns the time at which a tick is reached when the score is played at a percentage of its tempo.
    pub fn ms(&self, at: Tick, percent: u8) -> Ms {
        let divisor = ELAPSED_PER_MS / 100 * u64::from(percent.max(1));
        ((self.elapsed(at) + divisor / 2) / divisor).try_into().unwrap_or(Ms::MAX)
    }

    pub fn tick(&self, ms: Ms, percent: u8) -> Tick {
        let elapsed = ms.max(0) as u64 * (ELAPSED_PER_MS / 100) * u64::from(percent);
        let span = current(&self.tempos, |span| span.elapsed <= elapsed);
        (u64::from(span.start) + (elapsed - span.elapsed) / u64::from(span.tempo.0)).try_into().unwrap_or(Tick::MAX)
    }
}
