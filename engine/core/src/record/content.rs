//! What a record holds.

use std::borrow::Cow;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, Value};

use super::{BodyError, Publication};
use crate::Millis;
use crate::digest::digest;
use crate::text::excerpt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Visibility {
    Public,
    #[default]
    Private,
}

/// A record's JSON. It is kept as the text that it arrived in, so that the fields of a later version survive.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Body(Arc<RawValue>);

/// A digest of a body. A screen keeps that of the body that it loaded, to notice if the record has changed since.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint(pub u64);

impl Body {
    pub fn from_json(json: String) -> Result<Self, BodyError> {
        RawValue::from_string(json).map(|raw| Self(raw.into())).map_err(invalid)
    }

    /// Encodes a value that is plain data with string keys, which cannot fail.
    pub fn encode(value: &impl Serialize) -> Self {
        Self(serde_json::value::to_raw_value(value).expect("plain data is always JSON").into())
    }

    pub fn json(&self) -> &str {
        self.0.get()
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint(digest(&[self.json().as_bytes()]))
    }

    /// Returns the JSON without spacing and with its fields in order. Parsing can take many times a body's size in
    /// memory, so a large body is returned as it is. At worst, that causes a needless conflict copy.
    pub fn canonical(&self) -> Cow<'_, str> {
        const MAX_PARSED_BYTES: usize = 1 << 20;
        let parsed = (self.json().len() <= MAX_PARSED_BYTES).then(|| serde_json::from_str::<Value>(self.json()).ok());
        parsed.flatten().map_or(self.json().into(), |value| crate::json::to_json(&value).into())
    }

    /// Checks that any common JSON reader can read an answer that has this body in it.
    pub fn check_portable(&self) -> Result<(), BodyError> {
        match crate::json::flaws(self.json()).next() {
            Some((flaw, place)) => Err(BodyError::Invalid(format!("{flaw}, at byte {}", place.start + 1))),
            None => Ok(()),
        }
    }

    /// Replaces whatever [`Self::check_portable`] would refuse, and keeps the rest as it is.
    #[must_use]
    pub fn into_portable(self) -> Self {
        crate::json::mend(self.json()).and_then(|mended| Self::from_json(mended).ok()).unwrap_or(self)
    }

    /// Reads the field `v`, which every body has.
    pub fn version(&self) -> Result<u32, BodyError> {
        #[derive(Deserialize)]
        struct Versioned {
            v: u32,
        }
        if !self.json().starts_with('{') {
            return Err(BodyError::Invalid("a body is a JSON object".into()));
        }
        serde_json::from_str(self.json()).map(|Versioned { v }| v).map_err(invalid)
    }

    /// Reads a body whose version is at most `newest`.
    pub fn decode<T: DeserializeOwned>(&self, newest: u32) -> Result<T, BodyError> {
        match self.version()? {
            0 => Err(BodyError::Invalid("body versions start at 1".into())),
            version if version > newest => Err(BodyError::Newer(version)),
            _ => serde_json::from_str(self.json()).map_err(invalid),
        }
    }
}

fn invalid(error: serde_json::Error) -> BodyError {
    BodyError::Invalid(excerpt(&error.to_string()))
}

/// Bodies are equal as JSON values: spacing and the order of fields do not count.
impl PartialEq for Body {
    fn eq(&self, other: &Self) -> bool {
        self.json() == other.json() || self.canonical() == other.canonical()
    }
}

/// One live version of a record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Content {
    pub body: Body,
    pub visibility: Visibility,
    /// This identifies the act of publishing that made the record public.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub publication: Option<Publication>,
    /// A record whose name is random is shown under this title.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// A conflict copy has the name of its original here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conflict_of: Option<String>,
    pub created: Millis,
    pub updated: Millis,
}

impl Content {
    /// Makes the content of a new, private record.
    pub fn new(body: Body, title: Option<String>, now: Millis) -> Self {
        let visibility = Visibility::Private;
        Self { body, visibility, publication: None, title, conflict_of: None, created: now, updated: now }
    }

    /// Whether the two are equal, apart from their times and their publication ids.
    pub fn same_as(&self, other: &Self) -> bool {
        self.visibility == other.visibility
            && self.title == other.title
            && self.conflict_of == other.conflict_of
            && self.body == other.body
    }

    pub fn is_public(&self) -> bool {
        self.visibility == Visibility::Public
    }

    #[must_use]
    pub fn into_private(self) -> Self {
        Self { visibility: Visibility::Private, publication: None, ..self }
    }

    /// Turns this content into a conflict copy of the record named `original`.
    pub fn into_copy_of(self, original: &str) -> Self {
        Self { conflict_of: Some(original.into()), ..self.into_private() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spacing_and_field_order_do_not_count() {
        let body = |json: &str| Body::from_json(json.into()).unwrap();
        assert_eq!(body(r#"{"v":1,"a":"b c"}"#), body(r#"{ "a": "b c", "v": 1 }"#));
        assert_ne!(body(r#"{"v":1,"a":"b c"}"#), body(r#"{"v":1,"a":"bc"}"#));
    }
}
