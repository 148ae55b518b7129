//! Connects the Lab's two clients to their drafts and save forms.

use futures_util::FutureExt;
use tessera_life::record::KIND;

use super::connection::LabHandle;
use crate::games::life::model::lab::client::Event;
use crate::games::life::routes::Route;
use crate::kit::model::save_form::SaveFormState;
use crate::kit::records::drafts::Editor;
use crate::kit::session::scope::Scoped;

static LAB_FORM: Scoped<SaveFormState> = Scoped::new(SaveFormState::default);
static REPLAY_FORM: Scoped<SaveFormState> = Scoped::new(SaveFormState::default);

pub static LAB_EDITOR: Editor = Editor {
    id: "life-lab",
    kind: KIND.id,
    address: || Route::LifeLab.into(),
    form: &LAB_FORM,
    reopens_saved_work: true,
    work: || LabHandle::EDITOR.work(),
    show: |draft| LabHandle::EDITOR.send(Event::DraftChosen(draft)),
    clear: || LabHandle::EDITOR.send(Event::DraftDiscarded),
    body: || LabHandle::EDITOR.record_body().boxed_local(),
    note_saved: |_| LabHandle::EDITOR.send(Event::RecordSaved),
};

/// What is drawn on a replay has a draft too, which opens in the Lab.
pub static REPLAY_EDITOR: Editor =
    Editor { id: "life-lab-replay", form: &REPLAY_FORM, work: || LabHandle::REPLAY.work(), clear: || {}, ..LAB_EDITOR };

pub fn editor_of(lab: LabHandle) -> &'static Editor {
    if lab == LabHandle::EDITOR { &LAB_EDITOR } else { &REPLAY_EDITOR }
}
