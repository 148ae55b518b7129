//! What a list of public records says of each without its body, searching by that, and credit for a copy.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Body, BodyError, Content, Key, Visibility, piano};
use crate::account::Username;
use crate::piano::{Difficulty, Ms};
use crate::text::narrow;

const MAX_ORIGINS: usize = 16;
const MAX_WORDS: usize = 8;

/// A kind, and the card of a valid body of it.
type Shown = (&'static str, fn(&Body) -> Option<Card>);

const SHOWN: [Shown; 2] = [(piano::SONG.id, piano::song_card), (piano::SKIN.id, piano::skin_card)];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Card {
    /// The work's own title and its maker, as against the record's name and owner. Either may be empty.
    pub title: String,
    pub by: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<Difficulty>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<Ms>,
    /// A small body of the same kind, to draw a thumbnail from.
    pub sketch: Body,
}

pub fn card(kind: &str, body: &Body) -> Option<Card> {
    SHOWN.iter().find(|shown| shown.0 == kind)?.1(body)
}

/// Such a kind is listed only with a card.
pub fn shows(kind: &str) -> bool {
    SHOWN.iter().any(|shown| shown.0 == kind)
}

/// Cards that are made ahead, since reading a long score would hold up a writer.
#[derive(Default)]
pub struct Cards(HashMap<(String, u64), Option<Card>>);

impl Cards {
    pub fn of<'a>(records: impl Iterator<Item = (&'a Key, &'a Content)>) -> Self {
        let shown = records.filter(|(key, content)| content.visibility == Visibility::Public && shows(&key.kind));
        Self(shown.map(|(key, it)| ((key.kind.clone(), it.body.fingerprint().0), card(&key.kind, &it.body))).collect())
    }

    /// One that was not made ahead is made now.
    pub fn get(&self, kind: &str, body: &Body) -> Option<Card> {
        let ahead = shows(kind).then(|| self.0.get(&(kind.into(), body.fingerprint().0)))?;
        ahead.cloned().unwrap_or_else(|| card(kind, body))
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

    pub(super) fn check(origins: &[Self]) -> Result<(), BodyError> {
        let is_valid = |it: &Self| Username::new(&it.owner).is_ok() && Key::new("origin", &it.name).is_ok();
        let is_fine = origins.len() <= MAX_ORIGINS && origins.iter().all(is_valid);
        let cause = || format!("\"origins\" has up to {MAX_ORIGINS} pairs of a username and a record's name");
        is_fine.then_some(()).ok_or_else(|| BodyError::Invalid(cause()))
    }
}
