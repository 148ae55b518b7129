//! Revisions and ancestry.
//!
//! Each run of the server gives each account a fresh random *term*, and an account counts its
//! writes. Within a term the versions of a record form one chain, so a version's whole ancestry is
//! one number for each term in which the record changed.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::predecessor::Predecessor;
use crate::record::{Content, Key, Publication};

/// Forgetting older terms errs on the safe side: versions that look unrelated are both kept.
pub(super) const MAX_ANCESTRY: usize = 64;

/// A point in an account's history: the revision of a record, or a cursor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rev {
    pub term: u64,
    pub count: u64,
}

impl Rev {
    /// Whether `earlier` is this point or lies before it in the same term.
    pub fn covers(self, earlier: Self) -> bool {
        self.term == earlier.term && self.count >= earlier.count
    }
}

impl fmt::Display for Rev {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:x}-{}", self.term, self.count)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a revision or cursor that a server gave out")]
pub struct NotARev;

impl FromStr for Rev {
    type Err = NotARev;

    fn from_str(text: &str) -> Result<Self, NotARev> {
        let (term, count) = text.split_once('-').ok_or(NotARev)?;
        let term = u64::from_str_radix(term, 16).map_err(|_| NotARev)?;
        Ok(Self { term, count: count.parse().map_err(|_| NotARev)? })
    }
}

impl Serialize for Rev {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Rev {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

/// A state of a record that a server has stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub rev: Rev,
    /// This lists the last ancestor in each other term, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Rev>,
    /// A version without content is a tombstone.
    pub content: Option<Content>,
    /// Only the server keeps the predecessors. The oldest comes first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub predecessors: Vec<Predecessor>,
}

impl Version {
    pub fn new(rev: Rev, content: Option<Content>) -> Self {
        Self { rev, ancestry: Vec::new(), content, predecessors: Vec::new() }
    }

    pub fn is_public(&self) -> bool {
        self.content.as_ref().is_some_and(Content::is_public)
    }

    pub fn publication(&self, key: &Key) -> Option<Publication> {
        Publication::of(key, self.content.as_ref()?)
    }

    /// Whether this is the version `rev`, or came after it.
    pub fn descends_from(&self, rev: Rev) -> bool {
        self.rev.covers(rev) || self.ancestry.iter().any(|ancestor| ancestor.covers(rev))
    }

    /// Returns the size of the version's texts and ancestry, which are the parts that vary.
    pub(super) fn bytes(&self) -> usize {
        const REV_BYTES: usize = 40;
        let length = |text: &Option<String>| text.as_ref().map_or(0, String::len);
        let texts = self.content.as_ref().map(|it| it.body.json().len() + length(&it.title) + length(&it.conflict_of));
        texts.unwrap_or(0) + REV_BYTES * self.ancestry.len()
    }

    /// Notes that this version supersedes `other` and all of its ancestors.
    #[must_use]
    pub fn superseding(mut self, other: &Self) -> Self {
        for &rev in other.ancestry.iter().chain([&other.rev]) {
            if rev.term != self.rev.term && !self.descends_from(rev) {
                self.ancestry.retain(|ancestor| ancestor.term != rev.term);
                self.ancestry.push(rev);
            }
        }
        self.ancestry.drain(..self.ancestry.len().saturating_sub(MAX_ANCESTRY));
        self
    }
}

/// Whether two states of a record have the same contents. Two tombstones count as the same.
pub(super) fn same_content(one: Option<&Content>, other: Option<&Content>) -> bool {
    match (one, other) {
        (Some(one), Some(other)) => one.same_as(other),
        (one, other) => one.is_none() && other.is_none(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn version(term: u64, count: u64) -> Version {
        Version::new(Rev { term, count }, None)
    }

    #[test]
    fn descent_follows_a_record_through_terms() {
        let latest = version(3, 9).superseding(&version(2, 7).superseding(&version(1, 4)));
        for (term, count, expected) in
            [(1, 4, true), (1, 2, true), (1, 5, false), (2, 7, true), (3, 9, true), (4, 1, false)]
        {
            assert_eq!(latest.descends_from(Rev { term, count }), expected, "{term}-{count}");
        }
    }

    #[test]
    fn ancestry_is_bounded_and_forgets_the_oldest() {
        let latest = (1..200).fold(version(0, 1), |parent, term| version(term, 1).superseding(&parent));
        assert_eq!(latest.ancestry.len(), MAX_ANCESTRY);
        assert!(latest.descends_from(Rev { term: 198, count: 1 }) && !latest.descends_from(Rev { term: 1, count: 1 }));
    }
}
