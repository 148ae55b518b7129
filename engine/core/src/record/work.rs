//! Works, such as songs, and the results that contain a copy of one.
//!
//! Whoever can read such a result can read the work. So a server shows the result only while the work is public, unless
//! the result's owner has shared a work of their own that nobody has published.

use serde::{Deserialize, Serialize};

use super::gallery::Origin;
use crate::digest::digest;

/// A digest of a work's exact text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct WorkId(pub u64);

impl WorkId {
    pub fn of(text: &str) -> Self {
        Self(digest(&[text.as_bytes()]))
    }
}

/// The copy of a work that a result contains.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkCopy {
    pub work: WorkId,
    /// The kind of the record that the work was played from.
    pub kind: &'static str,
    pub source: WorkSource,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WorkSource {
    /// The work is the player's own, and had not been saved.
    Draft,
    /// The work is the player's own record of this name.
    Own(String),
    Other(Origin),
}
