//! Connects a [`Document`] to the kit's drafts and its save form.

use dioxus::prelude::*;

use crate::games::piano::model::document::{Content, Document, Effect, Event};
use crate::kit::model::save_form::SaveFormState;
use crate::kit::records::drafts::{self, Editor};
use crate::kit::ui::ScopedModel;

pub type OpenDocument<C> = ScopedModel<Document<C, SaveFormState>>;

pub fn perform<C: Content>(
    effect: Effect<C, SaveFormState>,
    open_document: &'static OpenDocument<C>,
    editor: &'static Editor,
) {
    match effect {
        Effect::KeepDraftSoon => editor.keep_soon(),
        Effect::SetAside(switch) => {
            editor.begin_another();
            let form = editor.form.peek().clone();
            open_document.send(Event::HasBeenSetAside(switch, form));
        }
        Effect::ShowForm(form) => *editor.form.write() = form,
        Effect::AnnounceSetAside(document) => drafts::announce_set_aside(move || {
            open_document.send(Event::Open { document: document.clone(), replaces_unsaved_work: false });
        }),
    }
}
