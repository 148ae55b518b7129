//! Decides when the document in an editor needs a new version of its draft, and which draft a tab starts with.

use tessera_core::Millis;
use tessera_core::digest::digest;
use tessera_core::json::to_json;
use tessera_core::record::{Body, Key};
use tessera_core::sync::client::{Draft, DraftSummary};

use super::save_form::SaveFormState;

/// What an editor holds.
pub struct Work {
    pub body: Body,
    /// This is false if the player has put nothing of their own into the editor, as with an empty board.
    pub is_edited: bool,
    /// What else the editor needs to come back as it was.
    pub view: String,
}

impl Work {
    /// Whether there is work here that no record has.
    pub fn is_unsaved(&self, form: &SaveFormState) -> bool {
        self.is_edited && form.loaded.as_ref().is_none_or(|(_, version)| *version != self.body.fingerprint())
    }
}

fn digest_of(body: &Body, view: &str, form: &SaveFormState) -> u64 {
    digest(&[body.json(), view, &to_json(form)].map(str::as_bytes))
}

/// The save form as it was when a draft was stored.
pub fn form_of(Draft { summary, loaded, .. }: &Draft) -> SaveFormState {
    let loaded = loaded.clone().map(|(name, version)| (Key { kind: summary.kind.clone(), name }, version));
    SaveFormState { name: summary.name.clone(), loaded }
}

/// The draft of the document that an editor has open. Each tab writes under an id of its own, so that two tabs never
/// overwrite each other.
#[derive(Default)]
pub struct OpenDraft {
    id: String,
    count: u32,
    continues: Option<(String, u32)>,
    /// The digest of what was stored last, or of what needs no storing.
    stored: u64,
}

impl OpenDraft {
    /// A document that needs no draft until it differs from `unchanged`. With `None`, it needs one at once.
    pub fn new(id: String, unchanged: Option<(&Work, &SaveFormState)>) -> Self {
        let stored = unchanged.map_or(0, |(work, form)| digest_of(&work.body, &work.view, form));
        Self { id, stored, ..Self::default() }
    }

    /// A document that has been opened from a draft. Its first change replaces that draft.
    pub fn continuing(id: String, draft: &Draft) -> Self {
        let continues = Some((draft.summary.id.clone(), draft.summary.count));
        Self { id, count: 0, continues, stored: digest_of(&draft.body, &draft.view, &form_of(draft)) }
    }

    /// Whether the editor shows the draft with this id.
    pub fn shows(&self, id: &str) -> bool {
        self.id == id || self.count == 0 && self.continues.as_ref().is_some_and(|(continued, _)| continued == id)
    }

    /// The next version of the draft, if anything has changed since the last.
    pub fn next_version(
        &mut self,
        editor: &str,
        kind: &str,
        work: Work,
        form: SaveFormState,
        now: Millis,
    ) -> Option<Draft> {
        let digest = digest_of(&work.body, &work.view, &form);
        if digest == self.stored {
            return None;
        }
        self.stored = digest;
        self.count += 1;
        let summary = DraftSummary {
            id: self.id.clone(),
            count: self.count,
            editor: editor.into(),
            kind: kind.into(),
            is_unsaved: work.is_unsaved(&form),
            name: form.name,
            fingerprint: work.body.fingerprint(),
            updated: now,
        };
        let loaded = form.loaded.map(|(key, version)| (key.name, version));
        Some(Draft { summary, body: work.body, loaded, view: work.view, continues: self.continues.clone() })
    }
}

/// Chooses from `drafts`, which are newest first, the one that this tab had open, or else the editor's latest.
pub fn draft_to_reopen<'a>(
    drafts: &'a [DraftSummary],
    editor: &str,
    of_this_tab: Option<&str>,
    reopens_saved_work: bool,
) -> Option<&'a DraftSummary> {
    let own = drafts.iter().find(|draft| of_this_tab == Some(&draft.id));
    let latest = drafts.iter().find(|draft| draft.editor == editor);
    own.or(latest.filter(|draft| draft.is_unsaved || reopens_saved_work))
}

#[cfg(test)]
mod tests {
    use tessera_core::record::setting;

    use super::*;

    fn work(number: u32) -> Work {
        Work { body: setting::encode(&number), is_edited: number > 0, view: String::new() }
    }

    fn next(open: &mut OpenDraft, number: u32, form: &SaveFormState) -> Option<Draft> {
        open.next_version("pad", "doc", work(number), form.clone(), 5)
    }

    #[test]
    fn only_a_change_makes_a_version_and_a_typed_name_is_a_change() {
        let form = SaveFormState::default();
        let mut open = OpenDraft::new("a".into(), Some((&work(0), &form)));
        assert_eq!(next(&mut open, 0, &form), None);
        assert_eq!(next(&mut open, 1, &form).unwrap().summary.count, 1);
        assert_eq!(next(&mut open, 1, &form), None);
        let named = SaveFormState { name: "mine".into(), loaded: None };
        assert_eq!(form_of(&next(&mut open, 1, &named).unwrap()), named);
    }

    #[test]
    fn work_is_unsaved_until_a_record_has_it_and_again_after_undo() {
        let saved = |number| SaveFormState::of(Key::new("doc", "a").unwrap(), work(number).body.fingerprint());
        let mut open = OpenDraft::new("a".into(), None);
        let steps = [(0, SaveFormState::default()), (2, saved(1)), (2, saved(2)), (2, saved(1))];
        let unsaved = steps.map(|(number, form)| next(&mut open, number, &form).unwrap().summary.is_unsaved);
        assert_eq!(unsaved, [false, true, false, true]);
    }

    #[test]
    fn a_reloaded_or_second_tab_continues_a_draft_under_an_id_of_its_own() {
        let form = SaveFormState::default();
        let first = next(&mut OpenDraft::new("first".into(), None), 1, &form).unwrap();
        let mut open = OpenDraft::continuing("second".into(), &first);
        assert!(next(&mut open, 1, &form).is_none() && open.shows("first"));
        let second = next(&mut open, 2, &form).unwrap();
        assert_eq!((&*second.summary.id, second.continues), ("second", Some(("first".into(), 1))));
        assert!(open.shows("second") && !open.shows("first"));
    }

    #[test]
    fn a_tab_reopens_its_own_draft_and_a_new_tab_the_latest_unsaved_one() {
        let form = SaveFormState::default();
        let summary = |(id, number): (&str, u32)| next(&mut OpenDraft::new(id.into(), None), number, &form).unwrap();
        let drafts = [("empty", 0), ("older", 1)].map(|draft| summary(draft).summary);
        let reopened = |editor, tab, saved| draft_to_reopen(&drafts, editor, tab, saved).map(|draft| &*draft.id);
        assert_eq!(reopened("pad", Some("older"), false), Some("older"));
        assert_eq!(reopened("pad", Some("discarded"), true), Some("empty"));
        assert_eq!([reopened("pad", None, false), reopened("other", None, true)], [None, None]);
    }
}
