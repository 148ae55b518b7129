//! The skin that is in the skin editor. It outlives the editor's screen, and is kept as a draft.

use dioxus::prelude::*;
use futures_util::FutureExt;
use tessera_core::record::gallery::Origin;
use tessera_core::record::{Body, Fingerprint};
use tessera_piano::record::{SKIN, decode_skin, encode_skin};
use tessera_piano::skin::Skin;

use super::document::{self, OpenDocument};
use crate::games::piano::model::document::{Document, Event, Snapshot};
use crate::games::piano::model::skin::{is_customised, own_id};
use crate::games::piano::routes::Route;
use crate::games::piano::screens::preferences::SKIN_CHOICE;
use crate::kit::model::open_draft::Work;
use crate::kit::model::save_form::SaveFormState;
use crate::kit::records::drafts::Editor;
use crate::kit::session::scope::{Scope, Scoped};

pub static DOCUMENT: OpenDocument<Skin> = OpenDocument::new(
    Scope::Records,
    || Document::new(Skin::default(), Vec::new()),
    |effect| document::perform(effect, &DOCUMENT, &EDITOR),
);
pub static SAVE_FORM: Scoped<SaveFormState> = Scoped::new(SaveFormState::default);
/// The player has asked to wear this version of the skin, which must be saved first.
static VERSION_TO_WEAR: Scoped<Option<Fingerprint>> = Scoped::new(|| None);

pub static EDITOR: Editor = Editor {
    id: "piano-skin",
    kind: SKIN.id,
    address: || Route::PianoSkinEditor.into(),
    form: &SAVE_FORM,
    reopens_saved_work: true,
    work: || Some(Work { body: body(), is_edited: is_customised(&DOCUMENT.peek().content), view: String::new() }),
    show: |draft| {
        let (skin, origins) = decode_skin(&draft.body).unwrap_or_default();
        DOCUMENT.send(Event::Reset(skin, origins));
        EDITOR.adopt(&draft);
    },
    clear: || DOCUMENT.send(Event::Reset(Skin::default(), Vec::new())),
    body: || std::future::ready(Some(body())).boxed_local(),
    note_saved: wear_if_asked,
};

/// Puts the skin on as soon as it has been saved as it is now, under whatever name the save ends up with.
pub fn wear_once_saved() {
    *VERSION_TO_WEAR.write() = Some(body().fingerprint());
}

fn wear_if_asked(saved: &Body) {
    let is_asked = VERSION_TO_WEAR.write().take() == Some(saved.fingerprint());
    if let Some((key, _)) = SAVE_FORM.peek().loaded.as_ref().filter(|_| is_asked) {
        SKIN_CHOICE.choose(&own_id(&key.name));
    }
}

pub fn body() -> Body {
    let document = DOCUMENT.peek();
    encode_skin(&document.content, &document.links)
}

/// Replaces the skin. If the old one was not saved, it stays among the drafts.
pub async fn open(skin: Skin, origins: Vec<Origin>, form: SaveFormState) {
    EDITOR.restored().await;
    let document = Snapshot { content: skin, links: origins, form };
    DOCUMENT.send(Event::Open { document, replaces_unsaved_work: EDITOR.has_unsaved_work() });
}
