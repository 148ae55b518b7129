//! The song that is in the editor. It outlives the editor's screen, and is kept as a draft.

use std::rc::Rc;

use dioxus::prelude::*;
use futures_util::FutureExt;
use tessera_app::platform::{files, worker};
use tessera_core::record::MAX_NAME_CHARS;
use tessera_core::text::safe_line;
use tessera_piano::notation::{Cause, MAX_FILE_BYTES};
use tessera_piano::record::{Links, SONG, Song};

use super::document::{self, OpenDocument};
use crate::games::piano::model::document::{Document, Event, Snapshot};
use crate::games::piano::model::editor::files::{fits_in_record, with_plain_line_breaks};
use crate::games::piano::model::editor::{BLANK_TEXT, is_written};
use crate::games::piano::msg;
use crate::games::piano::routes::Route;
use crate::games::piano::screens::wording;
use crate::kit::model::open_draft::Work;
use crate::kit::model::save_form::SaveFormState;
use crate::kit::records::drafts::Editor;
use crate::kit::records::publishing;
use crate::kit::session::scope::{Scope, Scoped};

pub static DOCUMENT: OpenDocument<Rc<str>> = OpenDocument::new(
    Scope::Records,
    || Document::new(BLANK_TEXT.into(), Links::default()),
    |effect| document::perform(effect, &DOCUMENT, &EDITOR),
);
pub static SAVE_FORM: Scoped<SaveFormState> = Scoped::new(SaveFormState::default);

pub static EDITOR: Editor = Editor {
    id: "piano",
    kind: SONG.id,
    address: || Route::PianoEditor.into(),
    form: &SAVE_FORM,
    reopens_saved_work: true,
    work: || Some(Work { body: song().encode(), is_edited: is_written(&DOCUMENT.peek().content), view: String::new() }),
    show: |draft| {
        reset(Song::decode(&draft.body).unwrap_or_else(|_| Song::new(BLANK_TEXT)));
        EDITOR.adopt(&draft);
    },
    clear: || reset(Song::new(BLANK_TEXT)),
    body: || std::future::ready(Some(song().encode())).boxed_local(),
    note_saved: |_| {},
};

pub fn song() -> Song {
    let document = DOCUMENT.peek();
    Song { text: document.content.to_string(), links: document.links.clone() }
}

fn reset(Song { text, links }: Song) {
    DOCUMENT.send(Event::Reset(text.into(), links));
}

/// Replaces the song. If the old one was not saved, it stays among the drafts.
pub fn open(Song { text, links }: Song, form: SaveFormState) {
    let document = Snapshot { content: with_plain_line_breaks(&text).into(), links, form };
    DOCUMENT.send(Event::Open { document, replaces_unsaved_work: EDITOR.has_unsaved_work() });
}

/// Opens a song that is not saved yet, under a name that no record has.
pub async fn open_unsaved(song: Song, wanted_name: &str) {
    EDITOR.restored().await;
    let wanted_name: String = safe_line(wanted_name).chars().take(MAX_NAME_CHARS).collect();
    let name = publishing::free_key(SONG.id, &wanted_name, None).await.map(|key| key.name).unwrap_or_default();
    open(song, SaveFormState { name, loaded: None });
}

/// A text with a mistake in its notation opens too, so that it can be corrected.
pub async fn open_text_file(file: &web_sys::File) -> Result<(), String> {
    if file.size() > MAX_FILE_BYTES as f64 {
        return Err(wording::cause(&Cause::TooLarge));
    }
    let bytes = files::read(file).await.ok_or(msg::file_unreadable())?;
    let text: Option<String> = worker::process("piano-text", &bytes).await.ok_or(msg::file_unreadable())?;
    let text = text.ok_or_else(|| wording::cause(&Cause::NotText))?;
    if !fits_in_record(&text) {
        return Err(msg::piano_too_large_to_edit().into());
    }
    open_unsaved(Song::new(&text), &files::stem(file)).await;
    Ok(())
}
