//! Today's challenge on the home screen, which is the Daily game.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::page;
use tessera_blocks::Mode;

use super::saved_games::{self, SAVED_GAMES, use_saved_games};
use super::{card, words};
use crate::games::blocks::model::overview::DailyChallenge;
use crate::games::blocks::msg;
use crate::kit::text::number;
use crate::kit::ui::{Glyph, Icon};

#[component]
pub fn Challenge() -> Element {
    use_saved_games();
    let mut today = use_signal(saved_games::today);
    // An installed app is often brought back on another day.
    let check_day = use_callback(move |()| today.set(saved_games::today()));
    use_hook(|| Rc::new(page::listen_to(&page::document(), ["visibilitychange"], move |_| check_day(()))));

    let DailyChallenge { best_score, streak_days, unfinished } =
        SAVED_GAMES.read().as_ref().map(|saved| DailyChallenge::new(saved, today())).unwrap_or_default();
    let status = match best_score.map(|score| msg::challenge_score(&number(score))) {
        Some(score) if streak_days > 1 => format!("{score} · {}", msg::challenge_streak(streak_days)),
        Some(score) => score,
        None if streak_days > 0 => msg::challenge_keep_streak(streak_days + 1),
        None => words::goal(Mode::Daily),
    };
    let is_done = best_score.is_some();
    let play = move |_| card::continue_or_start(unfinished.clone(), Mode::Daily);
    rsx! {
        div { class: "challenge blocks", "data-testid": "challenge", "data-done": "{is_done}",
            span { class: "challenge-tile", Icon { glyph: if is_done { Glyph::CHECK } else { Glyph::FLAG } } }
            div {
                button { class: "covering", onclick: play, {msg::challenge()} }
                p { "{status}" }
            }
            Icon { glyph: Glyph::FORWARD }
        }
    }
}
