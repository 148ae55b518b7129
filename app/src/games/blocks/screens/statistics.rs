//! Blocks in the profile.

use dioxus::prelude::*;
use tessera_blocks::{Mode, Summary};
use tessera_core::Millis;

use super::shelf::{SHELF, SavedGames, use_shelf};
use super::{session, words};
use crate::games::blocks::msg;
use crate::games::blocks::routes::Route;
use crate::kit::game::panel::{Figures, GamePanel};
use crate::kit::text::number;

pub fn moments() -> Vec<Millis> {
    SHELF.read().iter().flat_map(|shelf| &shelf.results).map(|it| it.entry.created).collect()
}

fn figures(shelf: &SavedGames) -> Figures {
    let total = |of: fn(Summary) -> u32| shelf.results.iter().map(|it| u64::from(of(it.heading.summary))).sum::<u64>();
    let totals = [
        (msg::profile_games(), number(shelf.results.len())),
        (msg::blocks_lines(), number(total(|it| it.lines))),
        (msg::profile_minutes(), number(total(|it| it.duration_ms) / 60_000)),
        (msg::profile_dailies(), number(shelf.dailies().days())),
    ];
    let bests = Mode::ALL.into_iter().filter_map(|mode| {
        let best = shelf.best(mode, session::today())?;
        Some((msg::profile_best(words::mode(mode)), words::outcome(mode, best.heading.summary)))
    });
    totals.into_iter().map(|(label, value)| (label.into(), value)).chain(bests).collect()
}

#[component]
pub fn Statistics() -> Element {
    use_shelf();
    rsx! {
        GamePanel { game: "blocks", title: msg::blocks(), shown: SHELF.read().as_ref().map(figures), to: Route::BlocksScores, link: msg::blocks_scores() }
    }
}
