//! What the players have saved, given up, published and withdrawn, and therefore expect to find.

use std::collections::{BTreeMap, BTreeSet};

use tessera_core::record::{Content, Key, Publication};

use crate::device::id_of;

#[derive(Default)]
pub struct Expectations {
    pub last_id: u64,
    /// A screen has reported these versions of documents and results, and these moves in games, as saved.
    pub saved: BTreeSet<u64>,
    /// Someone who had seen these versions replaced or deleted them, or took these moves back.
    pub given_up: BTreeSet<u64>,
    /// The history and the trash must be able to bring these versions back.
    pub recoverable: BTreeSet<u64>,
    /// If there is only one writer, exactly these documents, results and settings must be left.
    pub of_lone_writer: BTreeMap<Key, u64>,
    /// Their owner has seen these versions as public.
    pub shown_as_public: BTreeSet<u64>,
    withdrawn: BTreeSet<Publication>,
    /// This maps each version to the first version of the same work. Edits and renames do not make another work.
    work_of: BTreeMap<u64, u64>,
    last_choices: BTreeMap<u64, LastChoice>,
}

#[derive(Default)]
struct LastChoice {
    is_private: bool,
    times_published: u32,
}

impl Expectations {
    pub fn new_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    pub fn note_version(&mut self, id: u64, made_from: Option<&Content>) {
        let work = made_from.map_or(id, |earlier| self.work_of[&id_of(earlier)]);
        self.work_of.insert(id, work);
    }

    fn last_choice(&mut self, content: &Content) -> &mut LastChoice {
        self.last_choices.entry(self.work_of[&id_of(content)]).or_default()
    }

    /// Notes an act of the player's, from what the screen showed before it and after it.
    pub fn note_visibility(&mut self, key: &Key, before: Option<&Content>, after: Option<&Content>) {
        let (before, after) = (before.filter(|it| it.is_public()), after.filter(|it| it.is_public()));
        self.shown_as_public.extend(after.map(id_of));
        match (before, after) {
            (Some(content), None) => {
                self.last_choice(content).is_private = true;
                self.withdrawn.extend(Publication::of(key, content));
            }
            (None, Some(content)) => {
                let choice = self.last_choice(content);
                choice.is_private = false;
                choice.times_published += 1;
            }
            _ => {}
        }
    }

    /// Whether the player has withdrawn the act that made this public. A work that was published several times may be
    /// several records, each with a last choice of its own, so for those only the publication id decides.
    pub fn is_last_choice_private(&self, key: &Key, content: &Content) -> bool {
        let choice = self.last_choices.get(&self.work_of[&id_of(content)]);
        choice.is_some_and(|choice| choice.is_private && choice.times_published == 1)
            || Publication::of(key, content).is_some_and(|publication| self.withdrawn.contains(&publication))
    }
}
