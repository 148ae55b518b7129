//! The page's audio context, its clock, and short synthesised sounds.

use std::cell::LazyCell;

use wasm_bindgen::prelude::*;
use web_sys::{AudioContext, AudioContextState, OscillatorType};

use super::{page, property};

const VOLUME: f32 = 0.07;
/// How far ahead of the page's clock a stamp may be. WebKit's is ahead by all the time that the context has run.
const STAMP_LEAD_MS: f64 = 50.0;

thread_local! {
    // The context is made at the first sound, which follows a tap or a key, as browsers require.
    static CONTEXT: LazyCell<Option<AudioContext>> = LazyCell::new(|| AudioContext::new().ok());
}

/// Gives the context and wakes it, which browsers allow after a tap or a key.
pub fn context() -> Option<AudioContext> {
    let context = CONTEXT.with(|context| Option::clone(context))?;
    if context.state() != AudioContextState::Running {
        let _ = context.resume();
    }
    Some(context)
}

/// A moment on the page's clock, and the time on the context's of the sound that left the speaker then, in
/// milliseconds. There is none while no sound is running.
pub fn output_time(context: &AudioContext) -> Option<(f64, f64)> {
    let number = |object: &JsValue, name| property(object, name)?.as_f64();
    let rendered =
        Some(context.current_time()).filter(|&it| it > 0.0 && context.state() == AudioContextState::Running)?;
    let stamped = || {
        let stamp =
            property(context, "getOutputTimestamp")?.unchecked_into::<js_sys::Function>().call0(context).ok()?;
        Some((number(&stamp, "performanceTime")?, number(&stamp, "contextTime")?))
    };
    let latency = || ["baseLatency", "outputLatency"].into_iter().filter_map(|name| number(context, name)).sum::<f64>();
    // A stamp is empty until sound has come out, and some browsers give one that cannot be right.
    let (stamp, now) = (stamped(), page::clock());
    let (page_ms, heard) = match stamp {
        Some((at, heard)) if at > 0.0 && at < now + STAMP_LEAD_MS && (0.0..1.0).contains(&(rendered - heard)) => {
            (at, heard)
        }
        _ => (now, rendered - latency()),
    };
    Some((page_ms, 1000.0 * heard))
}

/// Plays pitches one after another, each for `note_s` seconds with a soft tail.
pub fn play(pitches_hz: &[f32], note_s: f64) {
    if let Some(context) = context() {
        let _ = schedule(&context, pitches_hz, note_s);
    }
}

fn schedule(context: &AudioContext, pitches_hz: &[f32], note_s: f64) -> Result<(), JsValue> {
    for (index, &pitch_hz) in pitches_hz.iter().enumerate() {
        let start = context.current_time() + index as f64 * note_s;
        let (tone, envelope, end) = (context.create_oscillator()?, context.create_gain()?, start + 2.0 * note_s);
        tone.set_type(OscillatorType::Triangle);
        tone.frequency().set_value(pitch_hz);
        envelope.gain().set_value_at_time(0.0, start)?.linear_ramp_to_value_at_time(VOLUME, start + 0.005)?;
        envelope.gain().exponential_ramp_to_value_at_time(0.000_1, end)?;
        tone.connect_with_audio_node(&envelope)?.connect_with_audio_node(&context.destination())?;
        tone.start_with_when(start)?;
        tone.stop_with_when(end)?;
    }
    Ok(())
}
