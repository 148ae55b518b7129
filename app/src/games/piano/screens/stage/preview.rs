//! A performance that is only watched, with its controls. Replays, the gallery, the import and the skins have one.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::page;
use tessera_piano::Ms;
use wasm_bindgen::JsCast;

use super::controller::{PlaybackController, use_playback};
use super::scene::Scene;
use crate::games::piano::model::playback::Event;
use crate::games::piano::msg;
use crate::games::piano::screens::audio::instrument;
use crate::games::piano::screens::paint::DecodedSkin;
use crate::games::piano::screens::wording::minutes;
use crate::kit::model::phase::Phase;
use crate::kit::ui::{Glyph, Icon};

/// This playback takes no notes. It pauses on Escape, and when the page is hidden.
pub fn use_watched_playback() -> PlaybackController {
    let playback = use_playback(|_, _| {});
    let on_event = use_callback(move |event: web_sys::Event| {
        let pauses = match event.dyn_ref::<web_sys::KeyboardEvent>() {
            Some(key) => key.code() == "Escape",
            None => !page::is_visible(),
        };
        if pauses {
            playback.pause();
        }
    });
    let handle = move |event: &web_sys::Event| on_event(event.clone());
    use_hook(|| Rc::new(page::listen_to(&page::document(), ["keydown", "visibilitychange"], handle)));
    playback
}

#[component]
pub fn Preview(playback: PlaybackController, skin: Option<Rc<DecodedSkin>>) -> Element {
    rsx! {
        div { class: "piano-screen",
            div { class: "piano-view", Scene { playback, skin } }
            Transport { playback }
        }
    }
}

/// The play button, the position slider and the time.
#[component]
pub fn Transport(playback: PlaybackController) -> Element {
    let (position, duration) = (playback.hud.read().position, playback.duration());
    let is_playing = playback.phase.cloned() == Phase::Playing;
    let seek = move |event: FormEvent| {
        if let Ok(seconds) = event.value().parse::<Ms>() {
            playback.send(Event::Seek(1000 * seconds));
        }
    };
    rsx! {
        div { class: "piano-transport",
            button {
                class: "button primary",
                aria_label: if is_playing { msg::pause() } else { msg::play() },
                onclick: move |_| playback.send(Event::Toggle { clock: instrument::clock_now() }),
                Icon { glyph: if is_playing { Glyph::PAUSE } else { Glyph::PLAY } }
            }
            input {
                r#type: "range",
                aria_label: msg::piano_position(),
                aria_valuetext: minutes(position),
                max: "{(duration + 999) / 1000}",
                value: "{position.max(0) / 1000}",
                oninput: seek,
            }
            span { class: "muted small", {minutes(position.min(duration))} " / " {minutes(duration)} }
        }
    }
}
