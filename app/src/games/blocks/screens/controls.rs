//! The keyboard, gamepads and the window's focus, while a game is on screen.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::{gamepad, page, sleep};
use wasm_bindgen::JsCast;
use web_sys::{Event, KeyboardEvent};

use super::keys::{self, Action};
use super::session::{self, HUD, Phase};

/// How often gamepads are looked at between frames, while there is one and while there is none.
const POLL_MS: [u32; 2] = [8, 500];

/// By the buttons' numbers in the standard layout.
const BUTTONS: [(usize, Action); 13] = [
    (0, Action::Anticlockwise),
    (1, Action::Clockwise),
    (2, Action::Half),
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

fn key(event: &KeyboardEvent, is_down: bool) {
    let is_playing = HUD.peek().as_ref().is_some_and(|hud| matches!(hud.phase, Phase::Ready | Phase::Playing));
    let is_for_browser = is_down && (event.meta_key() || event.ctrl_key() && keys::action_of("ControlLeft").is_none());
    let action = keys::action_of(&event.code()).filter(|_| !is_for_browser && !page::has_open_dialog());
    // Out of play the other keys work the buttons.
    if let Some(action) = action.filter(|action| is_playing || matches!(action, Action::Pause | Action::Restart)) {
        event.prevent_default();
        // A key that was down through a pause or a restart is only heard of again as a repeat.
        let mode = HUD.peek().as_ref().map(|hud| hud.mode);
        if !event.repeat() || mode.is_some_and(|mode| action.under(mode).can_be_held()) {
            session::act(event.code(), action, is_down, event.time_stamp());
        }
    }
}

pub fn use_controls() {
    let on_event = use_callback(|event: Event| match event.type_().as_str() {
        "visibilitychange" if page::is_visible() => {}
        name @ ("keydown" | "keyup") => event.dyn_ref().into_iter().for_each(|event| key(event, name == "keydown")),
        _ => session::pause_now(),
    });
    use_hook(|| {
        let handle = move |event: &Event| on_event(event.clone());
        let on_window =
            page::listen_to(&page::window(), ["keydown", "keyup", "blur", "pagehide", "gamepaddisconnected"], handle);
        Rc::new((on_window, page::listen_to(&page::document(), ["visibilitychange"], handle)))
    });
    use_future(|| async {
        let mut before = gamepad::poll().map_or(0, |polled| polled.0);
        loop {
            let polled = gamepad::poll();
            let (buttons, at) = polled.unwrap_or((0, page::clock()));
            for (button, action) in BUTTONS.into_iter().filter(|it| (buttons ^ before) >> it.0 & 1 == 1) {
                session::act(format!("button {button}"), action, buttons >> button & 1 == 1, at.min(page::clock()));
            }
            before = buttons;
            sleep(POLL_MS[usize::from(polled.is_none())]).await;
        }
    });
}
