//! Notes from the computer's keys and from MIDI keyboards.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::midi::{Message, Ports};
use tessera_app::platform::page;
use tessera_app::platform::web_storage::WebStorage;
use tessera_piano::{Hand, Pitch};
use wasm_bindgen::JsCast;
use web_sys::{Event, KeyboardEvent};

use super::look::IS_TYPING;
use super::{instrument, keys};

const MIDI_MEMO: &str = "piano-midi";

/// What holds a note down.
#[derive(Clone, PartialEq)]
pub enum Source {
    Key(String),
    Pointer(i32),
    Midi(u8),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Touch {
    Slot(Hand, usize),
    /// With its force.
    Pitch(Pitch, u8),
    Lift,
}

#[derive(Clone, PartialEq)]
pub struct Stroke {
    pub source: Source,
    pub touch: Touch,
    /// On the page's clock.
    pub at: f64,
}

#[derive(Clone, PartialEq)]
pub enum Midi {
    Off,
    Wanted,
    Refused,
    Ports(Vec<String>),
}

/// Browsers ask before they give MIDI, so it is opened only once the player has asked for it on this device.
pub static MIDI: GlobalSignal<Midi> =
    Signal::global(|| WebStorage::Device.get(MIDI_MEMO).map_or(Midi::Off, |_| Midi::Wanted));

pub fn want_midi(is_wanted: bool) {
    WebStorage::Device.set(MIDI_MEMO, is_wanted.then_some("on"));
    *MIDI.write() = if is_wanted { Midi::Wanted } else { Midi::Off };
}

pub fn set_typing(is_typing: bool) {
    if *IS_TYPING.peek() != is_typing {
        *IS_TYPING.write() = is_typing;
    }
}

fn use_midi(onstroke: Callback<Stroke>) {
    let (mut ports, is_wanted) =
        (use_hook(|| CopyValue::new(None::<Ports>)), use_memo(|| !matches!(MIDI(), Midi::Off | Midi::Refused)));
    let hear = use_callback(move |message: Option<(Message, f64)>| {
        let (key, touch, at) = match message {
            Some((Message::Down(key, force), at)) => (key, Touch::Pitch(Pitch::nearest(key.into()), force), at),
            Some((Message::Up(key), at)) => (key, Touch::Lift, at),
            Some((Message::Pedal(is_down), _)) => return instrument::pedal(is_down),
            None => {
                // A keyboard that is unplugged lets go of nothing by itself.
                (0..128).for_each(|key| {
                    onstroke(Stroke { source: Source::Midi(key), touch: Touch::Lift, at: page::clock() })
                });
                instrument::pedal(false);
                return *MIDI.write() = ports.peek().as_ref().map_or(Midi::Refused, |ports| Midi::Ports(ports.names()));
            }
        };
        set_typing(false);
        onstroke(Stroke { source: Source::Midi(key), touch, at });
    });
    use_resource(move || async move {
        ports.set(None);
        if is_wanted() {
            ports.set(Ports::open(move |message| hear.call(message)).await);
            hear(None);
        }
    });
    use_drop(|| instrument::pedal(false));
}

/// Whether a key is meant for a field, a dialog or the browser.
pub fn is_for_another(event: &KeyboardEvent) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    let is_in_field =
        target.is_some_and(|it| it.matches("textarea, select, input:is([type=text], [type=number])") == Ok(true));
    is_in_field || event.ctrl_key() || event.meta_key() || event.alt_key() || page::has_open_dialog()
}

/// `onaway` comes when the page is hidden or loses the keyboard, and `onkey` gets the keys that are not notes.
pub fn use_input(onstroke: Callback<Stroke>, onkey: Callback<KeyboardEvent>, onaway: Callback<()>) {
    use_midi(onstroke);
    use_future(keys::read_layout);
    let on_event = use_callback(move |event: Event| {
        let Some(key) = event.dyn_ref::<KeyboardEvent>() else {
            return if event.type_() != "visibilitychange" || !page::is_visible() {
                onaway(())
            };
        };
        let stroke = |touch| onstroke(Stroke { source: Source::Key(key.code()), touch, at: event.time_stamp() });
        match keys::slot_of(&key.code()).filter(|_| !is_for_another(key)) {
            _ if event.type_() == "keyup" => stroke(Touch::Lift),
            Some((hand, slot)) => {
                event.prevent_default();
                set_typing(true);
                (!key.repeat()).then(|| stroke(Touch::Slot(hand, slot)));
            }
            None => onkey(key.clone()),
        }
    });
    use_hook(|| {
        let handle = move |event: &Event| on_event(event.clone());
        let on_window = page::listen_to(&page::window(), ["keydown", "keyup", "blur", "pagehide"], handle);
        Rc::new((on_window, page::listen_to(&page::document(), ["visibilitychange"], handle)))
    });
}
