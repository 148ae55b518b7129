//! The identity of one act of publishing.
//!
//! A public record names the act that made it so, and keeps that name through edits and renames. Taking the record
//! out of view withdraws the act for good, so no copy that is still on its way, on any device, can bring it back.

use serde::{Deserialize, Serialize};

use super::{Content, Key};
use crate::digest::digest;

/// A withdrawal travels as a tombstone of this kind, so it syncs and outlasts a restore as any delete does.
pub const WITHDRAWAL_KIND: &str = "withdrawal";

/// The id of one act of publishing. It has 48 bits, which any JSON reader holds exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Publication(pub u64);

impl Publication {
    /// `origin` tells this act apart from any other that publishes the same record.
    pub fn new(key: &Key, origin: &str) -> Self {
        Self(digest(&[&key.kind, &key.name, origin].map(|part: &str| part.as_bytes())) >> 16)
    }

    /// Returns a record's publication, or `None` if it is private. A public record that was stored without one gets the
    /// same one on every device.
    pub fn of(key: &Key, content: &Content) -> Option<Self> {
        content.is_public().then(|| content.publication.unwrap_or_else(|| Self::new(key, &content.created.to_string())))
    }

    /// Returns the key of the tombstone that withdraws this publication.
    pub fn withdrawal_key(self) -> Key {
        Key { kind: WITHDRAWAL_KIND.into(), name: self.0.to_string() }
    }

    pub fn withdrawn_by(key: &Key) -> Option<Self> {
        if key.kind == WITHDRAWAL_KIND { key.name.parse().ok().map(Self) } else { None }
    }
}
