//! How the game looks, its timing on this device, and its keys.

use dioxus::prelude::*;
use tessera_app::platform::midi;
use tessera_piano::clock::OFFSETS_MS;
use tessera_piano::{Hand, Hands};

use super::calibrate::Calibration;
use super::input::{self, MIDI, Midi};
use super::look::{self, DELAY, LAYERS, LINE, OFFSETS, RECORDING, SPEED};
use super::{instrument, keys, words};
use crate::games::piano::msg;
use crate::games::piano::screens::preferences::{PIANO_KEYS, PIANO_LABELS};
use crate::kit::preferences::SOUND;
use crate::kit::ui::{Check, Choices, Dialog, KeyButton, Menu, Slider};

#[component]
pub fn Options(onclose: EventHandler<()>) -> Element {
    let mut tab = use_signal(|| 0);
    let labels = [msg::piano_picture(), msg::piano_timing(), msg::piano_keys()].map(String::from).to_vec();
    rsx! {
        Dialog { title: msg::piano_options(), onclose,
            Choices { label: msg::piano_options(), labels, chosen: tab(), onchoose: move |index| tab.set(index) }
            match tab() {
                0 => rsx! { Picture {} },
                1 => rsx! { Timing {} },
                _ => rsx! { Keys {} },
            }
        }
    }
}

#[component]
fn Picture() -> Element {
    let layers = LAYERS.iter().zip([msg::piano_far(), msg::piano_middle(), msg::piano_near()]);
    let dials = [(&LINE, msg::piano_line()), (&SPEED, msg::piano_scroll())]
        .into_iter()
        .chain(layers)
        .chain([(&DELAY, msg::piano_delay())]);
    let labels = [
        msg::automatic(),
        msg::piano_label_keys(),
        msg::piano_label_names(),
        msg::piano_label_numbers(),
        msg::piano_label_none(),
    ];
    rsx! {
        div {
            for (dial, label) in dials {
                Slider { label, value: dial.get(), range: dial.range.clone(), step: dial.step, unit: dial.unit, onchange: move |value: i32| dial.preference.choose(&value.to_string()) }
            }
        }
        super::skin::SkinMenu {}
        Menu { label: msg::piano_labels(), labels: labels.map(String::from).to_vec(), chosen: PIANO_LABELS.index(), onchoose: |index: usize| PIANO_LABELS.choose(PIANO_LABELS.options[index]) }
    }
}

#[component]
fn Timing() -> Element {
    let mut measuring = use_signal(|| None);
    let rows = [
        (msg::piano_audio_offset(), msg::piano_tap_to_sound()),
        (msg::piano_display_offset(), msg::piano_tap_to_picture()),
    ];
    rsx! {
        if let Some(index) = measuring() {
            Calibration { is_heard: index == 0, ondone: move |ms: Option<i32>| {
                ms.inspect(|&ms| look::set_offset(index, ms));
                measuring.set(None);
            } }
        } else {
            Check { label: msg::sound(), checked: SOUND.is_on(), onchange: |is_on| SOUND.switch(is_on) }
            Slider { label: msg::piano_recording_volume(), value: RECORDING.get(), range: RECORDING.range.clone(), step: RECORDING.step, unit: RECORDING.unit, onchange: |value: i32| RECORDING.preference.choose(&value.to_string()) }
            p { class: "muted small", {msg::piano_timing_hint()} }
            for (index, (label, invitation)) in rows.into_iter().enumerate() {
                Slider { label, value: OFFSETS()[index], range: OFFSETS_MS, step: 1, unit: " ms", onchange: move |ms| look::set_offset(index, ms) }
                button { class: "button", onclick: move |_| {
                    instrument::wake();
                    measuring.set(Some(index));
                }, "{invitation}" }
            }
        }
    }
}

#[component]
fn Keys() -> Element {
    let midi_state = match MIDI() {
        _ if !midi::is_supported() => msg::piano_midi_missing().into(),
        Midi::Off | Midi::Wanted => String::new(),
        Midi::Refused => msg::piano_midi_refused().into(),
        Midi::Ports(names) if names.is_empty() => msg::piano_midi_none().into(),
        Midi::Ports(names) => msg::piano_midi_ports(&names.join(", ")),
    };
    rsx! {
        div {
            if midi::is_supported() {
                Check { label: msg::piano_midi(), checked: MIDI() != Midi::Off, onchange: input::want_midi }
            }
            p { class: "muted small", role: "status", "{midi_state}" }
        }
        p { class: "muted small", {msg::piano_keys_hint()} }
        for (hand, caps) in Hand::BOTH.into_iter().zip(keys::caps()) {
            h3 { {words::hands(Hands::ALL[hand as usize])} }
            div { class: "piano-bindings",
                for (slot, cap) in caps.into_iter().enumerate() {
                    KeyButton { prompt: rsx! { "…" }, onkey: move |code: String| keys::bind(hand, slot, &code), "{cap}" }
                }
            }
        }
        button { class: "button quiet", onclick: |_| PIANO_KEYS.choose(""), {msg::piano_usual_keys()} }
    }
}
