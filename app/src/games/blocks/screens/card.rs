//! Blocks' card on the home screen, where the built-in player is at work.

use std::rc::Rc;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::platform::canvas::Canvas;
use tessera_app::platform::{page, sleep};
use tessera_blocks::{Game, Handling, Input, Mode, bot};

use super::shelf::{Played, SHELF, use_shelf};
use super::{paint, session, words};
use crate::games::blocks::msg;
use crate::games::blocks::routes::Route;
use crate::kit::game::card::{GameCard, Picture, play_label};
use crate::kit::lazy_chunk::in_lazy_chunk;
use crate::kit::ui::{Glyph, Icon, go};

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
    let shelf = SHELF.read();
    let unfinished = shelf.as_ref().and_then(|shelf| shelf.unfinished.first().cloned());
    let mode = shelf.as_ref().and_then(|shelf| shelf.results.first()).map_or(Mode::Classic, |last| last.heading.mode);
    let best = shelf.as_ref().and_then(|shelf| shelf.best(mode, session::today())).map(|best| {
        format!("{} · {}", words::mode(mode), msg::blocks_best(&words::outcome(mode, best.heading.summary)))
    });
    let label = if unfinished.is_some() { msg::carry_on() } else { words::mode(mode) };
    rsx! {
        GameCard { game: "blocks", title: msg::blocks(), hint: msg::blocks_hint(), to: Route::Blocks, best,
            picture: rsx! { Picture { onready: |canvas| _ = spawn(demonstrate(canvas)) } },
            button { class: "button primary", onclick: move |_| play(mode, unfinished.clone()), {play_label(label)} }
            Link { class: "button", to: Route::Blocks, Icon { glyph: Glyph::LIBRARY } {msg::blocks_modes()} }
            Link { class: "button", to: Route::BlocksScores, Icon { glyph: Glyph::LIST } {msg::blocks_scores()} }
        }
    }
}

/// Goes on with a game, or else starts one of a mode.
pub fn play(mode: Mode, unfinished: Option<Played>) {
    async fn begin(mode: Mode, unfinished: Option<Played>) {
        match unfinished {
            Some(game) => session::carry_on(game).await,
            None => session::start(mode),
        }
        go(Route::Blocks);
    }
    in_lazy_chunk!(mode: Mode, unfinished: Option<Played> => _ = spawn_forever(begin(mode, unfinished)));
}
