//! Which of the player's own skins is worn.
//!
//! The setting holds a skin's name, so it must follow when that name changes. It stays as it is when the skin is
//! deleted, so that the skin is worn again if it is restored.

use std::rc::Rc;

use tessera_core::record::Fingerprint;
use tessera_piano::record::SKIN;

use crate::kit::model::listing::{Catalogue, Entry};
use crate::kit::model::save_form::SaveFormState;

/// The player's own skins at one moment.
#[derive(Clone, Default, PartialEq)]
pub struct OwnSkins(pub Vec<Rc<Entry>>);

impl OwnSkins {
    pub fn of(catalogue: &Catalogue) -> Self {
        Self(catalogue.entries().filter(|entry| entry.key.kind == SKIN.id).cloned().collect())
    }

    pub fn named(&self, name: &str) -> Option<&Rc<Entry>> {
        self.0.iter().find(|entry| entry.key.name == name)
    }

    /// Finds the skin that has taken the place of one that was there `before`, and is gone now. That is the same skin
    /// under a new name, or else the original of a conflict copy that has been settled.
    fn successor(&self, before: &Self, name: &str) -> Option<&Rc<Entry>> {
        let gone = before.named(name).filter(|_| self.named(name).is_none())?;
        // From another device, the new name may arrive before the old one goes. Its time of creation then tells it from
        // a copy that the player has saved.
        let is_renamed = |entry: &&Rc<Entry>| {
            entry.fingerprint == gone.fingerprint
                && (entry.created == gone.created || before.named(&entry.key.name).is_none())
        };
        self.0.iter().find(is_renamed).or_else(|| self.named(gone.conflict_of.as_ref()?))
    }

    /// Finds the record that holds exactly what is in the editor, even if it was renamed after it was opened. There is
    /// none if the skin or its name has been edited since.
    pub fn saved_from(&self, form: &SaveFormState, edited: Fingerprint) -> Option<&Rc<Entry>> {
        let key = form.open_record(SKIN.id)?;
        let renamed = || self.0.iter().find(|entry| entry.fingerprint == edited);
        self.named(&key.name).or_else(renamed).filter(|entry| entry.fingerprint == edited)
    }
}

/// Remembers the skins as they were when the worn one was last among them. A list may lose a skin's old name before it
/// gains the new one.
#[derive(Default)]
pub struct RenameWatch(OwnSkins);

impl RenameWatch {
    /// Takes the present skins and the name of the worn one. Returns its new name, if it has one.
    pub fn observe(&mut self, own: OwnSkins, worn: &str) -> Option<String> {
        if own.named(worn).is_some() {
            self.0 = own;
            return None;
        }
        own.successor(&self.0, worn).map(|entry| entry.key.name.clone())
    }
}

#[cfg(test)]
mod tests {
    use tessera_core::record::Visibility;
    use tessera_piano::record::encode_skin;
    use tessera_piano::skin::Style::{Ink, Neon};
    use tessera_piano::skin::{Skin, Style};

    use super::*;

    /// Makes skins from their names, their styles and their times of creation.
    fn skins(list: &[(&str, Style, u64)]) -> OwnSkins {
        let body = |style| encode_skin(&Skin::new(style), &[]);
        let entry = |&(name, style, created)| Entry::example(SKIN.id, name, body(style), created, Visibility::Private);
        OwnSkins(list.iter().map(entry).collect())
    }

    fn successor_of_worn(before: &OwnSkins, after: &[(&str, Style, u64)]) -> Option<String> {
        RenameWatch(before.clone()).observe(skins(after), "worn")
    }

    #[test]
    fn a_rename_is_followed_and_a_delete_is_not_even_beside_a_twin() {
        let (twin, worn) = (("a twin", Ink, 9), ("worn", Ink, 5));
        let before = skins(&[twin, worn]);
        assert_eq!(successor_of_worn(&before, &[twin, ("night", Ink, 5)]).unwrap(), "night");
        assert_eq!(successor_of_worn(&before, &[twin, ("night", Ink, 4)]).unwrap(), "night", "a corrected clock");
        assert_eq!(successor_of_worn(&before, &[twin]), None);
        assert_eq!(successor_of_worn(&before, &[twin, ("unrelated", Neon, 5)]), None);
    }

    #[test]
    fn a_rename_that_is_seen_in_two_steps_is_followed_whichever_comes_first() {
        let (old, new) = (("worn", Ink, 5), ("night", Ink, 5));
        for between in [&[new, old][..], &[]] {
            let mut watch = RenameWatch::default();
            let answers = [&[old], between, &[new]].map(|list| watch.observe(skins(list), "worn"));
            assert_eq!(answers, [None, None, Some("night".into())]);
        }
    }

    #[test]
    fn a_worn_conflict_copy_gives_way_to_whichever_version_is_kept() {
        let mut before = skins(&[("day", Neon, 1), ("worn", Ink, 5)]);
        Rc::make_mut(&mut before.0[1]).conflict_of = Some("day".into());
        for kept in [Neon, Ink] {
            assert_eq!(successor_of_worn(&before, &[("day", kept, 1)]).unwrap(), "day");
        }
        assert_eq!(successor_of_worn(&before, &[("day", Neon, 1), ("night", Ink, 5)]).unwrap(), "night");
    }

    #[test]
    fn the_editors_skin_needs_saving_once_it_or_its_name_is_edited_or_its_record_is_gone() {
        let OwnSkins(entries) = skins(&[("day", Ink, 1), ("other", Neon, 2)]);
        let (opened, edited) = (entries[0].fingerprint, entries[1].fingerprint);
        let form = SaveFormState::of(entries[0].key.clone(), opened);
        let saved_as = |own, form: &_, version| skins(own).saved_from(form, version).map(|it| it.key.name.clone());
        let own = &[("day", Ink, 1), ("other", Neon, 2)][..];
        assert_eq!(saved_as(own, &form, opened).unwrap(), "day");
        assert_eq!(saved_as(&[("night", Ink, 1)], &form, opened).unwrap(), "night");
        assert_eq!(saved_as(own, &form, edited), None);
        assert_eq!(saved_as(own, &SaveFormState { name: "dusk".into(), ..form.clone() }, opened), None);
        assert_eq!(saved_as(&[], &form, opened), None);
    }
}
