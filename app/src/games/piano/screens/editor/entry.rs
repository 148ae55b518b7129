//! Entering notes by playing them, and the editor's other keys.

use dioxus::prelude::*;
use tessera_app::platform::page;
use wasm_bindgen::JsCast;

use super::desk::Desk;
use super::draft;
use super::preview::listen;
use crate::games::piano::screens::input::{self, Stroke, use_input};
use crate::games::piano::screens::show::{PerformanceController, Phase};

pub fn roll() -> Option<web_sys::Element> {
    page::document().query_selector(".piano-roll canvas").ok()?
}

fn is_roll_in_use() -> bool {
    roll().is_some_and(|roll| roll.client_width() > 0) && !page::has_open_dialog()
}

/// Notes that are played go in at the cursor, and those that overlap make a chord.
pub fn use_entry(desk: Desk, show: PerformanceController) -> Callback<Stroke> {
    let mut has_entered = use_hook(|| CopyValue::new(false));
    let onstroke = use_callback(move |stroke| {
        if let Some((pitch, hand)) = show.stroke(stroke).filter(|_| show.phase() != Phase::Playing && is_roll_in_use())
        {
            let at = *desk.cursor.peek();
            desk.add_note(at, pitch, hand.unwrap_or(desk.hand()));
            has_entered.set(desk.error.peek().is_none());
        } else if !show.is_touched() && has_entered.replace(false) {
            desk.step(1);
        }
    });
    let onkey = use_callback(move |event: web_sys::KeyboardEvent| {
        let is_on = |selector| {
            event.target().is_some_and(|it| it.unchecked_into::<web_sys::Element>().matches(selector) == Ok(true))
        };
        let is_command =
            (event.ctrl_key() || event.meta_key()) && !is_on("input[type=text]") && !page::has_open_dialog();
        match event.key().to_lowercase().as_str() {
            "z" if is_command => draft::travel(!event.shift_key()),
            "y" if is_command => draft::travel(false),
            _ if input::is_for_another(&event) || !is_on("canvas, body") => return,
            "arrowleft" => desk.step(-1),
            "arrowright" => desk.step(1),
            "backspace" => desk.delete_back(),
            "enter" => desk.place(desk.cursor.cloned()),
            " " => listen(desk, show),
            _ => return,
        }
        event.prevent_default();
    });
    let onaway = use_callback(move |()| show.pause());
    use_input(onstroke, onkey, onaway);
    onstroke
}
