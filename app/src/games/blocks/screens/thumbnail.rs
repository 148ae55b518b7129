//! The small picture of a game in the library, which shows the lower half of the well as the game left it.

use std::fmt::Write;

use dioxus::prelude::*;
use tessera_blocks::{WIDTH, record};
use tessera_core::record::Body;

use super::well_painter::{SHAPE_COLOURS, WELL_COLOUR};

/// The picture is square.
const ROWS: i8 = WIDTH;

pub fn thumbnail(body: &Body) -> Option<Element> {
    let (_, replay) = record::decode(body).ok()?;
    let game = replay.play().ok()?;
    let mut paths_by_shape = [const { String::new() }; 7];
    for y in 0..ROWS {
        for x in 0..WIDTH {
            if let Some(shape) = game.well().cell(x, y) {
                let _ = write!(paths_by_shape[shape as usize], "M{x}.05 {}.05h.9v.9h-.9z", ROWS - 1 - y);
            }
        }
    }
    Some(rsx! {
        svg { view_box: "0 0 10 10", "aria-hidden": "true",
            rect { width: "100%", height: "100%", fill: WELL_COLOUR }
            for (d, fill) in paths_by_shape.into_iter().zip(SHAPE_COLOURS) {
                path { d, fill }
            }
        }
    })
}
