//! The record kind `setting`: one preference, named by its key.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::{Body, BodyError, Kind, Policy};

pub const KIND: Kind = Kind::new("setting", VERSION, Policy::LastWins, |body| decode::<IgnoredAny>(body).map(drop));
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct SettingBody<T> {
    v: u32,
    value: T,
}

pub fn encode(value: &impl Serialize) -> Body {
    Body::encode(&SettingBody { v: VERSION, value })
}

pub fn decode<T: DeserializeOwned>(body: &Body) -> Result<T, BodyError> {
    body.decode::<SettingBody<T>>(VERSION).map(|body| body.value)
}
