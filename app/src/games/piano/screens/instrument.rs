//! The piano that is heard: the engine's notes played through Web Audio, and the clock that they sound by.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use tessera_app::platform::{audio, page, property, sleep};
use tessera_piano::clock::AudioClock;
use tessera_piano::{Pitch, Voice, synth};
use wasm_bindgen::JsValue;
use web_sys::{AudioBuffer, AudioBufferSourceNode, AudioContext, AudioNode, AudioScheduledSourceNode, GainNode};

use crate::kit::preferences::SOUND;

/// The loudest note. The sum is rounded off softly up to `HEADROOM` times full scale, which adds no delay.
const NOTE_GAIN: f32 = 0.42;
const HEADROOM: f32 = 4.0;
const ECHO_GAIN: f32 = 0.22;
/// How quickly a damper stops a string.
const DAMPING_S: f64 = 0.07;
const MAX_VOICES: usize = 192;
/// A sound that is to start sooner than this may start late, and then stays out of step.
const LEAD_MS: f64 = 60.0;
const WAKE_TRIES: u32 = 25;

struct Sounding {
    source: AudioBufferSourceNode,
    gain: GainNode,
    /// On the context's clock.
    start: f64,
    end: f64,
    /// For the player's own notes, the key, and whether it is still down.
    key: Option<(Pitch, bool)>,
}

struct Instrument {
    context: AudioContext,
    input: GainNode,
    /// Every third note is made, and its neighbours are that one retuned.
    notes: BTreeMap<Pitch, AudioBuffer>,
    clicks: [AudioBuffer; 2],
    sounding: Vec<Sounding>,
    recording: Option<Sounding>,
    has_pedal: bool,
    was_running: bool,
}

thread_local! {
    static INSTRUMENT: RefCell<Option<Instrument>> = const { RefCell::new(None) };
    static CLOCK: Cell<AudioClock> = Cell::default();
}

fn buffer(context: &AudioContext, rate: f32, channels: &[Vec<f32>]) -> Result<AudioBuffer, JsValue> {
    let buffer = context.create_buffer(channels.len() as u32, channels[0].len() as u32, rate)?;
    channels.iter().zip(0..).try_for_each(|(samples, channel)| buffer.copy_to_channel(samples, channel))?;
    Ok(buffer)
}

fn sampled(pitch: Pitch) -> Pitch {
    Pitch::nearest((pitch.number().clamp(21, 108) + 1) / 3 * 3)
}

impl Sounding {
    fn damp(&mut self, at: f64) {
        self.end = self.end.min(at + 7.0 * DAMPING_S);
        let _ = self.gain.gain().set_target_at_time(0.0, at, DAMPING_S);
        let _ = AudioScheduledSourceNode::stop_with_when(&self.source, self.end);
    }
}

impl Instrument {
    fn new(context: AudioContext) -> Result<Self, JsValue> {
        let (input, limiter, room, echo) = (
            context.create_gain()?,
            context.create_wave_shaper()?,
            context.create_convolver()?,
            context.create_gain()?,
        );
        let mut curve: Vec<f32> = (-512..=512).map(|step: i16| (HEADROOM * f32::from(step) / 512.0).tanh()).collect();
        limiter.set_curve_opt_f32_slice(Some(&mut curve));
        room.set_normalize(false);
        room.set_buffer(Some(&buffer(
            &context,
            context.sample_rate(),
            &[0, 1].map(|ear| synth::room(context.sample_rate() as u32, ear)),
        )?));
        input.gain().set_value(1.0 / HEADROOM);
        echo.gain().set_value(ECHO_GAIN);
        input.connect_with_audio_node(&limiter)?.connect_with_audio_node(&context.destination())?;
        input.connect_with_audio_node(&room)?.connect_with_audio_node(&echo)?.connect_with_audio_node(&limiter)?;
        let click = |is_strong| buffer(&context, synth::RATE as f32, &[synth::click(is_strong)]);
        let clicks = [click(false)?, click(true)?];
        Ok(Self {
            context,
            input,
            notes: BTreeMap::new(),
            clicks,
            sounding: Vec::new(),
            recording: None,
            has_pedal: false,
            was_running: false,
        })
    }

    fn note(&mut self, pitch: Pitch) -> Result<AudioBuffer, JsValue> {
        let made = match self.notes.get(&sampled(pitch)) {
            Some(made) => made.clone(),
            None => buffer(&self.context, synth::RATE as f32, &[synth::note(sampled(pitch))])?,
        };
        self.notes.insert(sampled(pitch), made.clone());
        Ok(made)
    }

    fn start(&mut self, at: f64, voice: Voice, key: Option<Pitch>) -> Result<(), JsValue> {
        let (source, gain, now) =
            (self.context.create_buffer_source()?, self.context.create_gain()?, self.context.current_time());
        let mut last: AudioNode = source.clone().into();
        let (sample, loudness) = match voice {
            Voice::Click { is_strong } => (self.clicks[usize::from(is_strong)].clone(), 0.4),
            Voice::Piano { pitch, force, .. } => {
                // A softer note is duller too.
                let (force, filter) = (f32::from(force) / 127.0, self.context.create_biquad_filter()?);
                filter.frequency().set_value((2.0 * pitch.hertz() as f32 + 9000.0 * force * force).min(16_000.0));
                filter.q().set_value(-3.0);
                source.playback_rate().set_value((pitch.hertz() / sampled(pitch).hertz()) as f32);
                last = last.connect_with_audio_node(&filter)?;
                (self.note(pitch)?, NOTE_GAIN * force * force.sqrt())
            }
        };
        source.set_buffer(Some(&sample));
        gain.gain().set_value(loudness);
        last.connect_with_audio_node(&gain)?.connect_with_audio_node(&self.input)?;
        let start = at.max(now);
        source.start_with_when(start)?;
        let mut sounding =
            Sounding { source, gain, start, end: start + 1.1 * sample.duration(), key: key.map(|key| (key, true)) };
        if let (Voice::Piano { length, .. }, None) = (voice, key) {
            sounding.damp(start + f64::from(length) / 1000.0);
        }
        self.sounding.push(sounding);
        Ok(())
    }

    fn play(&mut self, at: f64, voice: Voice, key: Option<Pitch>) {
        let now = self.context.current_time();
        self.sounding.retain(|it| it.end > now);
        // What plays itself leaves room for the player.
        if SOUND.is_on() && self.sounding.len() < MAX_VOICES - if key.is_some() { 0 } else { 32 } {
            let _ = self.start(at, voice, key);
        }
    }

    /// A context that is not running saves up all that it is given.
    fn is_running(&self) -> bool {
        self.context.state() == web_sys::AudioContextState::Running
    }

    fn damp_lifted(&mut self) {
        let now = self.context.current_time();
        for lifted in self.sounding.iter_mut().filter(|it| !self.has_pedal && it.key.is_some_and(|key| !key.1)) {
            lifted.key = None;
            lifted.damp(now.max(lifted.start + 0.08));
        }
    }
}

fn with<T>(work: impl FnOnce(&mut Instrument) -> T) -> Option<T> {
    INSTRUMENT.with_borrow_mut(|instrument| instrument.as_mut().map(work))
}

/// Must be called in the handler of a tap or a key, or the browser keeps it silent.
pub fn wake() {
    // An iPhone's silent switch is for rings and beeps, and this is music.
    property(&page::window().navigator(), "audioSession")
        .map(|it| js_sys::Reflect::set(&it, &"type".into(), &"playback".into()));
    let context = audio::context();
    INSTRUMENT.with_borrow_mut(|instrument| *instrument = instrument.take().or_else(|| Instrument::new(context?).ok()));
}

/// Makes the notes, one between frames, and waits a little for the clock to run.
pub async fn prepare(pitches: impl Iterator<Item = Pitch>) {
    for pitch in pitches.map(sampled).collect::<std::collections::BTreeSet<_>>() {
        if with(|it| !it.notes.contains_key(&pitch) && it.note(pitch).is_ok()) == Some(true) {
            sleep(0).await;
        }
    }
    for _ in 0..WAKE_TRIES {
        if with(|it| audio::output_time(&it.context).is_some() && it.context.current_time() > 0.1) != Some(false) {
            break;
        }
        sleep(20).await;
    }
    follow_clock();
}

/// Returns whether the clock has jumped, so that what is scheduled is out of step.
pub fn follow_clock() -> bool {
    let (Some((page_ms, audio_ms)), mut clock) = (with(|it| audio::output_time(&it.context)).flatten(), CLOCK.get())
    else {
        return false;
    };
    let has_jumped = clock.read(page_ms, audio_ms);
    CLOCK.set(clock);
    has_jumped
}

/// Whether the sound has stopped since the last call, as it does for a telephone call.
pub fn was_interrupted() -> bool {
    with(|it| {
        let is_running = it.is_running();
        std::mem::replace(&mut it.was_running, is_running) && !is_running
    }) == Some(true)
}

/// The audio clock at the time of an event or a frame.
pub fn clock(page_ms: f64) -> f64 {
    CLOCK.get().audio(page_ms)
}

pub fn schedule(clock_ms: f64, voice: Voice) {
    with(|it| it.is_running().then(|| it.play(clock_ms / 1000.0, voice, None)));
}

pub fn strike(pitch: Pitch, force: u8) {
    wake();
    with(|it| {
        let saved_up = if it.is_running() { Vec::new() } else { std::mem::take(&mut it.sounding) };
        saved_up.iter().for_each(|sounding| drop(sounding.gain.disconnect()));
        it.play(0.0, Voice::Piano { pitch, force, length: 0 }, Some(pitch));
    });
}

pub fn lift(pitch: Pitch) {
    // A finger that comes down does not count as a tap yet.
    wake();
    with(|it| {
        it.sounding.iter_mut().filter(|it| it.key == Some((pitch, true))).for_each(|it| it.key = Some((pitch, false)));
        it.damp_lifted();
    });
}

pub fn pedal(is_down: bool) {
    with(|it| {
        it.has_pedal = is_down;
        it.damp_lifted();
    });
}

/// Plays a recording from `from_ms` into it, at a time on the clock. It goes past the room and the limiter.
pub fn play_recording(sound: &AudioBuffer, clock_ms: f64, from_ms: f64, loudness: f32) -> bool {
    fade_recording();
    let start = |it: &mut Instrument| -> Result<(), JsValue> {
        let (source, gain) = (it.context.create_buffer_source()?, it.context.create_gain()?);
        // What is already past, or before the recording's start, is skipped.
        let skipped_ms = (1000.0 * it.context.current_time() + LEAD_MS - clock_ms).max(-from_ms).max(0.0);
        let start = (clock_ms + skipped_ms) / 1000.0;
        source.set_buffer(Some(sound));
        gain.gain().set_value(loudness);
        source.connect_with_audio_node(&gain)?.connect_with_audio_node(&it.context.destination())?;
        source.start_with_when_and_grain_offset(start, (from_ms + skipped_ms) / 1000.0)?;
        it.recording = Some(Sounding { source, gain, start, end: f64::MAX, key: None });
        Ok(())
    };
    SOUND.is_on() && with(|it| it.is_running() && start(it).is_ok()) == Some(true)
}

pub fn fade_recording() {
    with(|it| it.recording.take().map(|mut recording| recording.damp(it.context.current_time())));
}

/// Stops all that was scheduled.
pub fn hush() {
    fade_recording();
    with(|it| {
        let now = it.context.current_time();
        for mut sounding in it.sounding.extract_if(.., |it| it.key.is_none()) {
            if sounding.start > now { drop(sounding.gain.disconnect()) } else { sounding.damp(now) }
        }
    });
}
