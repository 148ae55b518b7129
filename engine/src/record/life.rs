//! The record kind `life`: a board as RLE.

use serde::{Deserialize, Serialize};

use super::{Body, BodyError, Kind, Policy, Visibility};
use crate::life::rle;

pub const KIND: Kind =
    Kind { id: "life", version: VERSION, policy: Policy::Document, visibility: Visibility::Public, validate };
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct LifeBody {
    v: u32,
    rle: String,
}

pub fn encode(rle: String) -> Body {
    Body::encode(&LifeBody { v: VERSION, rle })
}

/// The RLE text of a body.
pub fn decode(body: &Body) -> Result<String, BodyError> {
    body.decode::<LifeBody>(VERSION).map(|body| body.rle)
}

fn validate(body: &Body) -> Result<(), BodyError> {
    let text = decode(body)?;
    rle::Reader::new(&text)
        .and_then(|mut runs| runs.try_for_each(|run| run.map(drop)))
        .map_err(|error| BodyError::Invalid(format!("RLE {error}")))
}
