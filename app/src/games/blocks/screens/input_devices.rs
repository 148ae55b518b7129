//! Listens to the keyboard, gamepads and the window's focus while a game is on screen.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::{gamepad, page, sleep};
use wasm_bindgen::JsCast;
use web_sys::{Event, KeyboardEvent};

use super::preferences::BLOCKS_KEYS;
use super::session::{self, HUD};
use crate::games::blocks::model::action::Action;
use crate::games::blocks::model::held_actions::Source;
use crate::games::blocks::model::key_bindings::{KeyBindings, KeyUse, Keystroke};
use crate::games::blocks::model::session::is_running;

/// A gamepad is polled more often than frames are drawn, so that its inputs are timed as finely as keys.
const GAMEPAD_POLL_MS: u32 = 8;
const NO_GAMEPAD_POLL_MS: u32 = 500;

/// The numbers are those of the standard gamepad layout.
const GAMEPAD_BUTTONS: [(usize, Action); 13] = [
    (0, Action::Anticlockwise),
    (1, Action::Clockwise),
    (2, Action::HalfTurn),
    (3, Action::Hold),
    (4, Action::Hold),
    (5, Action::Hold),
    (6, Action::Undo),
    (8, Action::Restart),
    (9, Action::Pause),
    (gamepad::UP, Action::HardDrop),
    (gamepad::DOWN, Action::SoftDrop),
    (gamepad::LEFT, Action::Left),
    (gamepad::RIGHT, Action::Right),
];

pub fn use_input_devices() {
    let on_event = use_callback(|event: Event| match event.type_().as_str() {
        "keydown" | "keyup" => {
            if let Some(event) = event.dyn_ref() {
                handle_key(event);
            }
        }
        "visibilitychange" if page::is_visible() => {}
        _ => session::pause(),
    });
    use_hook(|| {
        let handle = move |event: &Event| on_event(event.clone());
        let on_window =
            page::listen_to(&page::window(), ["keydown", "keyup", "blur", "pagehide", "gamepaddisconnected"], handle);
        Rc::new((on_window, page::listen_to(&page::document(), ["visibilitychange"], handle)))
    });
    use_future(poll_gamepads);
}

fn handle_key(event: &KeyboardEvent) {
    let Some((mode, phase)) = HUD.peek().as_ref().map(|hud| (hud.mode, hud.phase)) else { return };
    let code = event.code();
    let is_down = event.type_() == "keydown";
    let stroke = Keystroke {
        code: &code,
        is_down,
        is_repeat: event.repeat(),
        has_meta: event.meta_key(),
        has_control: event.ctrl_key(),
    };
    let key_use = KeyBindings::from_setting(&BLOCKS_KEYS.text()).use_of(stroke, mode, is_running(phase));
    if key_use == KeyUse::LeftToBrowser || page::has_open_dialog() {
        return;
    }
    event.prevent_default();
    if let KeyUse::Action(action) = key_use {
        session::press_or_release(Source::Key(code), action, is_down, event.time_stamp());
    }
}

async fn poll_gamepads() {
    let mut buttons_before = gamepad::poll().map_or(0, |(buttons, _)| buttons);
    loop {
        let polled = gamepad::poll();
        let (buttons, changed_at) = polled.unwrap_or((0, page::clock()));
        for (button, action) in GAMEPAD_BUTTONS {
            let [was_down, is_down] = [buttons_before, buttons].map(|bits| bits >> button & 1 == 1);
            if is_down != was_down && !page::has_open_dialog() {
                let at = changed_at.min(page::clock());
                session::press_or_release(Source::GamepadButton(button), action, is_down, at);
            }
        }
        buttons_before = buttons;
        sleep(if polled.is_some() { GAMEPAD_POLL_MS } else { NO_GAMEPAD_POLL_MS }).await;
    }
}
