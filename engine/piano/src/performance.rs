//! A performance is a level that is being played. It counts in, pauses, waits for the player, and decides when each
//! sound is due.
//!
//! Every `clock` is a time in milliseconds on the audio clock. Frames only ask what is due, so the frame rate changes
//! no result.

use std::rc::Rc;

use super::clock::Offsets;
use super::judge::{Judge, NEAR_MS};
use super::key_range::KeyRange;
use super::level::{Level, Sound, Voice};
use super::pitch::Pitch;
use super::replay::Input;
use super::run::{Rerun, Run};
use super::score::Hand;
use super::tally::GOOD_MS;
use super::time::{BEAT, Ms};

/// Sounds are handed over this early, which covers a long frame and a wireless headphone.
const LOOKAHEAD_MS: Ms = 1500;
/// A sound that is later than this is not played.
const STALE_MS: Ms = 100;
/// This much time passes between a start and its first click, so that the audio device can start up.
const HEAD_START_MS: Ms = 350;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mode {
    Play,
    /// The music stops at each note until it is played.
    Wait,
    /// These keys are played automatically, and the player's keys are ignored.
    Watch(Rc<[Input]>),
}

#[derive(Debug)]
pub struct Performance {
    pub level: Rc<Level>,
    pub offsets: Offsets,
    pub has_metronome: bool,
    /// The ghost is an earlier performance that runs silently beside this one.
    pub ghost: Option<Rerun>,
    /// This says whether a recording is heard in place of the notes that are played automatically.
    pub has_recording: bool,
    mode: Mode,
    run: Run,
    /// These are the sounds of the keys that are being watched, in order of time.
    watched: Vec<Sound>,
    count_in: Vec<Sound>,
    /// This is the clock's time at the score's time 0, or `None` during a pause.
    origin: Option<f64>,
    /// The music continues from this time after the count-in.
    resumes_at: Ms,
    now: Ms,
    /// Every sound before this time has been handed over.
    handed_over_until: Ms,
    /// This counts the watched keys that have been played.
    inputs_played: usize,
}

/// Returns the sounds that some keys make, with the latest first.
fn sounds_of_inputs(level: &Level, inputs: &[Input]) -> Vec<Sound> {
    let mut released_at = [level.chart.span.end; Pitch::COUNT];
    let voice = |&Input { at, pitch, is_down }: &Input| {
        let length = (std::mem::replace(&mut released_at[pitch.index()], at) - at).max(1);
        let is_bass =
            level.chart.cues_near(pitch, at, GOOD_MS).any(|cue| level.chart.cues[cue].note.hand == Hand::Left);
        let force = if is_bass { Hand::Left } else { Hand::Right }.force();
        is_down.then_some(Sound { at, voice: Voice::Piano { pitch, force, length } })
    };
    inputs.iter().rev().filter_map(voice).collect()
}

impl Performance {
    /// Makes a performance that is paused at its start.
    pub fn new(level: Rc<Level>, mode: Mode, offsets: Offsets) -> Self {
        let mut watched = Vec::new();
        let mut from = level.chart.span.start;
        if let Mode::Watch(inputs) = &mode {
            watched = sounds_of_inputs(&level, inputs);
            watched.reverse();
            from = from.min(inputs.first().map_or(from, |first| first.at));
        }
        let run = Run::new(level.chart.clone());
        let count_in = Vec::new();
        let has_metronome = false;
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
            resumes_at: from,
            now: from,
            handed_over_until: from,
            inputs_played: 0,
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

    /// Returns the clock's time at the score's time 0, or `None` during a pause.
    pub fn origin(&self) -> Option<f64> {
        self.origin
    }

    /// Tells whether the music runs at its written tempo without waiting. A backing recording needs that.
    pub fn keeps_time(&self) -> bool {
        self.mode != Mode::Wait && self.level.chart.setup.tempo == 100
    }

    /// Returns how many clicks of the count-in are left, including the one that was heard last.
    pub fn count(&self) -> Option<usize> {
        let heard = self.count_in.partition_point(|click| click.at <= self.now);
        (self.is_running() && self.now < self.resumes_at && heard > 0).then(|| self.count_in.len() - heard + 1)
    }

    /// Returns the time at which the music stops to wait for the player. It never stops outside [`Mode::Wait`].
    fn waits_at(&self) -> Ms {
        self.judge().next_due().filter(|_| self.mode == Mode::Wait).unwrap_or(Ms::MAX)
    }

    pub fn is_waiting(&self) -> bool {
        self.is_running() && self.now >= self.waits_at()
    }

    /// Makes a count-in of three or four clicks that are in step with the music's pulse and end before `at`.
    fn clicks_before(&self, at: Ms) -> Vec<Sound> {
        let timeline = &self.level.score.timeline;
        let tick = self.level.tick(at + 1);
        let meter = timeline.meter_at(tick);
        let first = timeline.pulses(tick.saturating_sub(BEAT / 16)).next();
        let micros = u64::from(timeline.tempo_at(tick).micros()) * u64::from(meter.pulse()) / u64::from(BEAT);
        let pulse = ((micros / 10 / u64::from(self.level.chart.setup.tempo.max(1))) as Ms).clamp(200, 2000);
        let on_beat = self.level.ms(first.unwrap_or(tick));
        let count = if meter.bar() == 3 * meter.pulse() { 3 } else { 4 };
        let last = on_beat - pulse * ((on_beat - at).max(0) / pulse + 1);
        let click = |left: Ms| Sound { at: last - left * pulse, voice: Voice::Click { is_strong: left + 1 == count } };
        (0..count).rev().map(click).collect()
    }

    /// Continues after `delay` and a count-in. A watched performance has no count-in.
    pub fn resume(&mut self, clock: f64, delay: Ms) {
        self.count_in =
            if matches!(self.mode, Mode::Watch(_)) { Vec::new() } else { self.clicks_before(self.resumes_at) };
        self.now = self.count_in.first().map_or(self.resumes_at, |first| first.at) - HEAD_START_MS - delay;
        self.origin = Some(clock - f64::from(self.now));
        self.handed_over_until = self.now;
    }

    /// Pauses the music. The caller must silence the sounds that were already handed over. A long note whose key is
    /// down counts as held.
    pub fn pause(&mut self, clock: f64) {
        self.play_to_clock(clock);
        self.origin = None;
        self.resumes_at = self.resumes_at.max(self.now);
        self.now = self.resumes_at;
    }

    /// Moves a watched performance, and pauses it there.
    pub fn seek(&mut self, to: Ms) {
        self.run = Run::new(self.level.chart.clone());
        self.inputs_played = 0;
        self.origin = None;
        self.resumes_at = to;
        self.play_to(to);
    }

    /// Returns the score's time as the player would hear it if the music had not stopped to wait.
    fn time_without_waiting(&self, clock: f64) -> Option<f64> {
        Some(clock - self.origin? - f64::from(self.offsets.audio))
    }

    fn time(&self, clock: f64) -> Option<f64> {
        Some(self.time_without_waiting(clock)?.min(self.waits_at().into()))
    }

    fn play_to_clock(&mut self, clock: f64) {
        if let Some(time) = self.time(clock) {
            self.play_to(time.round() as Ms);
        }
    }

    fn play_to(&mut self, now: Ms) {
        let watched = if let Mode::Watch(inputs) = &self.mode { &**inputs } else { &[] };
        self.now = now;
        self.run.play_due_inputs(watched, &mut self.inputs_played, now);
        if let Some(ghost) = &mut self.ghost {
            ghost.advance(now);
        }
    }

    /// Returns the score's time to draw, which may lie between whole milliseconds.
    pub fn picture(&self, clock: f64) -> f64 {
        let shift = f64::from(self.offsets.display - self.offsets.audio);
        let time = self.origin.map_or(self.now.into(), |origin| clock - origin + shift);
        if self.is_waiting() { self.waits_at().into() } else { time.min(self.waits_at().into()) }
    }

    /// Judges everything up to now, and returns the next sounds with their times on the clock.
    pub fn advance(&mut self, clock: f64) -> Vec<(f64, Voice)> {
        self.play_to_clock(clock);
        let Some(origin) = self.origin.filter(|_| self.judge().ending.is_none()) else { return Vec::new() };
        let to = (self.now + LOOKAHEAD_MS).min(self.waits_at()).max(self.handed_over_until);
        let from = std::mem::replace(&mut self.handed_over_until, to).max(self.now - STALE_MS);
        let music = from.max(self.resumes_at)..to.min(self.level.chart.span.end);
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

    /// Returns the pitch that a key of a range plays now. That is the key's own pitch, unless a note from outside the
    /// range is due on that key.
    pub fn pitch_for_key(&self, clock: f64, key_range: &KeyRange, key: Pitch) -> Pitch {
        let Some(at) = self.time(clock).map(|time| time as Ms) else { return key };
        let chart = &self.level.chart;
        let marks = &self.run.judge().marks;
        let unplayed = chart.cues_in(at - NEAR_MS..at + NEAR_MS).filter(|&cue| marks[cue].error.is_none());
        let on_key = unplayed
            .map(|cue| chart.cues[cue])
            .filter(|it| it.note.hand == key_range.hand && key_range.fold(it.note.pitch) == key);
        on_key.min_by_key(|cue| cue.at.abs_diff(at)).map_or(key, |cue| cue.note.pitch)
    }

    /// Judges a press or a release. `clock` is the time of the key's event, however long ago that was.
    pub fn key(&mut self, clock: f64, pitch: Pitch, is_down: bool) {
        let Some(at) = self.time(clock).filter(|_| !matches!(self.mode, Mode::Watch(_))) else { return };
        let at = at.round() as Ms;
        let is_at_start = self.resumes_at == self.level.chart.span.start;
        // Keys are ignored during the count-in after a pause, except for an early press of a note that comes just after
        // it.
        let is_due =
            || self.level.chart.cues_near(pitch, at, GOOD_MS).any(|cue| self.judge().marks[cue].error.is_none());
        if at >= self.resumes_at || is_at_start || is_down && is_due() {
            let waits_at = self.waits_at();
            let time_without_waiting = self.time_without_waiting(clock).unwrap_or_default();
            self.run.input(Input { at: if is_at_start { at } else { at.max(self.resumes_at) }, pitch, is_down });
            // When the key that the music waited for arrives, the origin moves later by the length of the wait.
            let waited =
                if self.waits_at() == waits_at { 0.0 } else { (time_without_waiting - f64::from(waits_at)).max(0.0) };
            self.origin = self.origin.map(|origin| origin + waited);
        }
    }
}
