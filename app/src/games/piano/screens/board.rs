//! What is played on: the canvas with the staff and the land, and the piano on the screen.

use std::rc::Rc;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::canvas::{Canvas, client_point};
use tessera_app::platform::page;
use tessera_piano::manual::Manual;
use tessera_piano::{FULL_HEALTH, Hand, Key};
use wasm_bindgen::JsCast;

use super::input::{self, Source, Stroke, Touch};
use super::look::Look;
use super::show::{Lit, PerformanceController, Phase};
use super::skin::{DecodedSkin, use_worn};
use super::words;
use crate::games::piano::msg;
use crate::kit::text::number;
use crate::kit::ui::{Glyph, Icon, use_awake};

#[component]
pub fn Scene(show: PerformanceController, #[props(default)] dress: ReadSignal<Option<Rc<DecodedSkin>>>) -> Element {
    use_worn();
    let mut canvas = use_signal(|| None::<Rc<Canvas>>);
    let (phase, look) =
        (use_memo(move || show.hud.read().phase), use_memo(move || Rc::new(Look::current().dressed(dress()))));
    use_awake(phase() == Phase::Playing);
    // Frames are drawn only while something moves.
    use_resource(move || async move {
        let Some(canvas) = canvas() else { return };
        show.paint(&canvas, look(), page::clock());
        while phase() == Phase::Playing {
            let at = page::next_frame().await;
            if show.phase() == Phase::Playing {
                show.advance(at);
            }
            show.paint(&canvas, look(), at);
        }
    });
    let phase_name = ["ready", "playing", "paused", "over"][phase() as usize];
    rsx! {
        canvas {
            class: "piano-scene",
            "data-testid": "piano-scene",
            "data-phase": phase_name,
            role: "img",
            aria_label: msg::piano_scene(),
            onmounted: move |event| canvas.set(Canvas::opaque(event.as_web_event()).map(Rc::new)),
        }
    }
}

/// Health, accuracy and combo.
#[component]
pub fn Figures(show: PerformanceController) -> Element {
    let figures = use_memo(move || show.hud.with(|hud| (hud.health, hud.accuracy, hud.combo)));
    let (health, accuracy, combo) = figures();
    rsx! {
        div { class: "piano-figures", "data-testid": "piano-figures", "data-health": "{health}", "data-accuracy": "{accuracy}", "data-combo": "{combo}",
            span { class: "piano-health", class: if health < FULL_HEALTH / 3 { "low" },
                Icon { glyph: Glyph::HEART }
                progress { aria_label: msg::piano_health(), max: "{FULL_HEALTH}", value: "{health}" }
            }
            b { span { class: "unseen", {msg::piano_accuracy()} " " } {words::percent(accuracy)} }
            span { class: "unseen", {msg::piano_combo()} " " {number(combo)} }
        }
    }
}

/// The hand and the slot of the key under a pointer.
fn key_at(event: &web_sys::PointerEvent) -> Option<(Hand, usize)> {
    let (x, y) = client_point(event);
    let key = page::document().element_from_point(x as f32, y as f32)?.closest("[data-slot]").ok()??;
    let number = |name| key.get_attribute(name)?.parse::<usize>().ok();
    Some((*Hand::BOTH.get(number("data-hand")?)?, number("data-slot")?))
}

#[component]
pub fn Keyboard(show: PerformanceController, onstroke: Callback<Stroke>) -> Element {
    let mut pointers = use_hook(|| CopyValue::new(Vec::<(i32, Option<(Hand, usize)>)>::new()));
    // A finger that slides on to another key plays that one. One that slides off the piano keeps its note.
    let mut follow = move |event: &web_sys::PointerEvent| {
        let (id, key) = (event.pointer_id(), key_at(event));
        let moved = pointers
            .write()
            .iter_mut()
            .find(|it| it.0 == id && it.1 != key)
            .zip(key)
            .map(|(it, key)| *it.1.insert(key));
        moved.inspect(|&(hand, slot)| {
            onstroke(Stroke { source: Source::Pointer(id), touch: Touch::Slot(hand, slot), at: event.time_stamp() })
        });
    };
    let press = move |event: PointerEvent| {
        let event = event.as_web_event();
        event.target().map(|key| key.unchecked_into::<web_sys::Element>().set_pointer_capture(event.pointer_id()));
        (event.pointer_type() != "mouse").then(|| input::set_typing(false));
        pointers.write().push((event.pointer_id(), None));
        follow(&event);
    };
    let lift = move |event: PointerEvent| {
        let (id, at) = (event.as_web_event().pointer_id(), event.as_web_event().time_stamp());
        pointers.write().retain(|pointer| pointer.0 != id);
        onstroke(Stroke { source: Source::Pointer(id), touch: Touch::Lift, at });
    };
    let ((manuals, tonic), look) = (show.manuals.cloned(), use_memo(Look::current));
    rsx! {
        div {
            class: "piano-keyboard",
            role: "img",
            aria_label: msg::piano_keyboard(),
            onpointerdown: press,
            onpointermove: move |event| follow(&event.as_web_event()),
            onpointerup: lift,
            onpointercancel: lift,
            oncontextmenu: |event| event.prevent_default(),
            for manual in manuals {
                Row { key: "{manual:?}", manual, tonic, look, show }
            }
        }
    }
}

/// A black key lies in the white key to its left. One that the song does not need lets a touch through.
#[component]
fn Row(manual: Manual, tonic: Key, look: Memo<Look>, show: PerformanceController) -> Element {
    // Keys light up many times a second, which is too often to draw the row anew.
    let (mut element, mut shown) =
        (use_signal(|| None::<web_sys::Element>), use_hook(|| CopyValue::new(Lit::default())));
    use_effect(move || {
        let (Some(row), lit) = (element(), show.lit.read()[manual.hand as usize]) else { return };
        let state = |lit: Lit, slot: usize| {
            [(lit.down, "down"), (lit.due, "due")].into_iter().find(|it| it.0 >> slot & 1 == 1).map(|it| it.1)
        };
        let before = shown.replace(lit);
        for slot in (0..manual.slots()).filter(|&slot| state(lit, slot) != state(before, slot)) {
            let key = row.query_selector(&format!("[data-slot='{slot}']")).ok().flatten();
            key.map(|key| key.set_attribute("data-state", state(lit, slot).unwrap_or_default()));
        }
    });
    let key = |slot: usize, inside: Element| {
        let Some(pitch) = manual.pitch(slot).filter(|_| slot + 1 < 2 * manual.shown as usize) else { return inside };
        let stair = if pitch.is_black() { tonic.spell(pitch) } else { pitch.white_key() };
        let label =
            if manual.is_used(slot) { look.read().label(tonic, Some(&manual), stair, pitch) } else { String::new() };
        rsx! {
            div {
                class: if pitch.is_black() { "black" } else { "white" },
                class: if !manual.is_used(slot) { "spare" },
                "data-hand": "{manual.hand as usize}",
                "data-slot": "{slot}",
                "data-pitch": "{pitch.number()}",
                b { "{label}" }
                if !pitch.is_black() && (look.read().labels == "keys" || stair.letter() == 'C') {
                    small { "{stair.letter()}" if stair.letter() == 'C' { "{stair.octave()}" } }
                }
                {inside}
            }
        }
    };
    rsx! {
        div { class: "piano-manual", class: if manual.hand == Hand::Left { "left" }, onmounted: move |event| element.set(Some(event.as_web_event())),
            for white in 0..manual.shown as usize { {key(2 * white, key(2 * white + 1, rsx! {}))} }
        }
    }
}
