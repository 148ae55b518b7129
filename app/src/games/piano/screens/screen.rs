//! A show that is only watched, with its controls. Replays, the gallery, the import and the skins have one.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::page;
use tessera_piano::{Ms, Score};
use wasm_bindgen::JsCast;

use super::board::Scene;
use super::show::{PerformanceController, Phase, use_show};
use super::skin::DecodedSkin;
use super::words;
use crate::games::piano::msg;
use crate::kit::ui::{Glyph, Icon};

/// A score that plays itself at once.
#[component]
pub fn Audition(score: ReadSignal<Rc<Score>>) -> Element {
    let show = use_watched_show();
    use_effect(move || {
        show.listen_to(&score.read());
        show.play(0);
    });
    rsx! { Screen { show } }
}

/// A show that takes no keys, and pauses when the player leaves.
pub fn use_watched_show() -> PerformanceController {
    let show = use_show(|_, _| {});
    let on_event = use_callback(move |event: web_sys::Event| match event.dyn_ref::<web_sys::KeyboardEvent>() {
        Some(key) => _ = (key.code() == "Escape").then(|| show.pause()),
        None => _ = (!page::is_visible()).then(|| show.pause()),
    });
    use_hook(|| {
        Rc::new(page::listen_to(&page::document(), ["keydown", "visibilitychange"], move |event| {
            on_event(event.clone())
        }))
    });
    show
}

/// A small picture of a show, with its controls.
#[component]
pub fn Screen(show: PerformanceController, dress: Option<Rc<DecodedSkin>>) -> Element {
    rsx! { div { class: "piano-screen", div { class: "piano-view", Scene { show, dress } } Transport { show } } }
}

#[component]
pub fn Transport(show: PerformanceController) -> Element {
    let hud = show.hud.cloned();
    let (end, is_playing) = (show.length(), hud.phase == Phase::Playing);
    let toggle = move |_| {
        if is_playing {
            return show.pause();
        } else if show.with(|it| it.judge().ending.is_some()) == Some(true) {
            show.seek(0);
        }
        show.play(0);
    };
    rsx! {
        div { class: "piano-transport",
            button { class: "button primary", aria_label: if is_playing { msg::pause() } else { msg::play() }, onclick: toggle, Icon { glyph: if is_playing { Glyph::PAUSE } else { Glyph::PLAY } } }
            input {
                r#type: "range",
                aria_label: msg::piano_position(),
                aria_valuetext: words::minutes(hud.now),
                max: "{(end + 999) / 1000}",
                value: "{hud.now.max(0) / 1000}",
                oninput: move |event| event.value().parse::<Ms>().into_iter().for_each(|seconds| show.seek(1000 * seconds)),
            }
            span { class: "muted small", {words::minutes(hud.now.min(end))} " / " {words::minutes(end)} }
        }
    }
}
