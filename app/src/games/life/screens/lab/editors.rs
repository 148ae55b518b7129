//! Connects the Lab's two clients to their drafts and save forms.

use futures_util::FutureExt;
use tessera_core::json::to_json;
use tessera_core::sync::client::Draft;
use tessera_life::lab::protocol::LabDraft;
use tessera_life::record::KIND;

use super::connection::LabHandle;
use crate::games::life::model::lab::client::{Event, NextForm, StoredDraft};
use crate::games::life::msg;
use crate::games::life::routes::Route;
use crate::kit::model::open_draft::{Work, form_of};
use crate::kit::model::save_form::SaveFormState;
use crate::kit::records::drafts::Editor;
use crate::kit::session::scope::Scoped;
use crate::kit::ui::toast;

static LAB_FORM: Scoped<SaveFormState> = Scoped::new(SaveFormState::default);
static REPLAY_FORM: Scoped<SaveFormState> = Scoped::new(SaveFormState::default);

pub static LAB_EDITOR: Editor = Editor {
    id: "life-lab",
    kind: KIND.id,
    address: || Route::LifeLab.into(),
    form: &LAB_FORM,
    reopens_saved_work: true,
    work: || work_of(LabHandle::EDITOR),
    show: |draft| LabHandle::EDITOR.send(Event::DraftChosen(with_form_state(draft))),
    clear: || LabHandle::EDITOR.send(Event::DraftDiscarded),
    body: || LabHandle::EDITOR.record_body().boxed_local(),
    note_saved: |_| LabHandle::EDITOR.send(Event::RecordSaved),
};

/// What is drawn on a replay has a draft too, which opens in the Lab.
pub static REPLAY_EDITOR: Editor = Editor {
    id: "life-lab-replay",
    form: &REPLAY_FORM,
    work: || work_of(LabHandle::REPLAY),
    clear: || {},
    ..LAB_EDITOR
};

pub fn editor_of(lab: LabHandle) -> &'static Editor {
    if lab == LabHandle::EDITOR { &LAB_EDITOR } else { &REPLAY_EDITOR }
}

fn work_of(lab: LabHandle) -> Option<Work> {
    let LabDraft { body, is_unsaved, view, .. } = lab.latest_draft()?;
    Some(Work { body, is_edited: is_unsaved, view })
}

pub fn with_form_state(draft: Draft) -> StoredDraft {
    StoredDraft { form_state: to_json(&form_of(&draft)), draft }
}

/// Puts away the draft of the pattern that was open, and gives the next one its form.
pub fn begin_another_draft(lab: LabHandle, form: SaveFormState) {
    editor_of(lab).begin_another();
    lab.send(Event::DraftSetAside);
    *editor_of(lab).form.write() = form;
}

/// Begins another draft, and tells the player where the last pattern has gone if it was unsaved.
pub fn switch_pattern(lab: LabHandle, form: NextForm) {
    let form = match form {
        NextForm::Named(name) => SaveFormState { name, loaded: None },
        NextForm::Restored(json) => serde_json::from_str(&json).unwrap_or_default(),
    };
    let was_unsaved = editor_of(lab).has_unsaved_work();
    begin_another_draft(lab, form);
    if was_unsaved {
        toast::notice(msg::draft_set_aside()).show();
    }
}
