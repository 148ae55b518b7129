//! A performance on screen: its phase, the keys that are down, and the sounds that are due.
//!
//! Play, replays and every preview each have one. Every `clock` is in milliseconds on the audio clock.

use std::cell::RefCell;
use std::rc::Rc;

use tessera_piano::clock::Offsets;
use tessera_piano::key_range::KeyRange;
use tessera_piano::{Hand, Hands, Key, Ms, Performance, Pitch, Score, Setup, Voice};

use super::plan::flawless_performance;
use super::song::world_by_key;
use super::strokes::{Action, Source, Stroke};
use crate::kit::model::Model;
use crate::kit::model::phase::Phase;

/// The hero falls or cheers for this long before the performance is over.
const FINALE_MS: Ms = 1100;
/// A key lights up this long before its note.
const HINT_MS: Ms = 700;
/// The position that components see moves in steps of this size, so that they are not drawn at every frame.
const POSITION_STEP_MS: Ms = 250;

/// The canvas shares the performance, so that it can paint again when its size changes.
pub type SharedPerformance = Rc<RefCell<Performance>>;

/// What the components around the canvas show.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hud {
    pub health: i32,
    /// There is no accuracy until something has been judged.
    pub accuracy: Option<u32>,
    pub combo: u32,
    pub position: Ms,
    pub is_waiting: bool,
}

/// The slots of one hand's row that are down and that are due, as bits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LitKeys {
    pub down: u32,
    pub due: u32,
}

/// The rows of the on-screen piano, and the key signature in which their notes are named.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyboardLayout {
    pub key_ranges: Vec<KeyRange>,
    pub key: Key,
}

impl Default for KeyboardLayout {
    fn default() -> Self {
        Self { key_ranges: Vec::new(), key: Key::C }
    }
}

struct HeldNote {
    source: Source,
    pitch: Pitch,
    /// A MIDI key belongs to neither hand's row.
    hand: Option<Hand>,
}

#[derive(Debug)]
pub enum Event {
    /// Shows a performance that stands still, in the scenery of a world.
    Load {
        performance: Box<Performance>,
        world: usize,
    },
    SetKeyboard(KeyboardLayout),
    Play {
        delay: Ms,
    },
    /// Answers [`Effect::PrepareSound`].
    SoundReady {
        clock: f64,
        offsets: Offsets,
    },
    /// Answers [`Effect::StartRecording`].
    RecordingStarted {
        is_heard: bool,
    },
    /// Pauses, and releases every key, because a page without the focus is told of no release.
    Pause {
        clock: f64,
    },
    /// The player has pressed the button that both plays and pauses.
    Toggle {
        clock: f64,
    },
    /// Makes a performance that has not started look as if the player had paused it.
    Hold,
    /// Moves a watched performance, which goes on from there if it was playing.
    Seek(Ms),
    Stroke(Stroke),
    Frame {
        clock: f64,
    },
    /// The sound has stopped for a while, or has moved to another device.
    ClockJumped {
        from: f64,
        to: f64,
    },
}

impl Event {
    /// Loads a score that plays itself, with all the hands that it has.
    pub fn load_for_listening(score: &Score) -> Self {
        let hands = score.hand_choices().into_iter().max_by_key(|&hands| hands as u8).unwrap_or(Hands::Right);
        Self::Load { performance: Box::new(flawless_performance(score, Setup::new(hands))), world: world_by_key(score) }
    }
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    Loaded {
        world: usize,
    },
    Repaint,
    PrepareSound,
    CancelPreparation,
    /// Starts the backing recording, if there is one. The score's time 0 is at `origin` on the audio clock.
    StartRecording {
        origin: f64,
        position: Ms,
    },
    FadeRecording,
    Schedule {
        clock: f64,
        voice: Voice,
    },
    /// Stops everything that was scheduled.
    Silence,
    Strike {
        pitch: Pitch,
        force: u8,
        hand: Option<Hand>,
    },
    Release(Pitch),
    /// This comes once for a performance that reaches its end, even if the player pauses or leaves in the finale.
    Ended {
        is_interrupted: bool,
    },
}

#[derive(Default)]
pub struct Playback {
    performance: Option<SharedPerformance>,
    phase: Phase,
    keyboard: KeyboardLayout,
    held_notes: Vec<HeldNote>,
    /// The delay of a start that is waiting for its sounds to be made.
    pending_delay: Option<Ms>,
}

impl Model for Playback {
    type Event = Event;
    type Effect = Effect;

    fn update(&mut self, event: Event) -> Vec<Effect> {
        let mut effects = Vec::new();
        match event {
            Event::Load { performance, world } => {
                self.stop(Phase::Ready, &mut effects);
                self.performance = Some(Rc::new(RefCell::new(*performance)));
                effects.push(Effect::Loaded { world });
            }
            Event::SetKeyboard(keyboard) => self.keyboard = keyboard,
            Event::Play { delay } => self.play(delay, &mut effects),
            Event::SoundReady { clock, offsets } => {
                if let Some(delay) = self.pending_delay.take() {
                    self.change(|performance| performance.offsets = offsets);
                    self.resume(clock, delay, &mut effects);
                }
            }
            Event::RecordingStarted { is_heard } => self.change(|performance| performance.has_recording = is_heard),
            Event::Pause { clock } => self.pause(clock, &mut effects),
            Event::Toggle { clock } if self.phase == Phase::Playing => self.pause(clock, &mut effects),
            Event::Toggle { .. } => {
                if self.has_ending() {
                    self.seek(0, &mut effects);
                }
                self.play(0, &mut effects);
            }
            Event::Hold => self.stop(Phase::Paused, &mut effects),
            Event::Seek(to) => self.seek(to, &mut effects),
            Event::Stroke(stroke) => self.stroke(stroke, &mut effects),
            Event::Frame { clock } => self.advance(clock, &mut effects),
            Event::ClockJumped { from, to } => {
                // What was scheduled is out of step now, so the player is counted in again.
                if self.with_performance(Performance::is_running) == Some(true) && !self.has_ending() {
                    effects.push(Effect::Silence);
                    self.change(|performance| performance.pause(from));
                    self.resume(to, 0, &mut effects);
                }
            }
        }
        effects
    }
}

impl Playback {
    pub fn performance(&self) -> Option<SharedPerformance> {
        self.performance.clone()
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    pub fn keyboard(&self) -> &KeyboardLayout {
        &self.keyboard
    }

    pub fn has_key_down(&self) -> bool {
        !self.held_notes.is_empty()
    }

    pub fn with_performance<T>(&self, read: impl FnOnce(&Performance) -> T) -> Option<T> {
        self.performance.as_ref().map(|performance| read(&performance.borrow()))
    }

    pub fn hud(&self) -> Hud {
        let hud = |performance: &Performance| {
            let (judge, now) = (performance.judge(), performance.now());
            Hud {
                health: judge.health,
                accuracy: judge.accuracy(),
                combo: judge.tally.combo,
                position: if self.phase == Phase::Playing { now - now.rem_euclid(POSITION_STEP_MS) } else { now },
                is_waiting: performance.is_waiting(),
            }
        };
        self.with_performance(hud).unwrap_or_default()
    }

    /// The lit keys of the right hand's row and of the left hand's.
    pub fn lit_keys(&self) -> [LitKeys; 2] {
        let mut rows = [LitKeys::default(); 2];
        for key_range in &self.keyboard.key_ranges {
            let row = &mut rows[key_range.hand as usize];
            for note in &self.held_notes {
                row.down |= match note.hand {
                    Some(hand) if hand == key_range.hand => slot_bit(key_range, key_range.fold(note.pitch)),
                    Some(_) => 0,
                    None => slot_bit(key_range, note.pitch),
                };
            }
            row.due = self.with_performance(|performance| due_slots(performance, key_range)).unwrap_or(0);
        }
        rows
    }

    fn change(&mut self, change: impl FnOnce(&mut Performance)) {
        if let Some(performance) = &self.performance {
            change(&mut performance.borrow_mut());
        }
    }

    fn has_ending(&self) -> bool {
        self.with_performance(|performance| performance.judge().ending.is_some()) == Some(true)
    }

    fn stop(&mut self, phase: Phase, effects: &mut Vec<Effect>) {
        self.phase = phase;
        self.pending_delay = None;
        effects.extend([Effect::CancelPreparation, Effect::Silence]);
    }

    fn play(&mut self, delay: Ms, effects: &mut Vec<Effect>) {
        if self.performance.is_some() && self.phase != Phase::Playing {
            self.phase = Phase::Playing;
            self.pending_delay = Some(delay);
            effects.push(Effect::PrepareSound);
        }
    }

    fn resume(&mut self, clock: f64, delay: Ms, effects: &mut Vec<Effect>) {
        self.change(|performance| {
            performance.resume(clock, delay);
            performance.has_recording = false;
            if let Some(origin) = performance.origin().filter(|_| performance.keeps_time()) {
                effects.push(Effect::StartRecording { origin, position: performance.now() });
            }
        });
    }

    fn pause(&mut self, clock: f64, effects: &mut Vec<Effect>) {
        if self.phase == Phase::Playing {
            self.stop(Phase::Paused, effects);
            self.change(|performance| performance.pause(clock));
            if self.has_ending() {
                self.phase = Phase::Over;
                effects.push(Effect::Ended { is_interrupted: true });
            }
        }
        effects.extend(self.held_notes.drain(..).map(|note| Effect::Release(note.pitch)));
    }

    fn seek(&mut self, to: Ms, effects: &mut Vec<Effect>) {
        let was_playing = self.phase == Phase::Playing;
        self.stop(Phase::Paused, effects);
        self.change(|performance| performance.seek(to));
        effects.push(Effect::Repaint);
        if was_playing {
            self.play(0, effects);
        }
    }

    fn stroke(&mut self, Stroke { source, action, at }: Stroke, effects: &mut Vec<Effect>) {
        if let Some(index) = self.held_notes.iter().position(|note| note.source == source) {
            // A MIDI piano that layers two sounds sends each note twice.
            if matches!(action, Action::PressPitch { .. }) {
                return;
            }
            let pitch = self.held_notes.remove(index).pitch;
            if self.held_notes.iter().all(|note| note.pitch != pitch) {
                effects.push(Effect::Release(pitch));
                self.change(|performance| performance.key(at, pitch, false));
            }
        }
        let (pitch, force, hand) = match action {
            Action::Release => return,
            Action::PressPitch { pitch, force } => (pitch, force, None),
            Action::PressSlot((hand, slot)) => {
                let Some(pitch) = self.pitch_of_slot(hand, slot, at) else { return };
                (pitch, hand.force(), Some(hand))
            }
        };
        effects.push(Effect::Strike { pitch, force, hand });
        self.held_notes.push(HeldNote { source, pitch, hand });
        self.change(|performance| performance.key(at, pitch, true));
    }

    fn pitch_of_slot(&self, hand: Hand, slot: usize, clock: f64) -> Option<Pitch> {
        let key_range = self.keyboard.key_ranges.iter().find(|key_range| key_range.hand == hand)?;
        let key = key_range.pitch(slot)?;
        Some(self.with_performance(|performance| performance.pitch_for_key(clock, key_range, key)).unwrap_or(key))
    }

    fn advance(&mut self, clock: f64, effects: &mut Vec<Effect>) {
        let Some(performance) = self.performance.as_ref().filter(|_| self.phase == Phase::Playing) else { return };
        let mut performance = performance.borrow_mut();
        effects.extend(performance.advance(clock).into_iter().map(|(clock, voice)| Effect::Schedule { clock, voice }));
        let Some((ended_at, _)) = performance.judge().ending else { return };
        if ended_at < performance.level.chart.span.end {
            effects.push(Effect::Silence);
        }
        if performance.now() >= ended_at + FINALE_MS {
            performance.pause(clock);
            self.phase = Phase::Over;
            self.pending_delay = None;
            effects.extend([Effect::CancelPreparation, Effect::FadeRecording, Effect::Ended { is_interrupted: false }]);
        }
    }
}

fn slot_bit(key_range: &KeyRange, pitch: Pitch) -> u32 {
    key_range.slot(pitch).map_or(0, |slot| 1 << slot)
}

/// The slots of a hand's next note or chord, if that comes soon.
fn due_slots(performance: &Performance, key_range: &KeyRange) -> u32 {
    if !performance.is_running() {
        return 0;
    }
    let (judge, now) = (performance.judge(), performance.now());
    let soon = judge.chart.cues_in(judge.next_due().unwrap_or(now)..now + HINT_MS);
    let unplayed = soon.filter(|&cue| judge.marks[cue].grade.is_none()).map(|cue| judge.chart.cues[cue]);
    let mut cues = unplayed.filter(|cue| cue.note.hand == key_range.hand).peekable();
    let first_at = cues.peek().map(|cue| cue.at);
    let chord = cues.take_while(|cue| Some(cue.at) == first_at);
    chord.fold(0, |bits, cue| bits | slot_bit(key_range, key_range.fold(cue.note.pitch)))
}

#[cfg(test)]
mod tests {
    use tessera_piano::FULL_HEALTH;

    use super::super::plan::{Plan, PlayMode};
    use super::super::testing::{Stage, song};
    use super::*;

    fn started(text: &str, adjust: impl FnOnce(&mut Plan)) -> Stage {
        let (song, mut stage) = (song("song/test", text), Stage::default());
        let mut plan = Plan::new(song.default_hands());
        adjust(&mut plan);
        let performance = Box::new(plan.performance(&song.score));
        stage
            .send(Event::SetKeyboard(KeyboardLayout { key_ranges: performance.level.key_ranges.clone(), key: Key::C }));
        stage.send(Event::Load { performance, world: 0 });
        stage.send(Event::Play { delay: 0 });
        stage
    }

    fn clicks(stage: &mut Stage) -> Vec<f64> {
        let is_click = |(_, voice): &(f64, Voice)| matches!(voice, Voice::Click { .. });
        stage.take_scheduled().into_iter().filter(is_click).map(|(clock, _)| clock).collect()
    }

    #[test]
    fn a_pause_is_silent_and_harmless_and_resuming_counts_in_at_the_chosen_tempo() {
        let mut stage = started("1=C\n1 2 3 4 | 1 2 3 4", |plan| {
            plan.setup.tempo = 50;
            plan.has_metronome = true;
        });
        stage.run_to(1300);
        assert!(clicks(&mut stage)[..6].windows(2).all(|pair| pair[1] - pair[0] == 1000.0));
        stage.send(Event::Pause { clock: stage.clock });
        assert_eq!(stage.effects.last(), Some(&Effect::Silence));
        let health = stage.playback.hud().health;
        stage.wait(5000);
        assert!(health < FULL_HEALTH && stage.take_scheduled().is_empty());
        stage.send(Event::Play { delay: 0 });
        stage.wait(3000);
        assert_eq!((stage.playback.hud().health, clicks(&mut stage).len()), (health, 5));
        stage.wait(2000);
        assert!(stage.playback.hud().health < health);
    }

    #[test]
    fn a_start_delay_holds_the_count_in_back() {
        let mut stage = started("1=C\n1 2 3 4", |_| {});
        stage.send(Event::Pause { clock: 0.0 });
        stage.send(Event::Play { delay: 4000 });
        stage.wait(4000);
        assert_eq!(clicks(&mut stage)[0], 4350.0);
    }

    #[test]
    fn a_double_tap_starts_once_and_sounds_that_are_ready_after_a_pause_start_nothing() {
        let mut playback = Playback::default();
        assert_eq!(playback.update(Event::Play { delay: 0 }), []);
        playback.update(Event::load_for_listening(&song("draft", "1=C\n1").score));
        assert_eq!(playback.update(Event::Play { delay: 0 }), [Effect::PrepareSound]);
        assert_eq!(playback.update(Event::Play { delay: 0 }), []);
        playback.update(Event::Pause { clock: 0.0 });
        assert_eq!(playback.update(Event::SoundReady { clock: 0.0, offsets: Offsets::default() }), []);
        assert_eq!(playback.with_performance(Performance::is_running), Some(false));
    }

    #[test]
    fn a_jump_of_the_audio_clock_counts_in_again_and_skips_no_note() {
        let mut stage = started("1=C\n1 2 3 4", |_| {});
        stage.run_to(-200);
        stage.send(Event::ClockJumped { from: stage.clock, to: stage.clock + 60_000.0 });
        stage.clock += 60_000.0;
        stage.take_scheduled();
        stage.wait(2000);
        assert_eq!((clicks(&mut stage).len(), stage.playback.hud().health), (4, FULL_HEALTH));
    }

    #[test]
    fn the_audio_offset_makes_late_keys_perfect() {
        let mut stage = started("1=C\n1 2 3 4", |_| {});
        stage.offsets.audio = 180;
        stage.send(Event::Pause { clock: 0.0 });
        stage.send(Event::Play { delay: 0 });
        stage.wait(2350 + 180);
        stage.midi(60, true);
        assert_eq!(stage.playback.with_performance(|it| it.judge().tally.grades), Some([1, 0, 0, 0]));
    }

    #[test]
    fn a_note_sounds_once_and_lasts_until_the_last_source_or_a_pause_releases_it() {
        let mut stage = started("1=C\n1 2 3 4", |plan| plan.mode = PlayMode::Wait);
        stage.wait(3000);
        assert_eq!(stage.playback.lit_keys()[0], LitKeys { down: 0, due: 1 });
        stage.effects.clear();
        stage.midi(60, true);
        stage.midi(60, true);
        assert_eq!((stage.effects.len(), stage.playback.lit_keys()[0].down), (1, 1));
        let action = Action::PressSlot((Hand::Right, 0));
        stage.send(Event::Stroke(Stroke { source: Source::Pointer(1), action, at: stage.clock }));
        stage.midi(60, false);
        let release = Effect::Release(Pitch::nearest(60));
        assert!(!stage.effects.contains(&release));
        stage.send(Event::Pause { clock: stage.clock });
        assert!(stage.effects.contains(&release) && !stage.playback.has_key_down());
    }

    #[test]
    fn a_recording_replaces_the_accompaniment_and_only_starts_at_full_tempo() {
        let two_hands = "1=C\nR: 1 2 3 4\nL: 1, 0 0 0";
        let starts = |stage: &Stage| stage.effects.iter().any(|it| matches!(it, Effect::StartRecording { .. }));
        assert!(!starts(&started(two_hands, |plan| plan.setup.tempo = 80)));
        for is_heard in [true, false] {
            let mut stage = started(two_hands, |plan| plan.setup.hands = Hands::Right);
            assert!(starts(&stage));
            stage.send(Event::RecordingStarted { is_heard });
            stage.run_to(100);
            let has_bass = stage.take_scheduled().iter().any(|(_, voice)| matches!(voice, Voice::Piano { .. }));
            assert_eq!(has_bass, !is_heard);
        }
    }

    #[test]
    fn a_watched_performance_goes_on_after_a_seek_and_starts_over_after_its_end() {
        let mut stage = started("1=C\n1 2 3 4", |plan| plan.mode = PlayMode::Listen);
        stage.send(Event::Seek(1200));
        assert_eq!((stage.playback.phase(), stage.playback.hud().combo), (Phase::Playing, 3));
        stage.wait(9000);
        assert_eq!((stage.playback.phase(), stage.take_endings()), (Phase::Over, vec![false]));
        stage.send(Event::Toggle { clock: stage.clock });
        assert_eq!((stage.playback.phase(), stage.playback.hud().combo), (Phase::Playing, 1));
    }
}
