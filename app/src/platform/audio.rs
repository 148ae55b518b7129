//! Short synthesised sounds.

use std::cell::LazyCell;

use wasm_bindgen::JsValue;
use web_sys::{AudioContext, AudioContextState, OscillatorType};

const VOLUME: f32 = 0.07;

thread_local! {
    // Made at the first sound, which follows a tap or a key, as browsers require.
    static CONTEXT: LazyCell<Option<AudioContext>> = LazyCell::new(|| AudioContext::new().ok());
}

/// Plays pitches one after another, each for `note_s` seconds with a soft tail.
pub fn play(pitches_hz: &[f32], note_s: f64) {
    CONTEXT.with(|context| context.as_ref().map(|context| schedule(context, pitches_hz, note_s)));
}

fn schedule(context: &AudioContext, pitches_hz: &[f32], note_s: f64) -> Result<(), JsValue> {
    if context.state() == AudioContextState::Suspended {
        let _ = context.resume();
    }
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
