//! A record of the kind `life` holds a board as RLE. From version 2, a giant pattern is a macrocell file instead.

use serde::{Deserialize, Serialize};
use tessera_core::record::{Body, BodyError, Kind, Policy};

use crate::format::macrocell;
use crate::rle;

pub const KIND: Kind = Kind::new("life", VERSION, Policy::Document, validate);
/// RLE is still written as version 1, so that installed apps of any age can open it.
const RLE_VERSION: u32 = 1;
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct RleBody {
    v: u32,
    rle: String,
}

#[derive(Serialize, Deserialize)]
struct MacrocellBody {
    v: u32,
    macrocell: String,
    preview: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SavedBoard {
    Rle(String),
    /// `preview` is a small picture of the pattern, as RLE.
    Macrocell {
        text: String,
        preview: String,
    },
}

pub fn encode(rle: String) -> Body {
    Body::encode(&RleBody { v: RLE_VERSION, rle })
}

pub fn encode_macrocell(text: String, preview: String) -> Body {
    Body::encode(&MacrocellBody { v: VERSION, macrocell: text, preview })
}

/// Returns the RLE text of a body of version 1.
pub fn decode(body: &Body) -> Result<String, BodyError> {
    body.decode::<RleBody>(RLE_VERSION).map(|body| body.rle)
}

pub fn decode_any(body: &Body) -> Result<SavedBoard, BodyError> {
    match decode(body) {
        Err(BodyError::Newer(_)) => body
            .decode::<MacrocellBody>(VERSION)
            .map(|body| SavedBoard::Macrocell { text: body.macrocell, preview: body.preview }),
        rle => rle.map(SavedBoard::Rle),
    }
}

fn validate(body: &Body) -> Result<(), BodyError> {
    let text = match decode_any(body)? {
        SavedBoard::Rle(text) => text,
        SavedBoard::Macrocell { text, preview } => {
            macrocell::check(&text).map_err(|error| BodyError::Invalid(format!("macrocell {error}")))?;
            preview
        }
    };
    let invalid = |error| BodyError::Invalid(format!("RLE {error}"));
    for run in rle::Reader::new(&text).map_err(invalid)? {
        run.map_err(invalid)?;
    }
    Ok(())
}
