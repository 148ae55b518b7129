//! Gomoku's card on the home screen.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::canvas::Canvas;
use tessera_gomoku::Rule;
use tessera_gomoku::format::moves;

use super::painter::Painter;
use super::play_state::PLAY;
use super::saved_games::{SAVED_GAMES, use_saved_games};
use super::words;
use crate::games::gomoku::model::saved_games::SavedGames;
use crate::games::gomoku::model::scene::{InputMarks, Scene};
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::kit::game::card::{GameCard, Picture, play_label};
use crate::kit::ui::{Glyph, Icon};

const PICTURED_MOVES: &str = "h8 h9 i9 g7 i7 i8 j7 k7 j8 g10 j6 j9 g9 k5 k9 l10 h6 f10";
/// The picture shows at most this many cells, around the middle of the pictured stones.
const MAX_COLUMNS: f64 = 10.5;
const MAX_ROWS: f64 = 7.4;
const MIDDLE_COLUMN: f64 = 8.0;
const MIDDLE_ROW: f64 = 7.5;

fn draw_picture(canvas: Rc<Canvas>) {
    let scene = Scene { game: moves::read(PICTURED_MOVES, Rule::Freestyle).unwrap_or_default(), ..Scene::default() };
    canvas.show(move |context, width, height| {
        let cell_px = (height / MAX_ROWS).max(width / MAX_COLUMNS);
        let top_left_point = (width / cell_px / 2.0 - MIDDLE_COLUMN, height / cell_px / 2.0 - MIDDLE_ROW);
        Painter::new(context, scene.game.size(), cell_px, top_left_point).paint(
            (width, height),
            &scene,
            InputMarks::default(),
            1.0,
        );
    });
}

#[component]
pub fn Card() -> Element {
    use_saved_games();
    let saved = SAVED_GAMES.read();
    let best_level = saved.as_ref().and_then(SavedGames::highest_level_beaten_unaided);
    let can_continue = PLAY.read().current.can_be_continued(saved.as_ref());
    let label = if can_continue { msg::carry_on() } else { msg::gomoku_new() };
    // The card leads to a new game, and not to the end of the last one.
    let close_finished_game = |_| PLAY.write().current.close_if_finished();
    rsx! {
        GameCard {
            game: "gomoku",
            title: msg::gomoku(),
            hint: msg::gomoku_about(),
            to: Route::Gomoku,
            onopen: close_finished_game,
            best: best_level.map(|level| msg::gomoku_best(&words::level(level))),
            picture: rsx! { Picture { class: "wood", onready: draw_picture } },
            Link { class: "button primary", to: Route::Gomoku, onclick: close_finished_game, {play_label(label)} }
            Link { class: "button", to: Route::GomokuPuzzles, Icon { glyph: Glyph::TARGET } {msg::gomoku_puzzles()} }
            Link { class: "button", to: Route::GomokuOnline, Icon { glyph: Glyph::GLOBE } {msg::online_short()} }
        }
    }
}
