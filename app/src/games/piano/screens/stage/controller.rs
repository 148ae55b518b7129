//! Runs a [`Playback`] in the browser: it performs the model's effects, and gives components the state as signals.

use std::rc::Rc;

use dioxus::core::Task;
use dioxus::prelude::*;
use tessera_app::platform::canvas::Canvas;
use tessera_piano::clock::Offsets;
use tessera_piano::record::Backing;
use tessera_piano::{Hand, Ms, Pitch, Voice};

use crate::games::piano::model::calibration::Output;
use crate::games::piano::model::playback::{Effect, Event, Hud, KeyboardLayout, LitKeys, Playback};
use crate::games::piano::model::strokes::Stroke;
use crate::games::piano::screens::audio::backing_track::BackingTrack;
use crate::games::piano::screens::audio::instrument;
use crate::games::piano::screens::device;
use crate::games::piano::screens::paint::{self, Appearance, LevelLayout, Pen};
use crate::kit::model::Model;
use crate::kit::model::phase::Phase;
use crate::kit::session::scope::Scope;
use crate::kit::ui::set_if_changed;

#[derive(Clone, Copy, PartialEq)]
pub struct PlaybackController {
    /// The model changes at every frame, so no component subscribes to it. They read the signals below.
    pub model: CopyValue<Playback>,
    pub phase: Signal<Phase>,
    pub hud: Signal<Hud>,
    pub keyboard: Signal<KeyboardLayout>,
    pub lit_keys: Signal<[LitKeys; 2]>,
    /// This is written whenever a picture that stands still has to be painted again.
    layout: Signal<Option<Rc<LevelLayout>>>,
    preparation: CopyValue<Option<Task>>,
    backing_track: CopyValue<Option<BackingTrack>>,
    onend: Callback<(Self, bool)>,
}

/// `onend` is called for each [`Effect::Ended`], with whether the ending was interrupted.
pub fn use_playback(mut onend: impl FnMut(PlaybackController, bool) + 'static) -> PlaybackController {
    let controller = PlaybackController {
        model: use_hook(CopyValue::default),
        phase: use_signal(Phase::default),
        hud: use_signal(Hud::default),
        keyboard: use_signal(KeyboardLayout::default),
        lit_keys: use_signal(Default::default),
        layout: use_signal(|| None),
        preparation: use_hook(CopyValue::default),
        backing_track: use_hook(CopyValue::default),
        onend: use_callback(move |(controller, is_interrupted)| onend(controller, is_interrupted)),
    };
    use_drop(move || controller.pause());
    controller
}

impl PlaybackController {
    pub fn send(mut self, event: Event) {
        let effects = self.model.write().update(event);
        self.perform_all(effects);
    }

    pub fn play(self) {
        self.send(Event::Play { delay: 0 });
    }

    pub fn pause(self) {
        self.send(Event::Pause { clock: instrument::clock_now() });
    }

    /// Unlike the signal, this does not subscribe its caller.
    pub fn is_playing(self) -> bool {
        self.model.read().phase() == Phase::Playing
    }

    /// A component that calls this is drawn again when another performance is loaded.
    pub fn duration(self) -> Ms {
        self.layout.read();
        self.model.read().with_performance(|performance| performance.level.chart.span.end).unwrap_or(0)
    }

    /// Whatever is played from now on has this recording with it, if the recording is on this device.
    pub fn set_recording(mut self, backing: Option<Backing>) {
        let previous = self.backing_track.take();
        self.backing_track.set(backing.map(|backing| BackingTrack::new(backing, previous)));
    }

    /// Takes a stroke whose time is on the page's clock. Returns the note that it struck, with the hand of its row.
    pub fn stroke(mut self, stroke: Stroke) -> Option<(Pitch, Option<Hand>)> {
        let stroke = Stroke { at: instrument::clock_at(stroke.at), ..stroke };
        let effects = self.model.write().update(Event::Stroke(stroke));
        let struck = effects.iter().find_map(|effect| match *effect {
            Effect::Strike { pitch, hand, .. } => Some((pitch, hand)),
            _ => None,
        });
        self.perform_all(effects);
        struck
    }

    pub(super) fn advance(self, frame_time: f64) {
        let clock_before = instrument::clock_at(frame_time);
        if instrument::was_interrupted() {
            self.pause();
            return;
        }
        if instrument::update_clock() {
            self.send(Event::ClockJumped { from: clock_before, to: instrument::clock_at(frame_time) });
        }
        self.send(Event::Frame { clock: instrument::clock_at(frame_time) });
    }

    /// A reactive caller is run again when another performance is loaded, or this one is moved.
    pub(super) fn paint(self, canvas: &Canvas, appearance: Rc<Appearance>, frame_time: f64) {
        let (Some(layout), Some(performance)) = (self.layout.cloned(), self.model.read().performance()) else { return };
        let now = performance.borrow().picture(instrument::clock_at(frame_time));
        canvas.show(move |context, width, height| {
            paint::draw(Pen::begin(context, width, height), &performance.borrow(), &layout, &appearance, now);
        });
    }

    fn perform_all(mut self, effects: Vec<Effect>) {
        for effect in effects {
            self.perform(effect);
        }
        let model = self.model.read();
        set_if_changed(self.phase, model.phase());
        set_if_changed(self.hud, model.hud());
        set_if_changed(self.lit_keys, model.lit_keys());
        if *self.keyboard.peek() != *model.keyboard() {
            self.keyboard.set(model.keyboard().clone());
        }
    }

    fn perform(mut self, effect: Effect) {
        match effect {
            Effect::Loaded { world } => {
                let layout =
                    self.model.read().with_performance(|performance| LevelLayout::new(&performance.level, world));
                self.layout.set(layout.map(Rc::new));
            }
            Effect::Repaint => drop(self.layout.write()),
            Effect::PrepareSound => {
                instrument::wake();
                // The task must not belong to the component whose button started it, since that one is about to go.
                self.preparation.set(Some(Scope::Records.spawn(self.prepare_sound())));
            }
            Effect::CancelPreparation => {
                if let Some(task) = self.preparation.take() {
                    task.cancel();
                }
            }
            Effect::StartRecording { origin, position } => {
                let is_heard = self.backing_track.read().as_ref().is_some_and(|track| track.start(origin, position));
                self.send(Event::RecordingStarted { is_heard });
            }
            Effect::FadeRecording => instrument::fade_recording(),
            Effect::Schedule { clock, voice } => instrument::schedule(clock, voice),
            Effect::Silence => instrument::silence(),
            Effect::Strike { pitch, force, .. } => instrument::strike(pitch, force),
            Effect::Release(pitch) => instrument::release(pitch),
            Effect::Ended { is_interrupted } => self.onend.call((self, is_interrupted)),
        }
    }

    async fn prepare_sound(self) {
        let loaded = self.model.read().with_performance(|it| (it.level.clone(), it.keeps_time()));
        let Some((level, keeps_time)) = loaded else { return };
        if let Some(track) = self.backing_track.cloned().filter(|_| keeps_time) {
            track.wait_until_decoded().await;
        }
        let accompaniment = level.backing.iter().filter_map(|sound| match sound.voice {
            Voice::Piano { pitch, .. } => Some(pitch),
            Voice::Click { .. } => None,
        });
        instrument::prepare(level.score.notes.iter().map(|note| note.pitch).chain(accompaniment)).await;
        let offsets = Offsets { audio: device::offset(Output::Sound), display: device::offset(Output::Picture) };
        self.send(Event::SoundReady { clock: instrument::clock_now(), offsets });
    }
}
