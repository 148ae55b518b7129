//! Earlier versions of documents, and deleted records. They are always private.
//!
//! The server keeps those of an account. A device keeps a guest's, and those that were never sent.

use serde::{Deserialize, Serialize};

use super::{Rev, is_default};
use crate::Millis;
use crate::record::{Body, Content, Key, Policy};

pub const KEPT_DAYS: u64 = 30;
pub const MAX_VERSIONS_OF_ONE_RECORD: usize = 100;
const KEPT_MS: u64 = KEPT_DAYS * crate::DAY_MS;
/// Each version counts this much besides its body, so that the number of versions is bounded too.
const ROW_BYTES: u64 = 512;

/// A version that was replaced or deleted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EarlierVersion {
    pub kind: String,
    pub name: String,
    /// This is `None` for a version that never reached a server.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rev: Option<Rev>,
    /// The version was replaced or deleted at this time.
    pub replaced: Millis,
    /// Whether the record was deleted, which puts this version into the trash.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deleted: bool,
    pub created: Millis,
    pub updated: Millis,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub body: Body,
}

/// The answer to `GET /api/v1/history` and `GET /api/v1/trash`, newest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HistoryPage {
    pub versions: Vec<EarlierVersion>,
    /// This asks for the next page. The last page has none.
    pub cursor: Option<String>,
}

impl EarlierVersion {
    pub fn new(key: &Key, content: Content, rev: Option<Rev>, replaced: Millis, deleted: bool) -> Self {
        let Key { kind, name } = key.clone();
        let Content { body, title, created, updated, .. } = content;
        Self { kind, name, rev, replaced, deleted, created, updated, title, body }
    }

    pub fn key(&self) -> Key {
        Key { kind: self.kind.clone(), name: self.name.clone() }
    }

    pub fn content(&self) -> Content {
        Content { updated: self.updated, ..Content::new(self.body.clone(), self.title.clone(), self.created) }
    }

    /// Returns how much the version counts against a limit.
    pub fn bytes(&self) -> u64 {
        ROW_BYTES + self.body.json().len() as u64
    }
}

pub fn has_expired(replaced: Millis, now: Millis) -> bool {
    now.saturating_sub(replaced) > KEPT_MS
}

/// Whether `old` goes into the history when `new` takes its place. If `new` is `None`, the record is deleted.
pub(super) fn is_worth_keeping(policy: Policy, old: &Content, new: Option<&Content>) -> bool {
    match new {
        Some(new) => policy == Policy::Document && old.body.json() != new.body.json(),
        None => policy != Policy::LastWins,
    }
}
