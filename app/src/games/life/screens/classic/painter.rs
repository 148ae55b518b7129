//! How a board looks: white paper and red tiles, in both themes.

use std::fmt::Write;

use dioxus::prelude::*;
use tessera_core::record::Body;
use tessera_life::classic::{Board, Cell};
use tessera_life::preview::Preview;
use tessera_life::record::{self as life, Saved};
use web_sys::CanvasRenderingContext2d;

const DEAD: &str = "#ffffff";
const ALIVE: &str = "#dc2626";
const LINE: &str = "#ebe7e0";
const TENTH_LINE: &str = "#d6d0c5";
const CURSOR: &str = "#171a24";

/// Draws the cells from the top left corner, `columns` of them across the width.
pub fn paint(
    context: &CanvasRenderingContext2d,
    (width, height): (f64, f64),
    columns: u8,
    board: &Board,
    cursor: Option<Cell>,
) {
    let cell = width / f64::from(columns);
    // Every edge lies on a whole pixel, so nothing is blurred.
    let edge = |index: u8| (f64::from(index) * cell).round();
    let line = (cell / 22.0).round().max(1.0);
    let inside = |at: Cell| {
        (
            edge(at.x()) + line,
            edge(at.y()) + line,
            edge(at.x() + 1) - edge(at.x()) - line,
            edge(at.y() + 1) - edge(at.y()) - line,
        )
    };

    context.set_fill_style_str(DEAD);
    context.fill_rect(0.0, 0.0, width, height);
    for (colour, step) in [(LINE, 1), (TENTH_LINE, 10)] {
        context.set_fill_style_str(colour);
        for index in (step..columns).step_by(step.into()) {
            context.fill_rect(edge(index), 0.0, line, height);
            context.fill_rect(0.0, edge(index), width, line);
        }
    }

    context.set_fill_style_str(ALIVE);
    context.begin_path();
    for (x, y, across, down) in board.live_cells().map(inside) {
        if cell < 10.0 || context.round_rect_with_f64(x, y, across, down, cell / 6.0).is_err() {
            context.rect(x, y, across, down);
        }
    }
    context.fill();

    if let Some((x, y, across, down)) = cursor.map(inside) {
        context.set_stroke_style_str(CURSOR);
        context.set_line_width(2.0 * line);
        context.stroke_rect(x - line, y - line, across + 2.0 * line, down + 2.0 * line);
    }
}

pub fn thumbnail(body: &Body) -> Option<Element> {
    let (Saved::Rle(rle) | Saved::Macrocell { preview: rle, .. }) = life::decode_any(body).ok()?;
    picture(&rle)
}

pub fn picture(rle: &str) -> Option<Element> {
    let rows = Preview::from_rle(rle).ok()?.rows;
    let side = rows.len();
    let mut path = String::new();
    for (y, row) in rows.iter().enumerate() {
        for x in (0..side).filter(|x| row >> x & 1 == 1) {
            // Gaps between the tiles show only while the tiles are large.
            let _ =
                if side > 24 { write!(path, "M{x} {y}h1v1h-1z") } else { write!(path, "M{x}.06 {y}.06h.88v.88h-.88z") };
        }
    }
    Some(rsx! {
        svg { view_box: "0 0 {side} {side}", "aria-hidden": "true",
            rect { width: "100%", height: "100%", fill: DEAD }
            path { d: path, fill: ALIVE }
        }
    })
}
