//! The frame of a game's card on the home screen.

use std::rc::Rc;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::canvas::Canvas;
use tessera_app::platform::page;

use crate::kit::model::address::Address;
use crate::kit::ui::{Glyph, Icon};

/// A game's card. The player's best is read from the records after the first paint, so it lies over the picture, where
/// it moves nothing.
#[component]
pub fn GameCard(
    game: &'static str,
    title: &'static str,
    hint: &'static str,
    #[props(into)] to: Address,
    #[props(!optional)] best: Option<String>,
    picture: Element,
    #[props(default)] onopen: EventHandler<MouseEvent>,
    children: Element,
) -> Element {
    rsx! {
        article { class: "card {game}",
            {picture}
            div { class: "card-text",
                h2 { Link { class: "card-link", to, onclick: onopen, "{title}" } }
                p { "{hint}" }
                div { class: "actions", {children} }
            }
            if let Some(best) = best {
                b { class: "card-best", "data-testid": "best", Icon { glyph: Glyph::STAR } "{best}" }
            }
        }
    }
}

/// A card's picture. It is drawn after the first paint, since compiling the games' painters takes as long as all the
/// rest of Home.
#[component]
pub fn Picture(#[props(default)] class: &'static str, onready: EventHandler<Rc<Canvas>>) -> Element {
    let mut kept = use_hook(|| CopyValue::new(None));
    let mount = move |event: MountedEvent| async move {
        page::painted().await;
        kept.set(Canvas::new(event.as_web_event()).map(Rc::new));
        if let Some(canvas) = kept.cloned() {
            onready(canvas);
        }
    };
    rsx! { canvas { class, aria_hidden: "true", onmounted: mount } }
}

/// What a card's main button says. A new label takes the old one's place, so that nothing is seen to slide.
pub fn play_label(label: &str) -> Element {
    rsx! {
        for label in [label] {
            span { key: "{label}", class: "card-label", Icon { glyph: Glyph::PLAY } "{label}" }
        }
    }
}
