//! The table of record kinds. A new game adds its rows here; storage and sync do not change.

use super::{Body, PlayedLine, blocks, gomoku, life, piano, setting};
use crate::text::excerpt;

/// The largest body a device saves, and a server accepts unless its operator says otherwise.
pub const MAX_BODY_BYTES: usize = 8 << 20;

/// What happens when two devices change one record at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// Both versions are kept.
    Document,
    /// The body never changes. Of two titles, the last to reach the server wins.
    Result,
    /// A version replaces another only if it continues it. Otherwise both are kept.
    GameInProgress,
    /// The last to reach the server wins. This is for settings.
    LastWins,
}

impl Policy {
    /// Whether players publish such records. Settings and games in progress are nobody else's to see.
    pub fn is_for_sharing(self) -> bool {
        matches!(self, Self::Document | Self::Result)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BodyError {
    #[error("records of kind \"{0}\" are unknown to this version")]
    UnknownKind(String),
    #[error("body version {0} is newer than this version understands")]
    Newer(u32),
    #[error("the body has {bytes} bytes; the limit is {max_bytes}")]
    TooLarge { bytes: usize, max_bytes: usize },
    #[error("invalid body: {0}")]
    Invalid(String),
}

/// One kind of record.
#[derive(Debug)]
pub struct Kind {
    pub id: &'static str,
    /// The newest body version that this release reads.
    pub version: u32,
    pub policy: Policy,
    /// What has been played, if a record of this kind is a game that can be left unfinished, or its result.
    pub line: fn(&Body) -> Option<PlayedLine>,
    pub validate: fn(&Body) -> Result<(), BodyError>,
}

/// A set of kinds.
#[derive(Clone, Copy, Debug)]
pub struct Kinds(pub &'static [Kind]);

/// Every kind this release knows.
pub const KINDS: Kinds = Kinds(&[
    blocks::RESULT,
    blocks::IN_PROGRESS,
    gomoku::RESULT,
    gomoku::IN_PROGRESS,
    gomoku::PUZZLE,
    life::KIND,
    piano::RESULT,
    piano::SKIN,
    piano::SONG,
    setting::KIND,
]);

impl Kinds {
    pub fn get(self, id: &str) -> Option<&'static Kind> {
        self.0.iter().find(|kind| kind.id == id)
    }

    /// An unknown kind counts as a document, the policy that never drops a version.
    pub fn policy(self, id: &str) -> Policy {
        self.get(id).map_or(Policy::Document, |kind| kind.policy)
    }

    /// Whether two bodies of a kind are one game, and `later` has all that was played in `earlier`.
    pub fn continues(self, id: &str, later: &Body, earlier: &Body) -> bool {
        let line = |body| (self.get(id)?.line)(body);
        line(later).zip(line(earlier)).is_some_and(|(later, earlier)| later.continues(&earlier))
    }

    /// Whether a later release made this record, which must then be kept untouched.
    pub fn needs_update(self, id: &str, body: &Body) -> bool {
        self.is_later(id, body.version().ok())
    }

    /// The same, from a body's version if it has one.
    pub fn is_later(self, id: &str, version: Option<u32>) -> bool {
        self.get(id).is_none_or(|kind| version > Some(kind.version))
    }

    pub fn validate(self, id: &str, body: &Body, max_bytes: usize) -> Result<(), BodyError> {
        let bytes = body.json().len();
        if bytes > max_bytes {
            return Err(BodyError::TooLarge { bytes, max_bytes });
        }
        let kind = self.get(id).ok_or_else(|| BodyError::UnknownKind(excerpt(id)))?;
        (kind.validate)(body)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(kind: &str, json: &str) -> String {
        let body = Body::from_json(json.into()).unwrap();
        KINDS.validate(kind, &body, 64).map_or_else(|error| error.to_string(), |()| "ok".into())
    }

    #[test]
    fn bodies_are_judged_by_their_kind() {
        let long = format!(r#"{{"v":1,"rle":"{}"}}"#, "o".repeat(64));
        let cases = [
            ("life", r#"{"v":1,"rle":"x = 3, y = 3\nbo$2bo$3o!"}"#, "ok"),
            ("life", r#"{"v":1,"rle":"o!","later":true}"#, "ok"),
            ("life", r#"{"v":1,"rle":"bo$2b?"}"#, "line 1, column 6"),
            ("life", r#"{"v":1}"#, "missing field `rle`"),
            ("life", r#"{"v":2,"macrocell":"[M2]\n*$\n4 1 0 0 1","preview":"o!"}"#, "ok"),
            ("life", r#"{"v":2,"macrocell":"[M2]\n*$\n4 2 0 0 1","preview":"o!"}"#, "macrocell line 3, column 3"),
            ("life", r#"{"v":3,"cells":[]}"#, "version 3 is newer"),
            ("life", r#"{"v":0,"rle":"o!"}"#, "start at 1"),
            ("life", r#"[1,"o!"]"#, "JSON object"),
            ("life", &long, "the limit is 64"),
            ("setting", r#"{"v":1,"value":"zh"}"#, "ok"),
            ("chess", r#"{"v":1}"#, "\"chess\" are unknown"),
        ];
        for (kind, json, expected) in cases {
            assert!(verdict(kind, json).contains(expected), "{json}: {}", verdict(kind, json));
        }
    }
}
