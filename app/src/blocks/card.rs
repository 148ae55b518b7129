//! Blocks' card on the home screen, where the built-in player is at work.

use std::rc::Rc;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::canvas::Canvas;
use tessera_app::platform::{page, sleep};
use tessera_engine::blocks::{Game, Handling, Input, Mode, bot};

use super::shelf::{SHELF, use_shelf};
use super::{paint, session, words};
use crate::shell::{Route, go};
use crate::text::msg;
use crate::ui::{Glyph, Icon};

/// The picture starts with something in the well.
const FIRST_PIECES: u32 = 6;
/// After this it stands still, and costs no more battery.
const LAST_PIECES: u32 = 100;
const TOP_ROW: i8 = 10;
const ROW_MS: u32 = 80;

async fn demonstrate(canvas: Rc<Canvas>) {
    let mut game = Game::new(Mode::Zen, 7, Handling::default());
    let is_still = page::media_matches("(prefers-reduced-motion: reduce)");
    while game.summary().pieces < LAST_PIECES {
        // The piece is steered above the picture, and is seen falling the last rows.
        let plan = bot::plan(&game);
        plan[..plan.len() - 1].iter().for_each(|&input| game.apply(input));
        while game.piece() != game.ghost() {
            game.apply(Input::NudgeDown);
            if game.summary().pieces >= FIRST_PIECES && game.piece().is_some_and(|piece| piece.y < TOP_ROW) {
                if is_still && game.piece().is_some_and(|piece| piece.y < TOP_ROW - 3) {
                    return paint::show_close_up(&canvas, game);
                } else if !is_still {
                    paint::show_close_up(&canvas, game.clone());
                    sleep(ROW_MS).await;
                    // No frame comes while the page is hidden.
                    page::next_frame().await;
                    game.advance(game.now_ms() + ROW_MS);
                }
            }
        }
        game.apply(Input::HardDrop);
    }
    game.advance(game.now_ms() + 4 * ROW_MS);
    paint::show_close_up(&canvas, game);
}

#[component]
pub fn Card() -> Element {
    use_shelf();
    let mut canvas = use_hook(|| CopyValue::new(None::<Rc<Canvas>>));
    let start = move |event: MountedEvent| {
        canvas.set(Canvas::new(event.as_web_event()).map(Rc::new));
        canvas.cloned().map(|canvas| spawn(demonstrate(canvas)));
    };
    let shelf = SHELF.read();
    let unfinished = shelf.as_ref().and_then(|shelf| shelf.unfinished.first().cloned());
    let mode = shelf.as_ref().and_then(|shelf| shelf.results.first()).map_or(Mode::Classic, |last| last.heading.mode);
    let best = shelf
        .as_ref()
        .and_then(|shelf| shelf.best(mode, session::today()))
        .map(|best| words::outcome(mode, best.heading.summary));
    let label = if unfinished.is_some() { msg::carry_on() } else { words::mode(mode) };
    let play = move |_| {
        let unfinished = unfinished.clone();
        spawn_forever(async move {
            match unfinished {
                Some(game) => session::carry_on(game).await,
                None => session::start(mode),
            }
            go(Route::Blocks {});
        });
    };
    rsx! {
        article { class: "card blocks",
            canvas { aria_hidden: "true", onmounted: start }
            div { class: "card-text",
                h2 { Link { class: "card-link", to: Route::Blocks {}, {msg::blocks()} } }
                p { {msg::blocks_hint()} if let Some(best) = best { " " b { {words::mode(mode)} " · " {msg::blocks_best(&best)} } } }
                div { class: "actions",
                    button { class: "button primary", onclick: play, Icon { glyph: Glyph::PLAY } "{label}" }
                    Link { class: "button", to: Route::Blocks {}, Icon { glyph: Glyph::LIBRARY } {msg::blocks_modes()} }
                    Link { class: "button", to: Route::BlocksScores {}, Icon { glyph: Glyph::LIST } {msg::blocks_scores()} }
                }
            }
        }
    }
}
