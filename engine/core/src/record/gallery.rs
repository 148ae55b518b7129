//! A gallery lists public records as cards, which describe them without their bodies.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

pub use super::gallery_search::Search;
pub use super::origin::Origin;
use super::{Body, Kinds};

/// How hard a work is to play. A gallery can be searched by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Difficulty {
    Easy,
    Medium,
    Hard,
    Expert,
}

impl Difficulty {
    pub const ALL: [Self; 4] = [Self::Easy, Self::Medium, Self::Hard, Self::Expert];

    pub fn id(self) -> &'static str {
        ["easy", "medium", "hard", "expert"][self as usize]
    }
}

/// What a gallery shows of one record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Card {
    /// `title` and `by` are the work's own title and its maker, which may differ from the record's name and owner.
    /// Either may be empty.
    pub title: String,
    pub by: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<Difficulty>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<i32>,
    /// The thumbnail is drawn from this small body, which is of the record's own kind.
    pub sketch: Body,
}

/// A cache of cards. They are made in advance, since reading a large body would hold up the server's writer.
pub struct Cards {
    kinds: Kinds,
    /// The key is a record's kind and the fingerprint of its body.
    cached: HashMap<(String, u64), Option<Card>>,
}

impl Cards {
    pub fn new(kinds: Kinds) -> Self {
        Self { kinds, cached: HashMap::new() }
    }

    /// Makes the card of a body and caches it, if its kind has a gallery.
    pub fn prepare(&mut self, kind: &str, body: &Body) {
        if self.kinds.has_gallery(kind) {
            self.cached.entry((kind.into(), body.fingerprint().0)).or_insert_with(|| self.kinds.card(kind, body));
        }
    }

    /// Returns the cached card, or makes it now if it is not in the cache.
    pub fn get(&self, kind: &str, body: &Body) -> Option<Card> {
        if !self.kinds.has_gallery(kind) {
            return None;
        }
        let found = self.cached.get(&(kind.into(), body.fingerprint().0));
        found.cloned().unwrap_or_else(|| self.kinds.card(kind, body))
    }
}
