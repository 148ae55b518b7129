//! Small pictures that need no canvas: a score's first blocks, and a world's scenery.

use std::fmt::Write;

use dioxus::prelude::*;
use tessera_core::record::Body;
use tessera_piano::{BEAT, notation, record as piano, terrain};

use super::boss::BOSSES;
use super::worlds::WORLDS;

/// No more of a text is read than a picture needs.
const READ_BYTES: usize = 1500;

pub fn song_thumbnail(body: &Body) -> Option<Element> {
    let text = piano::text(body)?;
    let start = &text[..text.floor_char_boundary(READ_BYTES)];
    let whole_lines = || notation::read(&start[..start.rfind(['\n', '|'])?]).ok();
    let blocks = terrain::blocks(&notation::read(start).ok().or_else(whole_lines)?);
    let first = blocks.first()?.note.start;
    let mut path = String::new();
    for block in blocks.iter().take_while(|block| block.note.start < first + 8 * BEAT) {
        let [x, width] = [block.note.start - first, block.note.length].map(|it| it.min(8 * BEAT) / (BEAT / 12));
        let y = 70 - 16 * block.height;
        write!(path, "M{} {y}h{}v96h-{1}z", x + 1, width.max(3) - 2).ok()?;
    }
    Some(rsx! { svg { class: "piano-thumbnail", view_box: "0 0 96 96", "aria-hidden": "true", path { d: path } } })
}

#[component]
pub fn WorldBanner(world: usize) -> Element {
    let layers = WORLDS[world].layers.into_iter().flatten();
    let sky_stops = ["0", "0.8"].into_iter().zip(WORLDS[world].sky);
    rsx! {
        svg {
            class: "piano-banner",
            view_box: "0 8 400 86",
            preserve_aspect_ratio: "xMaxYMid slice",
            "aria-hidden": "true",
            defs {
                linearGradient { id: "sky-{world}", x2: "0", y2: "1",
                    for (offset, stop_color) in sky_stops { stop { offset, stop_color } }
                }
            }
            rect { width: "400", height: "100", fill: "url(#sky-{world})" }
            for &(d, fill) in layers { path { d, fill } }
            g { transform: "translate(362 56) scale(0.9)", for &(d, fill) in BOSSES[world] { path { d, fill } } }
        }
    }
}
