//! The identity of one act of publishing.
//!
//! A public record names the act that made it so, and keeps that name through edits and renames. Taking the record
//! out of view withdraws the act for good, so no copy that is still on its way, on any device, can bring it back.

use serde::{Deserialize, Serialize};

use super::{Content, Key};
use crate::digest::digest;

/// A withdrawal travels as a tombstone of this kind, so it syncs and outlasts a restore as any delete does.
pub const WITHDRAWAL_KIND: &str = "withdrawal";

/// This bit is set in the id of a publication that the server has made for the leaderboards.
const FOR_LEADERBOARD: u64 = 1 << 48;

/// The id of one act of publishing. It has at most 49 bits, which any JSON reader holds exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Publication(pub u64);

impl Publication {
    /// `origin` tells this act apart from any other that publishes the same record.
    pub fn new(key: &Key, origin: &str) -> Self {
        Self(digest(&[&key.kind, &key.name, origin].map(|part: &str| part.as_bytes())) >> 16)
    }

    /// The publication of a best result, which follows from its owner's consent and not from an act of sharing.
    pub fn for_leaderboard(key: &Key, origin: &str) -> Self {
        Self(Self::new(key, origin).0 | FOR_LEADERBOARD)
    }

    pub fn is_for_leaderboard(self) -> bool {
        self.0 & FOR_LEADERBOARD != 0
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
