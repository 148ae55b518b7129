//! What a list of public records says of each without its body, searching by that, and credit for a copy.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Body, BodyError, Content, Key, Kinds};
use crate::account::Username;
use crate::text::narrow;

const MAX_ORIGINS: usize = 16;
const MAX_WORDS: usize = 8;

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
    /// The work's own title and its maker, as against the record's name and owner. Either may be empty.
    pub title: String,
    pub by: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<Difficulty>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<i32>,
    /// A small body of the same kind, to draw a thumbnail from.
    pub sketch: Body,
}

/// Cards that are made ahead, since reading a large body would hold up the server's writer.
pub struct Cards {
    kinds: Kinds,
    /// The cards by the kind and the fingerprint of their body.
    made: HashMap<(String, u64), Option<Card>>,
}

impl Cards {
    pub fn of<'a>(kinds: Kinds, records: impl IntoIterator<Item = (&'a Key, &'a Content)>) -> Self {
        let mut made = HashMap::new();
        for (Key { kind, .. }, content) in records {
            if content.is_public() && kinds.has_gallery(kind) {
                made.insert((kind.clone(), content.body.fingerprint().0), kinds.card(kind, &content.body));
            }
        }
        Self { kinds, made }
    }

    /// A card that was not made ahead is made now.
    pub fn get(&self, kind: &str, body: &Body) -> Option<Card> {
        if !self.kinds.has_gallery(kind) {
            return None;
        }
        let ahead = self.made.get(&(kind.into(), body.fingerprint().0));
        ahead.cloned().unwrap_or_else(|| self.kinds.card(kind, body))
    }
}

/// Case, accents and the width of letters do not count.
fn fold(text: &str) -> String {
    text.nfd().filter(|&it| !is_combining_mark(it)).map(narrow).flat_map(char::to_lowercase).collect()
}

/// The default finds everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Search {
    words: Vec<String>,
    pub difficulty: Option<Difficulty>,
}

impl Search {
    pub fn new(typed: &str, difficulty: Option<Difficulty>) -> Self {
        Self { words: fold(typed).split_whitespace().take(MAX_WORDS).map(String::from).collect(), difficulty }
    }

    pub fn words(&self) -> String {
        self.words.join(" ")
    }

    /// Each word must be in the name, the owner or the card.
    pub fn finds(&self, owner: &str, name: &str, card: Option<&Card>) -> bool {
        let is_as_hard = self.difficulty.is_none() || self.difficulty == card.and_then(|card| card.difficulty);
        let has_words = || {
            let (title, by) = card.map_or(("", ""), |card| (&card.title, &card.by));
            let all = fold(&[owner, name, title, by].join(" "));
            self.words.iter().all(|word| all.contains(word))
        };
        is_as_hard && (self.words.is_empty() || has_words())
    }
}

/// A public record that another was copied from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub owner: String,
    pub name: String,
}

impl Origin {
    /// The credit of a copy of this record, given its own. The nearest comes first, and the first author is never dropped.
    pub fn before(self, earlier: &[Self]) -> Vec<Self> {
        let mut origins: Vec<Self> = earlier.iter().filter(|it| **it != self).cloned().collect();
        origins.insert(0, self);
        if origins.len() > MAX_ORIGINS {
            origins.remove(MAX_ORIGINS - 1);
        }
        origins
    }

    pub fn check(origins: &[Self]) -> Result<(), BodyError> {
        let is_valid = |it: &Self| Username::new(&it.owner).is_ok() && Key::new("origin", &it.name).is_ok();
        let is_fine = origins.len() <= MAX_ORIGINS && origins.iter().all(is_valid);
        let cause = || format!("\"origins\" has up to {MAX_ORIGINS} pairs of a username and a record's name");
        is_fine.then_some(()).ok_or_else(|| BodyError::Invalid(cause()))
    }
}
