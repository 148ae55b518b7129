//! The history of a document and the trash, made of the versions on the device and those on the server.

use std::cmp::Reverse;

use tessera_core::Millis;
use tessera_core::record::{Fingerprint, Key};
use tessera_core::sync::history::EarlierVersion;

use crate::kit::model::Model;

/// Each body of a record once, in no order.
pub fn merge(on_device: Vec<EarlierVersion>, on_server: Vec<EarlierVersion>) -> Vec<EarlierVersion> {
    let mut all = on_device;
    for version in on_server {
        if !all.iter().any(|it| it.name == version.name && it.kind == version.kind && it.body == version.body) {
            all.push(version);
        }
    }
    all
}

/// The versions that differ from the current one, the latest first.
pub fn history(mut versions: Vec<EarlierVersion>, current: Fingerprint) -> Vec<EarlierVersion> {
    versions.retain(|version| version.body.fingerprint() != current);
    versions.sort_by_key(|version| Reverse(version.updated));
    versions
}

#[derive(Default)]
pub struct Trash {
    /// The records that the player is being asked about erasing.
    pub asked: Vec<EarlierVersion>,
    /// The server lists what has been erased here until the next round of sync has told it.
    erased: Vec<(Key, Millis)>,
}

pub enum Event {
    EraseRequested(Vec<EarlierVersion>),
    Answered { erases: bool },
}

#[derive(Debug, PartialEq)]
pub struct Erase(pub Vec<Key>);

impl Trash {
    /// The last version of each deleted record, the latest deletion first.
    pub fn list(&self, mut versions: Vec<EarlierVersion>, exists: impl Fn(&Key) -> bool) -> Vec<EarlierVersion> {
        versions.sort_by_key(|version| Reverse((version.replaced, version.updated)));
        let mut listed = Vec::<EarlierVersion>::new();
        for version in versions {
            let key = version.key();
            let is_erased = self.erased.iter().any(|(erased, updated)| *erased == key && version.updated <= *updated);
            if !exists(&key) && !is_erased && listed.iter().all(|other| other.key() != key) {
                listed.push(version);
            }
        }
        listed
    }
}

impl Model for Trash {
    type Event = Event;
    type Effect = Erase;

    fn update(&mut self, event: Event) -> Vec<Erase> {
        match event {
            Event::EraseRequested(versions) => self.asked = versions,
            Event::Answered { erases } => {
                let asked = std::mem::take(&mut self.asked);
                if erases && !asked.is_empty() {
                    self.erased.extend(asked.iter().map(|version| (version.key(), version.updated)));
                    return vec![Erase(asked.iter().map(EarlierVersion::key).collect())];
                }
            }
        }
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use tessera_core::record::setting;

    use super::*;

    fn version(name: &str, updated: Millis) -> EarlierVersion {
        EarlierVersion {
            kind: "doc".into(),
            name: name.into(),
            rev: None,
            replaced: updated + 1,
            deleted: true,
            created: 0,
            updated,
            title: None,
            body: setting::encode(&updated),
        }
    }

    fn times(versions: Vec<EarlierVersion>) -> Vec<Millis> {
        versions.iter().map(|version| version.updated).collect()
    }

    #[test]
    fn the_history_has_each_earlier_version_once_wherever_it_is_kept() {
        let all = merge(vec![version("a", 1), version("a", 3)], [1, 2, 4].map(|time| version("a", time)).into());
        assert_eq!(times(history(all, version("a", 4).body.fingerprint())), [3, 2, 1]);
    }

    #[test]
    fn the_trash_has_each_records_last_version_unless_the_record_is_back() {
        let versions = vec![version("a", 1), version("back", 9), version("a", 5), version("b", 3)];
        assert_eq!(times(Trash::default().list(versions, |key| key.name == "back")), [5, 3]);
    }

    #[test]
    fn erasing_asks_first_and_hides_what_the_server_still_lists_but_not_a_later_deletion() {
        let mut trash = Trash::default();
        for (erases, expected) in [(false, vec![]), (true, vec![Erase(vec![version("a", 5).key()])])] {
            assert_eq!(trash.update(Event::EraseRequested(vec![version("a", 5)])), []);
            assert_eq!(trash.update(Event::Answered { erases }), expected);
            assert_eq!(trash.update(Event::Answered { erases }), [], "the second half of a double tap");
            assert_eq!(trash.list(vec![version("a", 1), version("a", 5)], |_| false).is_empty(), erases);
        }
        assert_eq!(times(trash.list(vec![version("a", 5), version("a", 7)], |_| false)), [7]);
    }
}
