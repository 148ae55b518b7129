//! What the players know to have saved, given up, published and taken back.

use std::collections::{BTreeMap, BTreeSet};

use tessera_engine::record::{Content, Key, Publication};

use crate::device::id_of;

#[derive(Default)]
pub struct Memory {
    pub last_id: u64,
    /// Versions of documents and results for which a screen said "saved", and moves in games that were saved.
    pub saved: BTreeSet<u64>,
    /// Versions that someone who had seen them replaced or deleted, and moves that were taken back.
    pub given_up: BTreeSet<u64>,
    /// The versions of documents and results that the history and the trash must be able to bring back.
    pub recoverable: BTreeSet<u64>,
    /// With one writer: exactly the documents, results and settings that must be left.
    pub expected: BTreeMap<Key, u64>,
    /// Versions that their owner has seen as public.
    pub shown_as_public: BTreeSet<u64>,
    withdrawn: BTreeSet<Publication>,
    /// For each version, the first version of its work. Edits and renames do not make another work.
    work_of: BTreeMap<u64, u64>,
    last_words: BTreeMap<u64, LastWord>,
}

#[derive(Default)]
struct LastWord {
    is_private: bool,
    times_published: u32,
}

impl Memory {
    pub fn new_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    pub fn note_version(&mut self, id: u64, made_from: Option<&Content>) {
        let work = made_from.map_or(id, |earlier| self.work_of[&id_of(earlier)]);
        self.work_of.insert(id, work);
    }

    fn last_word(&mut self, content: &Content) -> &mut LastWord {
        self.last_words.entry(self.work_of[&id_of(content)]).or_default()
    }

    /// Notes an act of the player's, from what the screen showed before it and after it.
    pub fn note_visibility(&mut self, key: &Key, before: Option<&Content>, after: Option<&Content>) {
        let (before, after) = (before.filter(|it| it.is_public()), after.filter(|it| it.is_public()));
        self.shown_as_public.extend(after.map(id_of));
        match (before, after) {
            (Some(content), None) => {
                self.last_word(content).is_private = true;
                self.withdrawn.extend(Publication::of(key, content));
            }
            (None, Some(content)) => {
                let word = self.last_word(content);
                (word.is_private, word.times_published) = (false, word.times_published + 1);
            }
            _ => {}
        }
    }

    /// Whether the player has taken back the act that made this public. A work that was published several times may be
    /// several records, each with a last word of its own, so there only the publication tells.
    pub fn is_last_word_private(&self, key: &Key, content: &Content) -> bool {
        let word = self.last_words.get(&self.work_of[&id_of(content)]);
        word.is_some_and(|word| word.is_private && word.times_published == 1)
            || Publication::of(key, content).is_some_and(|publication| self.withdrawn.contains(&publication))
    }
}
