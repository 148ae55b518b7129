//! Piano Runner in the profile.

use dioxus::prelude::*;
use tessera_core::Millis;
use tessera_piano::campaign::SONGS;

use super::shelf::{ALL_STARS, SHELF, SavedGames, use_shelf};
use crate::games::piano::msg;
use crate::games::piano::routes::Route;
use crate::kit::game::panel::{Figures, GamePanel};
use crate::kit::text::number;

pub fn moments() -> Vec<Millis> {
    SHELF.read().iter().flat_map(|shelf| &shelf.results).map(|it| it.entry.created).collect()
}

fn figures(shelf: &SavedGames) -> Figures {
    let cleared = SONGS.iter().filter(|song| shelf.stars(song.id) > 0).count();
    let combo = shelf.results.iter().map(|it| it.heading.summary.combo).max();
    vec![
        (msg::profile_runs().into(), number(shelf.results.len())),
        (msg::profile_cleared().into(), format!("{cleared} / {}", SONGS.len())),
        (msg::profile_stars().into(), format!("{} / {ALL_STARS}", shelf.all_stars())),
        (msg::profile_combo().into(), number(combo.unwrap_or(0))),
    ]
}

#[component]
pub fn Statistics() -> Element {
    use_shelf();
    rsx! {
        GamePanel { game: "piano", title: msg::piano(), shown: SHELF.read().as_ref().map(figures), to: Route::Piano, link: msg::piano_songs() }
    }
}
