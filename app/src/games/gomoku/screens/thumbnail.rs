//! A small picture of a game, for lists.

use std::fmt::Write;

use dioxus::prelude::*;
use tessera_gomoku::{Game, Stone};

use crate::games::gomoku::model::geometry::ThumbnailArea;

pub fn thumbnail(game: &Game) -> Element {
    let ThumbnailArea { left, top, side } = ThumbnailArea::of(game);
    let mut grid = String::new();
    let size = game.size();
    let length = size.lines() - 1;
    for line in 0..size.lines() {
        let _ = write!(grid, "M{line}.5 .5v{length}M.5 {line}.5h{length}");
    }
    // Each stone is a line of no length, which the stylesheet gives round ends.
    let (mut black, mut white) = (String::new(), String::new());
    for (point, stone) in game.board().stones() {
        let path = if stone == Stone::Black { &mut black } else { &mut white };
        let _ = write!(path, "M{}.5 {}.5h0", point.column(), size.row(point));
    }
    rsx! {
        svg { class: "gomoku-thumbnail", view_box: "{left} {top} {side} {side}", "aria-hidden": "true",
            path { class: "grid", d: grid }
            path { class: "black", d: black }
            path { class: "white", d: white }
        }
    }
}
