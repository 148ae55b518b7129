//! A picture of a campaign song's level, for the welcome screen and for the card on the home screen.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::canvas::Canvas;
use tessera_piano::campaign::{self, Song};
use tessera_piano::{Setup, notation};

use super::paint::{self, Appearance, LevelLayout, Pen, use_chosen_skin};
use crate::games::piano::model::plan::flawless_performance;
use crate::kit::game::card::Picture;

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

/// Shows the hero in the air, a few notes into the song.
#[component]
pub fn SongPicture(song: ReadSignal<Song>) -> Element {
    use_chosen_skin();
    let mut canvas = use_signal(|| None::<Rc<Canvas>>);
    use_effect(move || {
        if let Some(canvas) = canvas() {
            paint_song(&canvas, song(), Appearance::current());
        }
    });
    rsx! { Picture { class: "piano-song-picture", onready: move |ready| canvas.set(Some(ready)) } }
}
