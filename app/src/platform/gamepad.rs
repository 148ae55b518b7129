//! The buttons of every gamepad, in the standard layout. Browsers have no events for them, so they are polled.

use wasm_bindgen::JsCast;
use web_sys::{Gamepad, GamepadButton};

use super::page::window;

pub const UP: usize = 12;
pub const DOWN: usize = 13;
pub const LEFT: usize = 14;
pub const RIGHT: usize = 15;
const STICK_THRESHOLD: f64 = 0.6;

/// Gives a bit for each button that is down, and the time of the latest change, if there is a gamepad. The left stick
/// counts as the direction pad, except for up, which is too easily brushed.
pub fn poll() -> Option<(u32, f64)> {
    let pads = window().navigator().get_gamepads().ok()?.into_iter().filter(|pad| pad.is_object());
    let read = |pad: Gamepad| {
        let buttons = pad.buttons().into_iter().map(|button| button.unchecked_into::<GamepadButton>().pressed());
        let axis = |index| pad.axes().get(index).as_f64().unwrap_or(0.0);
        let stick = [(LEFT, -axis(0)), (RIGHT, axis(0)), (DOWN, axis(1))]
            .map(|(button, tilt)| (button, tilt > STICK_THRESHOLD));
        (
            buttons.enumerate().take(32).chain(stick).fold(0, |bits, (at, is_down)| bits | u32::from(is_down) << at),
            pad.timestamp(),
        )
    };
    pads.map(|pad| read(pad.unchecked_into())).reduce(|a, b| (a.0 | b.0, a.1.max(b.1)))
}
