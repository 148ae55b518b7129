//! Keeps what is in the editors as drafts, so that it outlasts a reload, a crash, an update and opening other things.

use std::collections::BTreeMap;

use dioxus::prelude::*;
use futures_util::future::LocalBoxFuture;
use tessera_app::platform::web_storage::WebStorage;
use tessera_app::platform::{now, random_id, sleep};
use tessera_app::storage::export;
use tessera_app::storage::journal::{JournalEntry, Unstored};
use tessera_core::record::Body;
use tessera_core::sync::client::{ClientError, Draft, DraftSummary, StorageError};

use super::leftovers;
use crate::kit::change::change;
use crate::kit::model::address::Address;
use crate::kit::model::open_draft::{OpenDraft, Work, draft_to_reopen, form_of};
use crate::kit::model::save_form::SaveFormState;
use crate::kit::session::scope::{Scope, Scoped};
use crate::kit::session::state::{self, SPACE};
use crate::kit::text::{self, msg};
use crate::kit::ui::{go, toast};

const KEEP_AFTER_MS: u32 = 300;

/// Counts the changes that this tab has made to the drafts.
pub static CHANGES: GlobalSignal<u32> = Signal::global(|| 0);

/// A screen on which documents of one kind are made.
pub struct Editor {
    /// Drafts are stored under this id, so it never changes.
    pub id: &'static str,
    pub kind: &'static str,
    pub address: fn() -> Address,
    pub form: &'static Scoped<SaveFormState>,
    /// Whether a new tab starts with the latest draft even if that has been saved.
    pub reopens_saved_work: bool,
    pub work: fn() -> Option<Work>,
    /// Puts a draft into the editor, and calls [`Editor::adopt`] when it is there.
    pub show: fn(Draft),
    pub clear: fn(),
    /// Gives the body to save as a record. If there is none, it tells the player why.
    pub body: fn() -> LocalBoxFuture<'static, Option<Body>>,
    /// Is called with the body that has become a record.
    pub note_saved: fn(&Body),
}

impl PartialEq for Editor {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

struct OpenEditor {
    draft: OpenDraft,
    is_store_scheduled: bool,
    has_told_of_failure: bool,
}

/// An editor is listed here once it has been restored.
#[derive(Default)]
struct OpenEditors(BTreeMap<&'static str, OpenEditor>);

/// The name of the note in web storage that says which draft this tab had open in an editor.
pub fn tab_note(editor: &str) -> String {
    format!("draft.{editor}")
}

impl Editor {
    fn with_open<T>(&self, work: impl FnOnce(&mut OpenEditor) -> T) -> Option<T> {
        Scope::Records.cell::<OpenEditors>().borrow_mut().0.get_mut(self.id).map(work)
    }

    fn is_open(&self) -> bool {
        self.with_open(|_| ()).is_some()
    }

    fn set_open(&self, draft: OpenDraft) {
        let open = OpenEditor { draft, is_store_scheduled: false, has_told_of_failure: false };
        Scope::Records.cell::<OpenEditors>().borrow_mut().0.insert(self.id, open);
    }

    /// The draft that this tab had open, or else the latest of any tab.
    pub async fn last_draft(&self) -> Option<Draft> {
        leftovers::stored().await;
        let records = state::records();
        let of_this_tab = WebStorage::Tab.get(&tab_note(self.id));
        let drafts = records.drafts().await.ok()?;
        let chosen = draft_to_reopen(&drafts, self.id, of_this_tab.as_deref(), self.reopens_saved_work)?;
        records.draft(&chosen.id).await.ok()?
    }

    /// Waits until the editor holds what an earlier visit left in it.
    pub async fn restored(&self) {
        if self.is_open() {
            return;
        }
        match self.last_draft().await {
            // A document has been opened while the draft was read.
            _ if self.is_open() => {}
            Some(draft) => (self.show)(draft),
            None => self.start_afresh(),
        }
    }

    /// Takes what the editor holds now as a document that needs no draft until it changes.
    pub fn start_afresh(&self) {
        let (work, form) = ((self.work)(), self.form.peek().clone());
        self.set_open(OpenDraft::new(random_id(), work.as_ref().map(|work| (work, &form))));
    }

    /// Call this before another document takes the editor's place. The one that goes keeps its draft.
    pub fn begin_another(&'static self) {
        self.keep();
        self.set_open(OpenDraft::new(random_id(), None));
        self.keep_soon();
    }

    /// Notes that the editor now shows a draft. Its next change replaces that draft.
    pub fn adopt(&self, draft: &Draft) {
        WebStorage::Tab.set(&tab_note(self.id), Some(&draft.summary.id));
        self.set_open(OpenDraft::continuing(random_id(), draft));
        *self.form.write() = form_of(draft);
    }

    pub fn has_unsaved_work(&self) -> bool {
        (self.work)().is_some_and(|work| work.is_unsaved(&self.form.peek()))
    }

    pub fn keep_soon(&'static self) {
        if self.with_open(|open| std::mem::replace(&mut open.is_store_scheduled, true)) == Some(false) {
            Scope::Records.spawn(async {
                sleep(KEEP_AFTER_MS).await;
                self.with_open(|open| open.is_store_scheduled = false);
                self.keep();
            });
        }
    }

    fn changed_draft(&self) -> Option<Draft> {
        if !self.is_open() {
            return None;
        }
        let (work, form) = ((self.work)()?, self.form.peek().clone());
        self.with_open(|open| open.draft.next_version(self.id, self.kind, work, form, now()))?
    }

    /// Stores the draft now, if it has changed.
    pub fn keep(&'static self) {
        let Some(draft) = self.changed_draft() else { return };
        WebStorage::Tab.set(&tab_note(self.id), Some(&draft.summary.id));
        let entry = JournalEntry::write(&SPACE.peek().id, &draft.summary.id, &Unstored::Draft(draft.clone()));
        let records = state::records();
        Scope::Records.spawn(async move {
            match records.save_draft(&draft).await {
                Ok(()) => {
                    entry.remove();
                    self.with_open(|open| open.has_told_of_failure = false);
                }
                // The notice of a failed save has the same cause, and its Export must stay within reach.
                Err(ClientError::Storage(error)) if draft.summary.is_unsaved && !toast::is_failure_shown() => {
                    // The player is told once, and not again at every key.
                    if self.with_open(|open| std::mem::replace(&mut open.has_told_of_failure, true)) != Some(true) {
                        offer_export(&error, draft);
                    }
                }
                Err(_) => {}
            }
            *CHANGES.write() += 1;
        });
    }
}

fn offer_export(error: &StorageError, draft: Draft) {
    let export = move || {
        if let Some((key, content)) = export::draft_as_record(draft.clone()) {
            export::one(key, content);
        }
    };
    toast::failure(msg::draft_failed(&text::storage_error(error))).offering(msg::export_this(), export).show();
}

/// The drafts that hold work which no record has, newest first. A resource that calls this runs again when they change.
pub async fn unsaved() -> Result<Vec<DraftSummary>, ClientError> {
    CHANGES.read();
    leftovers::stored().await;
    Ok(state::records().drafts().await?.into_iter().filter(|draft| draft.is_unsaved).collect())
}

/// Opens a draft in its editor, and goes there.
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

/// Removes a draft, also from its editor if that has it open, and offers Undo.
pub fn discard(summary: DraftSummary, editor: Option<&'static Editor>) {
    change(
        async move |records| records.discard_draft(&summary).await,
        move |draft, records| {
            let shows_it = |open: &mut OpenEditor| open.draft.shows(&draft.summary.id);
            if let Some(editor) = editor.filter(|editor| editor.with_open(shows_it) == Some(true)) {
                (editor.clear)();
                *editor.form.write() = SaveFormState::default();
                editor.start_afresh();
            }
            *CHANGES.write() += 1;
            let undo = move || {
                let (records, draft) = (records.clone(), draft.clone());
                change(async move |_| records.save_draft(&draft).await, |(), _| *CHANGES.write() += 1);
            };
            toast::notice(msg::draft_discarded()).offering(msg::undo(), undo).outlasting_others().show();
        },
    );
}

/// Tells the player where the unsaved work has gone that another document has just replaced.
pub fn announce_set_aside(undo: impl Fn() + 'static) {
    toast::notice(msg::draft_set_aside()).offering(msg::undo(), undo).outlasting_others().show();
}
