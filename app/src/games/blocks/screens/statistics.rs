//! Blocks' panel in the profile.

use dioxus::prelude::*;
use tessera_blocks::Mode;
use tessera_core::Millis;

use super::saved_games::{SAVED_GAMES, today, use_saved_games};
use super::words;
use crate::games::blocks::model::overview::Totals;
use crate::games::blocks::model::saved_games::SavedGames;
use crate::games::blocks::msg;
use crate::games::blocks::routes::Route;
use crate::kit::game::panel::{Figures, GamePanel};
use crate::kit::text::number;

pub fn moments() -> Vec<Millis> {
    SAVED_GAMES.read().iter().flat_map(|saved| &saved.results).map(|result| result.entry.created).collect()
}

fn figures(saved: &SavedGames) -> Figures {
    let totals = Totals::new(saved);
    let totals = [
        (msg::profile_games(), number(totals.games)),
        (msg::blocks_lines(), number(totals.lines)),
        (msg::profile_minutes(), number(totals.minutes)),
        (msg::profile_dailies(), number(totals.daily_challenges)),
    ];
    let bests = Mode::ALL.into_iter().filter_map(|mode| {
        let best = saved.best(mode, today())?;
        Some((msg::profile_best(words::mode(mode)), words::outcome(mode, best.heading.summary)))
    });
    totals.into_iter().map(|(label, value)| (label.into(), value)).chain(bests).collect()
}

#[component]
pub fn Statistics() -> Element {
    use_saved_games();
    let shown = SAVED_GAMES.read().as_ref().map(figures);
    rsx! {
        GamePanel { game: "blocks", title: msg::blocks(), shown, to: Route::BlocksScores, link: msg::blocks_scores() }
    }
}
