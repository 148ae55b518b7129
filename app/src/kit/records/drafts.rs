//! Keeps what is in the editors as drafts, so that it outlasts a reload, a crash, an update and opening other things.

use std::collections::BTreeMap;

use dioxus::prelude::*;
use futures_util::future::LocalBoxFuture;
use tessera_app::platform::web_storage::WebStorage;
use tessera_app::platform::{now, random_id, sleep};
use tessera_app::storage::export;
use tessera_app::storage::journal::{JournalEntry, Unstored};
use tessera_core::digest::digest;
use tessera_core::json::to_json;
use tessera_core::record::{Body, Key};
use tessera_core::sync::client::{ClientError, Draft, DraftSummary};

use super::leftovers;
use super::save::SaveFormState;
use crate::kit::change::change;
use crate::kit::model::address::Address;
use crate::kit::session::scope::{Scope, Scoped};
use crate::kit::session::state::{self, SPACE};
use crate::kit::text::{self, msg};
use crate::kit::ui::{go, toast};

const KEEP_AFTER_MS: u32 = 300;

/// Counts the changes that this tab has made to the drafts.
pub static CHANGES: GlobalSignal<u32> = Signal::global(|| 0);

/// What an editor holds.
pub struct Work {
    pub body: Body,
    /// False if the player has put nothing of their own into it, as with an empty board.
    pub is_edited: bool,
    /// What else the editor needs to come back as it was.
    pub view: String,
}

/// A screen on which documents of one kind are made.
pub struct Editor {
    pub id: &'static str,
    pub kind: &'static str,
    pub address: fn() -> Address,
    pub label: &'static Scoped<SaveFormState>,
    /// Whether a new tab starts with the latest draft even if that has been saved.
    pub reopens_saved_work: bool,
    pub work: fn() -> Option<Work>,
    /// Puts a draft into the editor, and calls [`Editor::adopt`] when it is there.
    pub show: fn(Draft),
    pub clear: fn(),
    /// The body to save as a record. If there is none, the player has been told why.
    pub body: fn() -> LocalBoxFuture<'static, Option<Body>>,
    /// Told of the body that has become a record.
    pub note_saved: fn(&Body),
}

impl PartialEq for Editor {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// The draft of the document that an editor has open.
#[derive(Default)]
struct OpenDraft {
    id: String,
    count: u32,
    continues: Option<(String, u32)>,
    /// The digest of what was stored last.
    stored: u64,
    is_due: bool,
    has_failed: bool,
}

/// An editor is listed once it has been restored.
#[derive(Default)]
struct OpenDrafts(BTreeMap<&'static str, OpenDraft>);

/// The name of the note that says which draft this tab had open in an editor.
pub fn tab_memo(editor: &str) -> String {
    format!("draft.{editor}")
}

fn digest_of(body: &Body, view: &str, label: &SaveFormState) -> u64 {
    digest(&[body.json(), view, &to_json(label)].map(str::as_bytes))
}

impl Editor {
    fn with_open<T>(&self, work: impl FnOnce(&mut OpenDraft) -> T) -> Option<T> {
        Scope::Records.cell::<OpenDrafts>().borrow_mut().0.get_mut(self.id).map(work)
    }

    fn set_open(&self, continues: Option<(String, u32)>, stored: u64) {
        let draft = OpenDraft { id: random_id(), continues, stored, ..OpenDraft::default() };
        Scope::Records.cell::<OpenDrafts>().borrow_mut().0.insert(self.id, draft);
    }

    /// The draft that this tab had open, or else the latest of any tab.
    pub async fn last_draft(&self) -> Option<Draft> {
        leftovers::stored().await;
        let (records, own) = (state::records(), WebStorage::Tab.get(&tab_memo(self.id)));
        let drafts = records.drafts().await.ok()?;
        let latest =
            || drafts.iter().find(|it| it.editor == self.id).filter(|it| it.is_unsaved || self.reopens_saved_work);
        records.draft(&drafts.iter().find(|it| own.as_ref() == Some(&it.id)).or_else(latest)?.id).await.ok()?
    }

    /// Ends when the editor holds what an earlier visit left in it.
    pub async fn restored(&self) {
        if self.with_open(|_| ()).is_none() {
            match (self.last_draft().await, self.with_open(|_| ())) {
                (_, Some(())) => {}
                (Some(draft), None) => (self.show)(draft),
                (None, None) => self.start_afresh(),
            }
        }
    }

    /// Takes what the editor holds now as a document that needs no draft until it changes.
    pub fn start_afresh(&self) {
        self.set_open(None, (self.work)().map_or(0, |work| digest_of(&work.body, &work.view, &self.label.peek())));
    }

    /// Call this before another document takes the editor's place. The one that goes keeps its draft.
    pub fn begin_another(&'static self) {
        self.keep();
        self.set_open(None, 0);
        self.keep_soon();
    }

    /// Notes that the editor now shows a draft. Its next change replaces that draft.
    pub fn adopt(&self, draft: &Draft) {
        let (label, DraftSummary { id, count, .. }) = (label_of(draft), &draft.summary);
        WebStorage::Tab.set(&tab_memo(self.id), Some(id));
        self.set_open(Some((id.clone(), *count)), digest_of(&draft.body, &draft.view, &label));
        *self.label.write() = label;
    }

    pub fn has_unsaved_work(&self) -> bool {
        (self.work)().is_some_and(|work| self.is_unsaved(&work))
    }

    fn is_unsaved(&self, work: &Work) -> bool {
        work.is_edited && self.label.peek().loaded.as_ref().is_none_or(|loaded| loaded.1 != work.body.fingerprint())
    }

    pub fn keep_soon(&'static self) {
        if self.with_open(|open| std::mem::replace(&mut open.is_due, true)) == Some(false) {
            Scope::Records.spawn(async {
                sleep(KEEP_AFTER_MS).await;
                self.with_open(|open| open.is_due = false);
                self.keep();
            });
        }
    }

    /// The next version of the draft, if anything has changed.
    fn changed_draft(&self) -> Option<Draft> {
        let work = self.with_open(|_| ()).and_then(|()| (self.work)())?;
        let (label, is_unsaved) = (self.label.peek().clone(), self.is_unsaved(&work));
        let digest = digest_of(&work.body, &work.view, &label);
        let (id, count, continues) = self.with_open(|open| {
            let has_changed = std::mem::replace(&mut open.stored, digest) != digest;
            open.count += u32::from(has_changed);
            has_changed.then(|| (open.id.clone(), open.count, open.continues.clone()))
        })??;
        let (editor, kind, fingerprint) = (self.id.into(), self.kind.into(), work.body.fingerprint());
        let summary =
            DraftSummary { id, count, editor, kind, name: label.name, fingerprint, updated: now(), is_unsaved };
        let loaded = label.loaded.map(|(key, version)| (key.name, version));
        Some(Draft { summary, body: work.body, loaded, view: work.view, continues })
    }

    /// Stores the draft now.
    pub fn keep(&'static self) {
        let Some(draft) = self.changed_draft() else { return };
        WebStorage::Tab.set(&tab_memo(self.id), Some(&draft.summary.id));
        let entry = JournalEntry::write(&SPACE.peek().id, &draft.summary.id, &Unstored::Draft(draft.clone()));
        let records = state::records();
        Scope::Records.spawn(async move {
            let result = records.save_draft(&draft).await;
            let had_failed = self.with_open(|open| std::mem::replace(&mut open.has_failed, result.is_err()));
            match result {
                Ok(()) => entry.remove(),
                Err(ClientError::Storage(error)) if had_failed != Some(true) && draft.summary.is_unsaved => {
                    let export = move || {
                        export::draft_as_record(draft.clone()).into_iter().for_each(|it| export::one(it.0, it.1))
                    };
                    toast::failure(msg::draft_failed(&text::storage_error(&error)))
                        .offering(msg::export_this(), export)
                        .show();
                }
                Err(_) => {}
            }
            *CHANGES.write() += 1;
        });
    }
}

pub fn label_of(Draft { summary, loaded, .. }: &Draft) -> SaveFormState {
    let loaded = loaded.clone().map(|(name, version)| (Key { kind: summary.kind.clone(), name }, version));
    SaveFormState { name: summary.name.clone(), loaded }
}

/// The drafts that hold work which no record has, newest first.
pub async fn unsaved() -> Result<Vec<DraftSummary>, ClientError> {
    leftovers::stored().await;
    Ok(state::records().drafts().await?.into_iter().filter(|draft| draft.is_unsaved).collect())
}

/// Goes to a draft's editor with it.
pub fn open(summary: DraftSummary, editor: &'static Editor) {
    change(
        async move |records| records.draft(&summary.id).await?.ok_or(ClientError::Changed),
        |draft, _| {
            editor.keep();
            (editor.show)(draft);
            go((editor.address)());
        },
    );
}

/// Removes a draft, also from the editor that has it open, and offers Undo.
pub fn discard(summary: DraftSummary, editor: Option<&'static Editor>) {
    change(
        async move |records| records.discard_draft(&summary).await,
        move |draft, records| {
            let holds = |open: &mut OpenDraft| {
                open.id == draft.summary.id
                    || open.count == 0 && open.continues.as_ref().is_some_and(|it| it.0 == draft.summary.id)
            };
            if let Some(editor) = editor.filter(|editor| editor.with_open(holds) == Some(true)) {
                (editor.clear)();
                *editor.label.write() = SaveFormState::default();
                editor.start_afresh();
            }
            *CHANGES.write() += 1;
            let undo = move || {
                let (records, draft) = (records.clone(), draft.clone());
                change(async move |_| records.save_draft(&draft).await, |(), _| *CHANGES.write() += 1);
            };
            toast::notice(msg::draft_discarded()).offering(msg::undo(), undo).precious().show();
        },
    );
}

/// Tells the player where the unsaved work has gone that another document has just replaced.
pub fn announce_set_aside(undo: impl Fn() + 'static) {
    toast::notice(msg::draft_set_aside()).offering(msg::undo(), undo).precious().show();
}
