//! A level being played: counting in, pausing, waiting for the player, and what is to sound when.
//!
//! Every `clock` is in milliseconds on the audio clock. Frames only ask what is due; they decide nothing.

use std::rc::Rc;

use super::clock::Offsets;
use super::judge::{Judge, NEAR_MS};
use super::level::{BASS_FORCE, Level, MELODY_FORCE, Sound, Voice};
use super::manual::Manual;
use super::pitch::Pitch;
use super::replay::Input;
use super::run::{Rerun, Run};
use super::score::Hand;
use super::tally::GOOD_MS;
use super::time::{BEAT, Ms};

/// Sounds are handed over this early, which covers a long frame and a wireless headphone.
const LOOKAHEAD_MS: Ms = 1500;
/// A sound that has been missed by more than this stays silent.
const STALE_MS: Ms = 100;
/// Between a start and its first click, for the audio device to get going.
const HEAD_START_MS: Ms = 350;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mode {
    Play,
    /// The music stops at each note until it is played.
    Wait,
    /// These keys are played, and the player's are not.
    Watch(Rc<[Input]>),
}

#[derive(Debug)]
pub struct Performance {
    pub level: Rc<Level>,
    pub offsets: Offsets,
    pub has_metronome: bool,
    /// An earlier performance that runs beside this one, and makes no sound.
    pub ghost: Option<Rerun>,
    /// Whether a recording is heard in place of the notes that play themselves.
    pub has_recording: bool,
    mode: Mode,
    run: Run,
    /// The notes of the keys that are watched, in order.
    watched: Vec<Sound>,
    count_in: Vec<Sound>,
    /// The clock at the score's time 0. `None` while paused.
    origin: Option<f64>,
    /// Where the music goes on after the count-in.
    from: Ms,
    now: Ms,
    /// Everything before this has been handed over.
    sounded: Ms,
    /// How many watched keys have been played.
    fed: usize,
}

/// The notes that some keys sound.
fn voices(level: &Level, inputs: &[Input]) -> Vec<Sound> {
    let mut lifted = [level.chart.span.end; Pitch::COUNT];
    let voice = |&Input { at, pitch, is_down }: &Input| {
        let length = (std::mem::replace(&mut lifted[pitch.index()], at) - at).max(1);
        let is_bass =
            level.chart.cues_near(pitch, at, GOOD_MS).any(|cue| level.chart.cues[cue].note.hand == Hand::Left);
        let force = if is_bass { BASS_FORCE } else { MELODY_FORCE };
        is_down.then_some(Sound { at, voice: Voice::Piano { pitch, force, length } })
    };
    inputs.iter().rev().filter_map(voice).collect()
}

impl Performance {
    /// It is paused at its start.
    pub fn new(level: Rc<Level>, mode: Mode, offsets: Offsets) -> Self {
        let (mut watched, mut from) = (Vec::new(), level.chart.span.start);
        if let Mode::Watch(inputs) = &mode {
            watched = voices(&level, inputs);
            watched.reverse();
            from = from.min(inputs.first().map_or(from, |first| first.at));
        }
        let (run, count_in, has_metronome) = (Run::new(level.chart.clone()), Vec::new(), false);
        Self {
            level,
            offsets,
            has_metronome,
            ghost: None,
            has_recording: false,
            mode,
            run,
            watched,
            count_in,
            origin: None,
            from,
            now: from,
            sounded: from,
            fed: 0,
        }
    }

    pub fn mode(&self) -> &Mode {
        &self.mode
    }

    pub fn judge(&self) -> &Judge {
        self.run.judge()
    }

    pub fn inputs(&self) -> &[Input] {
        self.run.inputs()
    }

    pub fn is_running(&self) -> bool {
        self.origin.is_some()
    }

    pub fn now(&self) -> Ms {
        self.now
    }

    /// The clock at the score's time 0, while it runs.
    pub fn origin(&self) -> Option<f64> {
        self.origin
    }

    /// A recording cannot wait, or slow down.
    pub fn keeps_time(&self) -> bool {
        self.mode != Mode::Wait && self.level.chart.setup.tempo == 100
    }

    /// How many clicks of the count-in are left, with the one last heard.
    pub fn count(&self) -> Option<usize> {
        let heard = self.count_in.partition_point(|click| click.at <= self.now);
        (self.is_running() && self.now < self.from && heard > 0).then(|| self.count_in.len() - heard + 1)
    }

    fn gate(&self) -> Ms {
        self.judge().next_due().filter(|_| self.mode == Mode::Wait).unwrap_or(Ms::MAX)
    }

    pub fn is_waiting(&self) -> bool {
        self.is_running() && self.now >= self.gate()
    }

    /// A bar of clicks on the beat, or two bars if they are short.
    fn clicks_before(&self, at: Ms) -> Vec<Sound> {
        let (timeline, tick) = (&self.level.score.timeline, self.level.tick(at + 1));
        let (meter, first) = (timeline.meter_at(tick), timeline.pulses(tick.saturating_sub(BEAT / 16)).next());
        let micros = u64::from(timeline.tempo_at(tick).micros()) * u64::from(meter.pulse()) / u64::from(BEAT);
        let pulse = ((micros / 10 / u64::from(self.level.chart.setup.tempo.max(1))) as Ms).clamp(200, 2000);
        let (on_beat, count) =
            (self.level.ms(first.unwrap_or(tick)), if meter.bar() == 3 * meter.pulse() { 3 } else { 4 });
        let last = on_beat - pulse * ((on_beat - at).max(0) / pulse + 1);
        let click = |left: Ms| Sound { at: last - left * pulse, voice: Voice::Click { is_strong: left + 1 == count } };
        (0..count).rev().map(click).collect()
    }

    /// Goes on after `delay`, and a count-in unless it is only watched.
    pub fn resume(&mut self, clock: f64, delay: Ms) {
        self.count_in = if matches!(self.mode, Mode::Watch(_)) { Vec::new() } else { self.clicks_before(self.from) };
        self.now = self.count_in.first().map_or(self.from, |first| first.at) - HEAD_START_MS - delay;
        (self.origin, self.sounded) = (Some(clock - f64::from(self.now)), self.now);
    }

    /// What has been handed over must then be silenced. A long note that is down counts as held.
    pub fn pause(&mut self, clock: f64) {
        self.reach(clock);
        (self.origin, self.from) = (None, self.from.max(self.now));
        self.now = self.from;
    }

    /// Moves a watched performance, and pauses it there.
    pub fn seek(&mut self, to: Ms) {
        (self.run, self.fed, self.origin, self.from) = (Run::new(self.level.chart.clone()), 0, None, to);
        self.play_to(to);
    }

    /// The score's time as the player hears it, had the music not waited.
    fn unhindered(&self, clock: f64) -> Option<f64> {
        Some(clock - self.origin? - f64::from(self.offsets.audio))
    }

    fn time(&self, clock: f64) -> Option<f64> {
        Some(self.unhindered(clock)?.min(self.gate().into()))
    }

    fn reach(&mut self, clock: f64) {
        self.time(clock).into_iter().for_each(|time| self.play_to(time.round() as Ms));
    }

    fn play_to(&mut self, now: Ms) {
        let watched = if let Mode::Watch(inputs) = &self.mode { &**inputs } else { &[] };
        self.now = now;
        self.run.feed(watched, &mut self.fed, now);
        self.ghost.iter_mut().for_each(|ghost| ghost.advance(now));
    }

    /// The score's time to draw, which may lie between milliseconds.
    pub fn picture(&self, clock: f64) -> f64 {
        let shift = f64::from(self.offsets.display - self.offsets.audio);
        let time = self.origin.map_or(self.now.into(), |origin| clock - origin + shift);
        if self.is_waiting() { self.gate().into() } else { time.min(self.gate().into()) }
    }

    /// Judges up to now, and gives the sounds that are next with their times on the clock.
    pub fn advance(&mut self, clock: f64) -> Vec<(f64, Voice)> {
        self.reach(clock);
        let Some(origin) = self.origin.filter(|_| self.judge().ending.is_none()) else { return Vec::new() };
        let to = (self.now + LOOKAHEAD_MS).min(self.gate()).max(self.sounded);
        let from = std::mem::replace(&mut self.sounded, to).max(self.now - STALE_MS);
        let music = from.max(self.from)..to.min(self.level.chart.span.end);
        let backing = if self.has_recording { &[] } else { &self.level.backing[..] };
        let notes = [backing, &self.watched].into_iter().flat_map(|sounds| {
            let first = sounds.partition_point(|sound| sound.at < music.start);
            sounds[first..].iter().copied().take_while(|sound| sound.at < music.end)
        });
        let timeline = &self.level.score.timeline;
        let click =
            |tick| Sound { at: self.level.ms(tick), voice: Voice::Click { is_strong: timeline.within_bar(tick) == 0 } };
        let beats = timeline.pulses(self.level.tick(music.start - 1)).map(click);
        let beats = beats.take_while(|it| self.has_metronome && it.at < music.end).filter(|it| it.at >= music.start);
        let count_in = self.count_in.iter().copied().filter(|click| (from..to).contains(&click.at));
        count_in.chain(notes).chain(beats).map(|sound| (origin + f64::from(sound.at), sound.voice)).collect()
    }

    /// The note that a key of a manual means now: its own, unless one from outside the manual is due on it.
    pub fn meaning(&self, clock: f64, manual: &Manual, key: Pitch) -> Pitch {
        let Some(at) = self.time(clock).map(|time| time as Ms) else { return key };
        let (chart, marks) = (&self.level.chart, &self.run.judge().marks);
        let open = chart.cues_in(at - NEAR_MS..at + NEAR_MS).filter(|&cue| marks[cue].error.is_none());
        let on_key = open
            .map(|cue| chart.cues[cue])
            .filter(|it| it.note.hand == manual.hand && manual.fold(it.note.pitch) == key);
        on_key.min_by_key(|cue| cue.at.abs_diff(at)).map_or(key, |cue| cue.note.pitch)
    }

    /// `clock` is that of the key's event, however long ago that was.
    pub fn key(&mut self, clock: f64, pitch: Pitch, is_down: bool) {
        let Some(at) = self.time(clock).filter(|_| !matches!(self.mode, Mode::Watch(_))) else { return };
        let (at, is_fresh) = (at.round() as Ms, self.from == self.level.chart.span.start);
        // A count-in after a pause is free to play along to, but for a note that comes just after it.
        let is_due =
            || self.level.chart.cues_near(pitch, at, GOOD_MS).any(|cue| self.judge().marks[cue].error.is_none());
        if at >= self.from || is_fresh || is_down && is_due() {
            let (gate, unhindered) = (self.gate(), self.unhindered(clock).unwrap_or_default());
            self.run.input(Input { at: if is_fresh { at } else { at.max(self.from) }, pitch, is_down });
            // The key that the music has waited for moves its start by that wait.
            let waited = if self.gate() == gate { 0.0 } else { (unhindered - f64::from(gate)).max(0.0) };
            self.origin = self.origin.map(|origin| origin + waited);
        }
    }
}
