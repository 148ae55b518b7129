//! Piano Runner's card on the home screen.

use std::rc::Rc;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::canvas::Canvas;
use tessera_engine::piano::campaign::{self, Song};

use super::look::Look;
use super::paint::pen::Pen;
use super::paint::{self, Scene};
use super::practice::{Plan, Way};
use super::shelf::{SHELF, use_shelf};
use super::tune::Tune;
use super::{play, words};
use crate::shell::Route;
use crate::text::msg;
use crate::ui::{Glyph, Icon};

/// The hero in the air, a few notes into a song.
#[component]
pub fn Picture(song: ReadSignal<Song>) -> Element {
    super::skin::use_worn();
    let mut canvas = use_signal(|| None::<Rc<Canvas>>);
    use_effect(move || {
        let (Some(canvas), Ok(tune), look) = (canvas(), Tune::new(song().id, song().text), Look::current()) else {
            return;
        };
        let mut plan = Plan { way: Way::Listen, ..Plan::new(tune.score.ways()[0]) };
        plan.setup.bars = Some(0..8);
        let mut performance = plan.performance(&tune.score);
        let (scene, now) =
            (Scene::new(&performance.level, tune.world()), performance.level.blocks.get(3).map_or(0, |it| it.at) + 130);
        performance.seek(now);
        canvas.show(move |context, width, height| {
            paint::draw(Pen::begin(context, width, height), &performance, &scene, &look, now.into())
        });
    });
    rsx! { canvas { aria_hidden: "true", onmounted: move |event| canvas.set(Canvas::new(event.as_web_event()).map(Rc::new)) } }
}

#[component]
pub fn Card() -> Element {
    use_shelf();
    let shelf = SHELF.read();
    let begun = shelf.as_ref().filter(|shelf| !shelf.results.is_empty() || play::has_had_lesson());
    let stars = begun.map(|shelf| campaign::SONGS.iter().map(|song| shelf.stars(song.id)).sum::<u32>().to_string());
    let next = begun.map_or(campaign::LESSON, |shelf| shelf.next());
    rsx! {
        article { class: "card piano",
            Picture { song: if begun.is_some() { next } else { campaign::SONGS[0] } }
            div { class: "card-text",
                h2 { Link { class: "card-link", to: Route::Piano {}, {msg::piano()} } }
                p { {msg::piano_hint()} if let Some(stars) = stars { " " b { {msg::piano_stars_of(&stars, &(3 * campaign::SONGS.len()).to_string())} } } }
                div { class: "actions",
                    button { class: "button primary", title: words::song(next.id).map(|song| song.0), onclick: move |_| play::start(next.id, 0), Icon { glyph: Glyph::PLAY } if begun.is_some() { {msg::carry_on()} } else { {msg::piano_learn()} } }
                    Link { class: "button", to: Route::Piano {}, Icon { glyph: Glyph::NOTE } {msg::piano_songs()} }
                    Link { class: "button", to: Route::PianoEditor {}, Icon { glyph: Glyph::EDIT } {msg::piano_editor()} }
                }
            }
        }
    }
}
