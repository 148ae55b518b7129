//! The canvas with the staff and the land, and the figures above it.

use std::rc::Rc;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::canvas::Canvas;
use tessera_piano::FULL_HEALTH;

use super::controller::PlaybackController;
use crate::games::piano::msg;
use crate::games::piano::screens::paint::{Appearance, DecodedSkin, use_chosen_skin};
use crate::games::piano::screens::wording;
use crate::kit::model::phase::Phase;
use crate::kit::text::number;
use crate::kit::ui::{Glyph, Icon, use_awake, use_frames};

/// Without a `skin`, the scene has the one that the player has chosen.
#[component]
pub fn Scene(playback: PlaybackController, #[props(default)] skin: ReadSignal<Option<Rc<DecodedSkin>>>) -> Element {
    use_chosen_skin();
    let mut canvas = use_signal(|| None::<Rc<Canvas>>);
    let appearance = use_memo(move || Rc::new(Appearance::current().with_skin(skin())));
    let is_playing = move || playback.phase.cloned() == Phase::Playing;
    use_awake(is_playing());
    let draw = move |frame_time| {
        if let Some(canvas) = canvas() {
            playback.paint(&canvas, appearance(), frame_time);
        }
    };
    use_frames(is_playing, move |frame_time| playback.advance(frame_time), draw);
    rsx! {
        canvas {
            class: "piano-scene",
            "data-testid": "piano-scene",
            "data-phase": playback.phase.read().id(),
            role: "img",
            aria_label: msg::piano_scene(),
            onmounted: move |event| canvas.set(Canvas::opaque(event.as_web_event()).map(Rc::new)),
        }
    }
}

/// Shows the health, the accuracy and the combo.
#[component]
pub fn Figures(playback: PlaybackController) -> Element {
    let figures = use_memo(move || playback.hud.with(|hud| (hud.health, hud.accuracy, hud.combo)));
    let (health, accuracy, combo) = figures();
    let percent = accuracy.map_or("–".into(), wording::percent);
    rsx! {
        div {
            class: "piano-figures",
            "data-testid": "piano-figures",
            "data-health": "{health}",
            "data-accuracy": accuracy,
            "data-combo": "{combo}",
            span { class: "piano-health", class: if health < FULL_HEALTH / 3 { "low" },
                Icon { glyph: Glyph::HEART }
                progress { aria_label: msg::piano_health(), max: "{FULL_HEALTH}", value: "{health}" }
            }
            b { span { class: "unseen", {msg::piano_accuracy()} " " } "{percent}" }
            span { class: "unseen", {msg::piano_combo()} " " {number(combo)} }
        }
    }
}
