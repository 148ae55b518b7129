//! Piano Runner's card on the home screen.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::canvas::Canvas;
use tessera_piano::campaign::{self, Song};

use super::look::Look;
use super::paint::pen::Pen;
use super::paint::{self, Scene};
use super::practice::{Plan, Way};
use super::shelf::{ALL_STARS, SHELF, use_shelf};
use super::tune::Tune;
use super::{play, words};
use crate::games::piano::msg;
use crate::games::piano::routes::Route;
use crate::kit::game::card::{self, GameCard, play_label};
use crate::kit::lazy_chunk::in_lazy_chunk;
use crate::kit::ui::{Glyph, Icon};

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
    rsx! { card::Picture { onready: move |ready| canvas.set(Some(ready)) } }
}

#[component]
pub fn Card() -> Element {
    use_shelf();
    let shelf = SHELF.read();
    let begun = shelf.as_ref().filter(|shelf| !shelf.results.is_empty() || play::has_had_lesson());
    let best = begun.map(|shelf| shelf.all_stars()).filter(|&stars| stars > 0);
    let next = begun.map_or(campaign::LESSON, |shelf| shelf.next());
    let start = move |_| {
        let id = next.id;
        in_lazy_chunk!(id: &'static str => play::start(id, 0));
    };
    rsx! {
        GameCard { game: "piano", title: msg::piano(), hint: msg::piano_hint(), to: Route::Piano,
            best: best.map(|stars| msg::piano_stars_of(&stars.to_string(), &ALL_STARS.to_string())),
            picture: rsx! { Picture { song: if begun.is_some() { next } else { campaign::SONGS[0] } } },
            button { class: "button primary", title: words::song(next.id).map(|song| song.0), onclick: start, {play_label(if begun.is_some() { msg::carry_on() } else { msg::piano_learn() })} }
            Link { class: "button", to: Route::Piano, Icon { glyph: Glyph::NOTE } {msg::piano_songs()} }
            Link { class: "button", to: Route::PianoEditor, Icon { glyph: Glyph::EDIT } {msg::piano_editor()} }
        }
    }
}
