//! Piano Runner in the profile.

use dioxus::prelude::*;
use tessera_core::Millis;
use tessera_piano::campaign::SONGS;

use super::records::results::{RESULTS, use_results};
use crate::games::piano::model::results::{CAMPAIGN_STARS, StoredResults};
use crate::games::piano::msg;
use crate::games::piano::routes::Route;
use crate::kit::game::panel::{Figures, GamePanel};
use crate::kit::text::number;

pub fn moments() -> Vec<Millis> {
    RESULTS.read().iter().flat_map(|stored| &stored.results).map(|result| result.entry.created).collect()
}

fn figures(stored: &StoredResults) -> Figures {
    vec![
        (msg::profile_runs().into(), number(stored.results.len())),
        (msg::profile_cleared().into(), format!("{} / {}", stored.cleared_count(), SONGS.len())),
        (msg::profile_stars().into(), format!("{} / {CAMPAIGN_STARS}", stored.stars(&SONGS))),
        (msg::profile_combo().into(), number(stored.longest_combo())),
    ]
}

#[component]
pub fn Statistics() -> Element {
    use_results();
    let shown = RESULTS.read().as_ref().map(figures);
    rsx! { GamePanel { game: "piano", title: msg::piano(), shown, to: Route::Piano, link: msg::piano_songs() } }
}
