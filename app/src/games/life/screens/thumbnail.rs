//! Shows small pictures of patterns, in lists and for stamps.

use dioxus::prelude::*;
use tessera_core::record::Body;
use tessera_life::record::{self, SavedBoard};

use super::classic::painter::{ALIVE, DEAD};
use crate::games::life::model::thumbnail::Thumbnail;

pub fn of_record(body: &Body) -> Option<Element> {
    let (SavedBoard::Rle(rle) | SavedBoard::Macrocell { preview: rle, .. }) = record::decode_any(body).ok()?;
    of_rle(&rle)
}

pub fn of_rle(rle: &str) -> Option<Element> {
    let Thumbnail { side, path } = Thumbnail::from_rle(rle)?;
    Some(rsx! {
        svg { view_box: "0 0 {side} {side}", "aria-hidden": "true",
            rect { width: "100%", height: "100%", fill: DEAD }
            path { d: path, fill: ALIVE }
        }
    })
}
