//! Gomoku's card on the home screen.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::canvas::Canvas;
use tessera_gomoku::Rule;
use tessera_gomoku::format::moves;

use super::paint::{Painter, Scene, Touch};
use super::session::SESSION;
use super::shelf::{SHELF, use_shelf};
use super::words;
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::kit::game::card::{GameCard, Picture, play_label};
use crate::kit::ui::{Glyph, Icon};

const PICTURE: &str = "h8 h9 i9 g7 i7 i8 j7 k7 j8 g10 j6 j9 g9 k5 k9 l10 h6 f10";
/// How many cells the picture is high, at least, and wide.
const CELLS: (f64, f64) = (7.4, 10.5);

#[component]
pub fn Card() -> Element {
    use_shelf();
    let draw = |canvas: Rc<Canvas>| {
        let scene = Scene { game: moves::read(PICTURE, Rule::Freestyle).unwrap_or_default(), ..Scene::default() };
        canvas.show(move |context, width, height| {
            let cell = (height / CELLS.0).max(width / CELLS.1);
            let origin = (width / cell / 2.0 - 8.0, height / cell / 2.0 - 7.5);
            Painter::new(context, cell, origin).paint((width, height), &scene, Touch::default(), 1.0);
        });
    };
    let shelf = SHELF.read();
    let is_under_way = match &*SESSION.read() {
        Some(session) => session.result.is_none() && session.sheet.undo_to().is_some(),
        None => shelf.as_ref().is_some_and(|shelf| shelf.latest_unfinished().is_some()),
    };
    // The card is not for looking at the last game's end again.
    let clear = |_| drop(SESSION.write().take_if(|session| session.result.is_some()));
    rsx! {
        GameCard { game: "gomoku", title: msg::gomoku(), hint: msg::gomoku_about(), to: Route::Gomoku, onopen: clear,
            best: shelf.as_ref().and_then(|it| it.best()).map(|level| msg::gomoku_best(&words::level(level))),
            picture: rsx! { Picture { class: "wood", onready: draw } },
            Link { class: "button primary", to: Route::Gomoku, onclick: clear, {play_label(if is_under_way { msg::carry_on() } else { msg::gomoku_new() })} }
            Link { class: "button", to: Route::GomokuPuzzles, Icon { glyph: Glyph::TARGET } {msg::gomoku_puzzles()} }
            Link { class: "button", to: Route::GomokuOnline, Icon { glyph: Glyph::GLOBE } {msg::online_short()} }
        }
    }
}
