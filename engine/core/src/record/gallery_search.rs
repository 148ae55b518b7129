//! Searching a gallery by words and by difficulty.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::gallery::{Card, Difficulty};
use crate::text::narrow;

const MAX_WORDS: usize = 8;

/// Removes the differences that a search ignores: case, accents and the width of letters.
fn fold(text: &str) -> String {
    text.nfd().filter(|&it| !is_combining_mark(it)).map(narrow).flat_map(char::to_lowercase).collect()
}

/// A search of a gallery. The default search finds every record.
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

    /// Whether a record has the wanted difficulty, and each word occurs in its name, its owner's name or its card.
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
