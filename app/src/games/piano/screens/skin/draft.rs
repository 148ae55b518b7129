//! What is in the skin editor, its undo history, and its draft.

use dioxus::prelude::*;
use futures_util::FutureExt;
use tessera_core::record::Body;
use tessera_core::record::gallery::Origin;
use tessera_piano::record::{SKIN, decode_skin, encode_skin};
use tessera_piano::skin::Skin;

use crate::games::piano::routes::Route;
use crate::kit::records::drafts::{self, Editor};
use crate::kit::records::save::SaveFormState;
use crate::kit::session::scope::Scoped;

const MAX_STEPS: usize = 200;

/// A skin, and those that it was made from.
pub type Work = (Skin, Vec<Origin>);

pub static WORK: Scoped<Work> = Scoped::new(Work::default);
pub static LABEL: Scoped<SaveFormState> = Scoped::new(SaveFormState::default);
/// Each step with its label, if the one after it opened another skin.
pub static PAST: Scoped<Vec<(Work, Option<SaveFormState>)>> = Scoped::new(Vec::new);

pub static EDITOR: Editor = Editor {
    id: "piano-skin",
    kind: SKIN.id,
    address: || Route::PianoSkinEditor.into(),
    label: &LABEL,
    reopens_saved_work: true,
    work: || {
        let is_edited = WORK.with_peek(|work| work.0 != Skin::new(work.0.style));
        Some(drafts::Work { body: body(), is_edited, view: String::new() })
    },
    show: |draft| {
        (*WORK.write(), *PAST.write()) = (decode_skin(&draft.body).unwrap_or_default(), Vec::new());
        EDITOR.adopt(&draft);
    },
    clear: || (*WORK.write(), *PAST.write()) = Default::default(),
    body: || std::future::ready(Some(body())).boxed_local(),
    note_saved: |_| {},
};

pub fn body() -> Body {
    let (skin, origins) = &*WORK.peek();
    encode_skin(skin, origins)
}

fn put(work: Work, label: Option<SaveFormState>) -> (Work, Option<SaveFormState>) {
    label.is_some().then(|| EDITOR.begin_another());
    EDITOR.keep_soon();
    (WORK.signal().replace(work), label.map(|label| LABEL.signal().replace(label)))
}

fn step(work: Work, label: Option<SaveFormState>) {
    let (before, mut past) = (put(work, label), PAST.write());
    past.push(before);
    (past.len() > MAX_STEPS).then(|| past.remove(0));
}

pub fn edit(skin: Skin) {
    let (before, origins) = WORK.peek().clone();
    (skin != before).then(|| step((skin, origins), None));
}

pub fn undo() {
    let last = PAST.write().pop();
    last.map(|(work, label)| put(work, label));
}

/// Replaces the skin. One that was not saved stays among the drafts.
pub async fn open(work: Work, label: SaveFormState) {
    EDITOR.restored().await;
    let before = (WORK.peek().clone(), LABEL.peek().clone());
    if EDITOR.has_unsaved_work() && before.0 != work {
        drafts::announce_set_aside(move || step(before.0.clone(), Some(before.1.clone())));
    }
    step(work, Some(label));
}
