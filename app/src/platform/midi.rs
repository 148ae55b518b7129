//! MIDI keyboards, where the browser has Web MIDI.

use gloo_events::EventListener;
use wasm_bindgen::prelude::*;

use super::page::window;
use super::{call, property};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Message {
    /// A key's number and its velocity.
    Down(u8, u8),
    Up(u8),
    Pedal(bool),
}

impl Message {
    fn read(bytes: &[u8]) -> Option<Self> {
        let &[status, first, second] = bytes else { return None };
        match (status >> 4, first, second) {
            (0x9, key, 1..) => Some(Self::Down(key, second)),
            (0x8 | 0x9, key, _) => Some(Self::Up(key)),
            (0xb, 64, depth) => Some(Self::Pedal(depth >= 64)),
            _ => None,
        }
    }
}

/// Listens to every input, also to those that are plugged in later, until it is dropped.
pub struct Ports {
    access: JsValue,
    _on_message: Closure<dyn Fn(web_sys::Event)>,
    _on_change: EventListener,
}

pub fn is_supported() -> bool {
    property(&window().navigator(), "requestMIDIAccess").is_some()
}

fn inputs(access: &JsValue) -> Vec<JsValue> {
    let pairs = property(access, "inputs").map(|inputs| js_sys::Array::from(&inputs)).unwrap_or_default();
    pairs.iter().map(|pair| js_sys::Array::from(&pair).get(1)).collect()
}

/// Setting this handler is also what opens a port.
fn set_handler(access: &JsValue, handler: &JsValue) {
    for input in inputs(access) {
        let _ = js_sys::Reflect::set(&input, &"onmidimessage".into(), handler);
    }
}

impl Ports {
    /// The browser may ask the player first. `tell` gets each message with its time, and `None` when the ports change.
    pub async fn open(tell: impl Fn(Option<(Message, f64)>) + Clone + 'static) -> Option<Self> {
        let (access, tell_change) = (call(&window().navigator(), "requestMIDIAccess", &[]).await?, tell.clone());
        let on_message = Closure::<dyn Fn(web_sys::Event)>::new(move |event: web_sys::Event| {
            let bytes = property(&event, "data").map(|data| js_sys::Uint8Array::new(&data).to_vec());
            if let Some(message) = Message::read(&bytes.unwrap_or_default()) {
                tell(Some((message, event.time_stamp())));
            }
        });
        let (changed, handler) = (access.clone(), on_message.as_ref().clone());
        set_handler(&access, &handler);
        let on_change = EventListener::new(access.unchecked_ref(), "statechange", move |_| {
            set_handler(&changed, &handler);
            tell_change(None);
        });
        Some(Self { access, _on_message: on_message, _on_change: on_change })
    }

    pub fn names(&self) -> Vec<String> {
        inputs(&self.access)
            .iter()
            .map(|input| property(input, "name").and_then(|it| it.as_string()).unwrap_or_default())
            .collect()
    }
}

impl Drop for Ports {
    fn drop(&mut self) {
        set_handler(&self.access, &JsValue::NULL);
    }
}
