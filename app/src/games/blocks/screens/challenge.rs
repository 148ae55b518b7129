//! Today's challenge on the home screen: the Daily game.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::page;
use tessera_blocks::Mode;

use super::shelf::{SHELF, use_shelf};
use super::{card, session, words};
use crate::games::blocks::msg;
use crate::kit::ui::{Glyph, Icon};

#[component]
pub fn Challenge() -> Element {
    use_shelf();
    let mut today = use_signal(session::today);
    // An installed app is often brought back on another day.
    let look_again = use_callback(move |()| today.set(session::today()));
    use_hook(|| Rc::new(page::listen_to(&page::document(), ["visibilitychange"], move |_| look_again(()))));

    let shelf = SHELF.read();
    let best = shelf.as_ref().and_then(|shelf| shelf.best(Mode::Daily, today()));
    let streak = shelf.as_ref().map_or(0, |shelf| shelf.dailies().streak(today()));
    let mut unfinished = shelf.iter().flat_map(|shelf| &shelf.unfinished);
    let unfinished = unfinished.find(|it| (it.heading.mode, it.heading.seed) == (Mode::Daily, today())).cloned();
    let status = match best.map(|best| words::outcome(Mode::Daily, best.heading.summary)) {
        Some(score) if streak > 1 => format!("{} · {}", msg::challenge_score(&score), msg::challenge_streak(streak)),
        Some(score) => msg::challenge_score(&score),
        None if streak > 0 => msg::challenge_keep_streak(streak + 1),
        None => words::goal(Mode::Daily),
    };
    rsx! {
        div { class: "challenge blocks", "data-testid": "challenge", "data-done": "{best.is_some()}",
            span { class: "challenge-tile", Icon { glyph: if best.is_some() { Glyph::CHECK } else { Glyph::FLAG } } }
            div {
                button { class: "covering", onclick: move |_| card::play(Mode::Daily, unfinished.clone()), {msg::challenge()} }
                p { "{status}" }
            }
            Icon { glyph: Glyph::FORWARD }
        }
    }
}
