//! What the server remembers of the versions that a record had before.
//!
//! A change names only its base. Comparing the change with that base tells whether it affects the body, the title or
//! the visibility, so that each of those can be merged separately.

use serde::{Deserialize, Serialize};

use super::{Rev, Version, is_default};
use crate::digest::digest;
use crate::record::{Content, Fingerprint, Key, Publication};

/// A change whose base is older than this is taken to change everything, and to publish nothing.
const MAX_PREDECESSORS: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Predecessor {
    rev: Rev,
    /// A tombstone has no body.
    body: Option<Fingerprint>,
    /// A digest of the title, and of the name of the original that it is a conflict copy of.
    labels: u64,
    /// This is set if the version was public.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) publication: Option<Publication>,
    /// Whether the record has since been made private or deleted, so that a change with this base cannot publish it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) is_withdrawn: bool,
    /// The record's new name, if a rename has ended this version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    moved_to: Option<String>,
}

fn labels_of(content: Option<&Content>) -> u64 {
    let labels = content.map_or([&None; 2], |content| [&content.title, &content.conflict_of]);
    digest(&labels.map(|label| label.as_deref().unwrap_or_default().as_bytes()))
}

impl Predecessor {
    fn of(key: &Key, version: &Version) -> Self {
        let content = version.content.as_ref();
        Self {
            rev: version.rev,
            body: content.map(|content| content.body.fingerprint()),
            labels: labels_of(content),
            publication: version.publication(key),
            is_withdrawn: false,
            moved_to: None,
        }
    }

    pub(super) fn has_body_of(&self, content: &Content) -> bool {
        self.body == Some(content.body.fingerprint())
    }

    pub(super) fn has_labels_of(&self, content: &Content) -> bool {
        self.labels == labels_of(Some(content))
    }

    pub(super) fn differs_only_in_visibility(&self, content: &Content) -> bool {
        self.has_body_of(content) && self.has_labels_of(content)
    }
}

impl Version {
    /// Looks up the revision `base` among this version and its predecessors. Returns `None` if it is not remembered.
    pub(super) fn at_base(&self, key: &Key, base: Option<Rev>) -> Option<Predecessor> {
        if base == Some(self.rev) {
            return Some(Predecessor::of(key, self));
        }
        self.predecessors.iter().find(|earlier| Some(earlier.rev) == base).cloned()
    }

    /// Whether every version since `base` has had this one's body. That is false if the record was deleted and came
    /// back.
    pub(super) fn has_same_body_since(&self, base: Option<Rev>) -> bool {
        let mut since = self.predecessors.iter().skip_while(|earlier| Some(earlier.rev) != base);
        self.content.as_ref().is_some_and(|content| since.all(|earlier| earlier.has_body_of(content)))
    }

    /// Whether the oldest version that this one remembers had the same body.
    pub(super) fn began_with(&self, content: &Content) -> bool {
        self.predecessors.first().is_some_and(|first| first.has_body_of(content))
    }

    /// The record's new name, if this is a tombstone that a rename has left.
    pub(super) fn renamed_to(&self) -> Option<String> {
        let last_live = self.predecessors.iter().rfind(|earlier| earlier.body.is_some())?;
        last_live.moved_to.clone().filter(|_| self.content.is_none())
    }

    /// Makes `old` the latest of this version's predecessors.
    pub(super) fn remember(&mut self, key: &Key, old: &Self, is_withdrawal: bool, moved_to: Option<&str>) {
        let moved_to = moved_to.filter(|_| self.content.is_none()).map(String::from);
        let latest = Predecessor { moved_to, ..Predecessor::of(key, old) };
        self.predecessors = old.predecessors.iter().cloned().chain([latest]).collect();
        self.predecessors.drain(..self.predecessors.len().saturating_sub(MAX_PREDECESSORS));
        for earlier in &mut self.predecessors {
            earlier.is_withdrawn |= is_withdrawal;
        }
    }
}
