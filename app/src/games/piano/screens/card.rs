//! Piano Runner's card on the home screen. Whatever this file reaches is part of the home screen's download.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::canvas::Canvas;
use tessera_piano::campaign::{self, Song};
use tessera_piano::{Setup, notation};

use super::paint::{self, Appearance, LevelLayout, Pen, use_chosen_skin};
use super::records::results::{RESULTS, use_results};
use super::{device, play, wording};
use crate::games::piano::model::plan::flawless_performance;
use crate::games::piano::model::results::CAMPAIGN_STARS;
use crate::games::piano::msg;
use crate::games::piano::routes::Route;
use crate::kit::game::card::{self, GameCard, play_label};
use crate::kit::lazy_chunk::in_lazy_chunk;
use crate::kit::ui::{Glyph, Icon};

fn paint_song(canvas: &Canvas, song: Song, appearance: Appearance) {
    let Ok(score) = notation::read(song.text) else { return };
    let mut performance =
        flawless_performance(&score, Setup { bars: Some(0..8), ..Setup::new(score.hand_choices()[0]) });
    let layout = LevelLayout::new(&performance.level, campaign::world_of(song.id).unwrap_or(0));
    let now = performance.level.blocks.get(3).map_or(0, |block| block.at) + 130;
    performance.seek(now);
    canvas.show(move |context, width, height| {
        paint::draw(Pen::begin(context, width, height), &performance, &layout, &appearance, now.into());
    });
}

/// Shows the hero in the air, a few notes into a song of the campaign.
#[component]
pub fn SongPicture(song: ReadSignal<Song>) -> Element {
    use_chosen_skin();
    let mut canvas = use_signal(|| None::<Rc<Canvas>>);
    use_effect(move || {
        if let Some(canvas) = canvas() {
            paint_song(&canvas, song(), Appearance::current());
        }
    });
    rsx! { card::Picture { onready: move |ready| canvas.set(Some(ready)) } }
}

#[component]
pub fn Card() -> Element {
    use_results();
    let results = RESULTS.read();
    let progress = results.as_ref().filter(|results| !results.is_beginner(device::has_had_lesson()));
    let stars = progress.map(|results| results.stars(&campaign::SONGS)).filter(|&stars| stars > 0);
    let (next, pictured, label) = match progress.map(|results| results.next_song()) {
        Some(next) => (next, next, msg::carry_on()),
        None => (campaign::LESSON, campaign::SONGS[0], msg::piano_learn()),
    };
    let next_title = wording::built_in_song(next.id).map(|(title, _)| title);
    let start = move |_| {
        let id = next.id;
        in_lazy_chunk!(id: &'static str => play::start(id, 0));
    };
    rsx! {
        GameCard {
            game: "piano",
            title: msg::piano(),
            hint: msg::piano_hint(),
            to: Route::Piano,
            best: stars.map(|stars| msg::piano_stars_of(&stars.to_string(), &CAMPAIGN_STARS.to_string())),
            picture: rsx! { SongPicture { song: pictured } },
            button { class: "button primary", title: next_title, onclick: start, {play_label(label)} }
            Link { class: "button", to: Route::Piano, Icon { glyph: Glyph::NOTE } {msg::piano_songs()} }
            Link { class: "button", to: Route::PianoEditor, Icon { glyph: Glyph::EDIT } {msg::piano_editor()} }
        }
    }
}
