//! A performance on screen, with its sound and its keys. Play, replays and the editor's preview each have one.

use std::cell::RefCell;
use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::canvas::Canvas;
use tessera_app::platform::page;
use tessera_piano::manual::Manual;
use tessera_piano::record::Backing;
use tessera_piano::{BASS_FORCE, Hand, Hands, Key, MELODY_FORCE, Ms, Performance, Pitch, Score, Voice};

use super::backing::Track;
use super::input::{Source, Stroke, Touch};
use super::look::{self, Look};
use super::paint::pen::Pen;
use super::paint::{self, Scene};
use super::practice::{Plan, Way};
use super::{instrument, tune};

/// The hero's fall or cheer.
const FINALE_MS: Ms = 1100;
/// A key lights up this long before its note.
const HINT_MS: Ms = 700;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Ready,
    Playing,
    Paused,
    Over,
}

/// What the screen around the canvas shows.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Hud {
    pub phase: Phase,
    pub health: i32,
    pub accuracy: u32,
    pub combo: u32,
    /// In whole quarters of a second while it plays.
    pub now: Ms,
    pub is_waiting: bool,
}

/// The slots of a manual that are down and that are due, as bits.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Lit {
    pub down: u32,
    pub due: u32,
}

type Reel = Rc<(RefCell<Performance>, Scene)>;

#[derive(Clone, Copy, PartialEq)]
pub struct PerformanceController {
    reel: Signal<Option<Reel>>,
    pub hud: Signal<Hud>,
    /// The keys that can be played, and the key in which they are named.
    pub manuals: Signal<(Vec<Manual>, Key)>,
    /// For each hand.
    pub lit: Signal<[Lit; 2]>,
    /// What is down: each with its note, and the hand of its manual unless it is a MIDI key.
    fingers: CopyValue<Vec<(Source, Pitch, Option<Hand>)>>,
    starting: CopyValue<Option<dioxus::core::Task>>,
    recording: CopyValue<Option<Track>>,
    onend: Callback<bool>,
}

/// `onend` is called once for a performance that reaches its end, even if the player pauses or leaves at that moment,
/// which its second argument tells.
pub fn use_show(onend: impl FnMut(PerformanceController, bool) + 'static) -> PerformanceController {
    let (mut itself, mut onend) = (use_hook(|| CopyValue::new(None::<PerformanceController>)), onend);
    let show = PerformanceController {
        reel: use_signal(|| None),
        hud: use_signal(Hud::default),
        manuals: use_signal(|| (Vec::new(), Key::C)),
        lit: use_signal(Default::default),
        fingers: use_hook(|| CopyValue::new(Vec::new())),
        starting: use_hook(|| CopyValue::new(None)),
        recording: use_hook(|| CopyValue::new(None)),
        onend: use_callback(move |is_cut_short| itself.cloned().into_iter().for_each(|show| onend(show, is_cut_short))),
    };
    itself.set(Some(show));
    use_drop(move || {
        show.pause();
        show.cancel_start();
    });
    show
}

fn update<T: PartialEq + 'static>(mut signal: Signal<T>, value: T) {
    if *signal.peek() != value {
        signal.set(value);
    }
}

impl PerformanceController {
    pub fn with<T>(self, work: impl FnOnce(&mut Performance) -> T) -> Option<T> {
        self.reel.peek().as_ref().map(|reel| work(&mut reel.0.borrow_mut()))
    }

    /// Whoever calls this in a reactive place is run again when another performance is loaded.
    pub fn length(self) -> Ms {
        self.reel.read().as_ref().map_or(0, |reel| reel.0.borrow().level.chart.span.end)
    }

    pub fn phase(self) -> Phase {
        self.hud.peek().phase
    }

    /// Shows a performance, standing still.
    pub fn load(mut self, performance: Performance, world: usize) {
        self.stop_sound();
        let scene = Scene::new(&performance.level, world);
        self.reel.set(Some(Rc::new((RefCell::new(performance), scene))));
        self.tell(Phase::Ready);
    }

    /// Shows a score that plays itself, with all the hands that it has.
    pub fn listen_to(self, score: &Score) {
        let hands = score.ways().into_iter().max_by_key(|&hands| hands as u8).unwrap_or(Hands::Right);
        self.load(Plan { way: Way::Listen, ..Plan::new(hands) }.performance(score), tune::world_of(score));
    }

    /// Has a recording go with whatever is played from now on, if it is on this device.
    pub fn back_with(mut self, backing: Option<Backing>) {
        let before = self.recording.take();
        self.recording.set(backing.map(|backing| Track::new(backing, before)));
    }

    /// Goes on, and the recording with it.
    fn resume(self, performance: &mut Performance, clock: f64, delay: Ms) {
        performance.resume(clock, delay);
        performance.has_recording = self.recording.peek().as_ref().is_some_and(|track| track.start(performance));
    }

    pub fn use_level_keys(self) {
        self.with(|it| (it.level.manuals.clone(), it.level.score.key))
            .into_iter()
            .for_each(|keys| update(self.manuals, keys));
    }

    fn cancel_start(mut self) {
        self.starting.take().inspect(|task| task.cancel());
    }

    /// Has it stand as if the player had paused.
    pub fn hold(self) {
        self.tell(Phase::Paused);
    }

    fn stop_sound(self) {
        self.cancel_start();
        instrument::hush();
    }

    /// Starts or goes on, once the notes have been made.
    pub fn play(mut self, delay: Ms) {
        let Some(level) = self.with(|it| it.level.clone()).filter(|_| self.phase() != Phase::Playing) else { return };
        instrument::wake();
        self.tell(Phase::Playing);
        self.starting.set(Some(dioxus::core::spawn_forever(async move {
            let recording = self.recording.peek().clone().filter(|_| self.with(|it| it.keeps_time()) == Some(true));
            futures_util::future::OptionFuture::from(recording.as_ref().map(Track::decoded)).await;
            let backing = level
                .backing
                .iter()
                .filter_map(|it| if let Voice::Piano { pitch, .. } = it.voice { Some(pitch) } else { None });
            instrument::prepare(level.score.notes.iter().map(|note| note.pitch).chain(backing)).await;
            self.with(|performance| {
                performance.offsets = look::offsets();
                self.resume(performance, instrument::clock(page::clock()), delay);
            });
        })));
    }

    /// Also lets go of every key, since a page without the focus hears of none.
    pub fn pause(mut self) {
        if self.phase() == Phase::Playing {
            self.stop_sound();
            let has_ended = self.with(|performance| {
                performance.pause(instrument::clock(page::clock()));
                performance.judge().ending.is_some()
            });
            if has_ended == Some(true) { self.end(true) } else { self.tell(Phase::Paused) }
        }
        self.fingers.take().into_iter().for_each(|finger| instrument::lift(finger.1));
        self.light();
    }

    /// Moves what is watched, and goes on from there if it was playing.
    pub fn seek(mut self, to: Ms) {
        let was_playing = self.phase() == Phase::Playing;
        self.stop_sound();
        self.with(|performance| performance.seek(to));
        self.reel.write();
        self.tell(Phase::Paused);
        was_playing.then(|| self.play(0));
    }

    fn end(self, is_cut_short: bool) {
        self.cancel_start();
        instrument::fade_recording();
        self.tell(Phase::Over);
        self.onend.call(is_cut_short);
    }

    fn tell(self, phase: Phase) {
        let hud = self.with(|performance| {
            let (judge, now) = (performance.judge(), performance.now());
            let (now, is_waiting) =
                (if phase == Phase::Playing { now - now.rem_euclid(250) } else { now }, performance.is_waiting());
            Hud {
                phase,
                health: judge.health,
                accuracy: judge.tally.accuracy(),
                combo: judge.tally.combo,
                now,
                is_waiting,
            }
        });
        update(self.hud, hud.unwrap_or_default());
        self.light();
    }

    fn light(self) {
        let (mut lit, manuals) = ([Lit::default(); 2], self.manuals.peek());
        for manual in &manuals.0 {
            let (bit, lit) = (|pitch| manual.slot(pitch).map_or(0, |slot| 1 << slot), &mut lit[manual.hand as usize]);
            lit.down = self.fingers.peek().iter().fold(0, |bits, &(_, pitch, hand)| match hand {
                Some(hand) if hand == manual.hand => bits | bit(manual.fold(pitch)),
                Some(_) => bits,
                None => bits | bit(pitch),
            });
            self.with(|performance| {
                let (judge, now) = (performance.judge(), performance.now());
                let soon = judge.chart.cues_in(judge.next_due().unwrap_or(now)..now + HINT_MS);
                let open = soon.filter(|&cue| judge.marks[cue].grade.is_none()).map(|cue| judge.chart.cues[cue]);
                let mut own = open.filter(|cue| cue.note.hand == manual.hand && performance.is_running()).peekable();
                let first = own.peek().map(|cue| cue.at);
                lit.due = own
                    .take_while(|cue| Some(cue.at) == first)
                    .fold(0, |bits, cue| bits | bit(manual.fold(cue.note.pitch)));
            });
        }
        update(self.lit, lit);
    }

    /// Sounds a note or stops one, and has it judged. Returns the note that was struck, and its manual's hand.
    pub fn stroke(mut self, Stroke { source, touch, at }: Stroke) -> Option<(Pitch, Option<Hand>)> {
        // A piano that layers two sounds sends each note twice.
        if matches!(touch, Touch::Pitch(..)) && self.fingers.peek().iter().any(|finger| finger.0 == source) {
            return None;
        }
        let clock = instrument::clock(at);
        let lifted = self.fingers.write().extract_if(.., |finger| finger.0 == source).next();
        if let Some((_, pitch, _)) =
            lifted.filter(|lifted| self.fingers.peek().iter().all(|finger| finger.1 != lifted.1))
        {
            instrument::lift(pitch);
            self.with(|performance| performance.key(clock, pitch, false));
        }
        let on_manual = |hand: Hand, slot| {
            let manual = *self.manuals.peek().0.iter().find(|manual| manual.hand == hand)?;
            let key = manual.pitch(slot)?;
            Some((
                self.with(|it| it.meaning(clock, &manual, key)).unwrap_or(key),
                [MELODY_FORCE, BASS_FORCE][hand as usize],
                Some(hand),
            ))
        };
        let struck = match touch {
            Touch::Slot(hand, slot) => on_manual(hand, slot),
            Touch::Pitch(pitch, force) => Some((pitch, force, None)),
            Touch::Lift => None,
        };
        if let Some((pitch, force, hand)) = struck {
            instrument::strike(pitch, force);
            self.fingers.write().push((source, pitch, hand));
            self.with(|performance| performance.key(clock, pitch, true));
        }
        self.light();
        struck.map(|(pitch, _, hand)| (pitch, hand))
    }

    pub fn is_touched(self) -> bool {
        !self.fingers.peek().is_empty()
    }

    /// Does what is due at a frame's time.
    pub fn advance(self, at: f64) {
        if instrument::was_interrupted() {
            return self.pause();
        }
        let (before, has_jumped) = (instrument::clock(at), instrument::follow_clock());
        let is_over = self.with(|performance| {
            // The sound stopped for a while, or moved to another device, so the player is counted in again.
            if has_jumped && performance.is_running() && performance.judge().ending.is_none() {
                instrument::hush();
                performance.pause(before);
                self.resume(performance, instrument::clock(at), 0);
            }
            performance
                .advance(instrument::clock(at))
                .into_iter()
                .for_each(|(clock, voice)| instrument::schedule(clock, voice));
            let ending = performance.judge().ending;
            ending.filter(|ending| ending.0 < performance.level.chart.span.end).inspect(|_| instrument::hush());
            ending.is_some_and(|ending| performance.now() >= ending.0 + FINALE_MS)
        });
        if is_over == Some(true) {
            self.with(|performance| performance.pause(instrument::clock(at)));
            self.end(false);
        } else {
            self.tell(Phase::Playing);
        }
    }

    /// Whoever calls this in a reactive place is run again when another performance is loaded, or this one is moved.
    pub fn paint(self, canvas: &Canvas, look: Rc<Look>, at: f64) {
        let Some(reel) = self.reel.cloned() else { return };
        let now = reel.0.borrow().picture(instrument::clock(at));
        canvas.show(move |context, width, height| {
            paint::draw(Pen::begin(context, width, height), &reel.0.borrow(), &reel.1, &look, now)
        });
    }
}
