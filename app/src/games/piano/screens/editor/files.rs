//! Songs going into the editor, and out of it.

use dioxus::prelude::*;
use tessera_app::platform::files;
use tessera_core::record::{Key, MAX_BODY_BYTES, MAX_NAME_CHARS};
use tessera_core::text::inert;
use tessera_piano::notation::{self, Cause, MAX_FILE_BYTES};
use tessera_piano::record::{SONG, Song};
use tessera_piano_import::readers;

use super::draft::{self, EDITOR, LABEL, TEXT};
use crate::games::piano::msg;
use crate::games::piano::routes::Route;
use crate::games::piano::screens::{tune, words};
use crate::kit::model::address::Segment;
use crate::kit::records::publishing;
use crate::kit::records::save::SaveFormState;
use crate::kit::session::state;
use crate::kit::ui::{Loading, toast};

/// A text field has only this kind of line break, and places in the text must be the field's.
fn with_plain_breaks(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Opens a song that is not saved yet, with a name that is free.
pub async fn open_new(mut song: Song, name: &str) {
    EDITOR.restored().await;
    let name: String = inert(name).chars().take(MAX_NAME_CHARS).collect();
    let name = publishing::free_key(SONG.id, &name, None).await.map(|key| key.name).unwrap_or_default();
    song.text = with_plain_breaks(&song.text);
    draft::open(song, SaveFormState { name, loaded: None });
}

/// One's own song is edited in place. Any other is a new one.
async fn open_song(id: &str) -> Result<(), String> {
    EDITOR.restored().await;
    let song = tune::song_of(id).await?.0;
    if let Some(key) = tune::own_name(id).and_then(|name| Key::new(SONG.id, name).ok()) {
        let stored = state::records().get(&key).await.ok().and_then(|record| record.content);
        let label = SaveFormState::of(key, stored.ok_or(msg::piano_no_such_song())?.body.fingerprint());
        // Changes to this very version that are not saved yet stay.
        if label.loaded != LABEL.peek().loaded {
            draft::open(Song { text: with_plain_breaks(&song.text), ..song }, label);
        }
    } else if id != tune::DRAFT {
        open_new(tune::copy_of(id, song), &tune::origin(id).map(|origin| origin.name).unwrap_or_default()).await;
    }
    Ok(())
}

#[component]
pub fn PianoEdit(song: ReadSignal<Segment>) -> Element {
    use_resource(move || async move {
        open_song(&song().0).await.unwrap_or_else(|problem| toast::failure(problem).show());
        navigator().replace(Route::PianoEditor);
    });
    rsx! { Loading {} }
}

async fn read_text(file: &web_sys::File) -> Result<String, String> {
    if file.size() > MAX_FILE_BYTES as f64 {
        return Err(words::cause(&Cause::TooLarge));
    }
    let text = notation::text_of_file(&files::read(file).await.ok_or(msg::file_unreadable())?)
        .map_err(|cause| words::cause(&cause))?;
    if Song::new(&text).encode().json().len() > MAX_BODY_BYTES {
        Err(msg::piano_too_large_to_edit().into())
    } else {
        Ok(text)
    }
}

/// A text with a slip in it opens too, so that it can be mended. Returns whether it has opened.
pub async fn open_text(file: web_sys::File) -> bool {
    let text = read_text(&file).await;
    match &text {
        Ok(text) => open_new(Song::new(text), &files::stem(&file)).await,
        Err(problem) => toast::failure(msg::piano_open_failed(&file.name(), problem)).show(),
    }
    text.is_ok()
}

fn export(bytes: &[u8], ending: &str, media_type: &str) {
    let name = LABEL.peek().name.trim().to_owned();
    files::download(bytes, &format!("{}.{ending}", if name.is_empty() { "score" } else { &name }), media_type);
}

pub fn export_text() {
    export(TEXT.peek().as_bytes(), "txt", "text/plain;charset=utf-8");
}

pub fn export_midi() {
    match notation::read(&TEXT.peek()) {
        Ok(score) => export(&readers::write_midi(&score), "mid", "audio/midi"),
        Err(error) => toast::failure(words::score_error(&error)).show(),
    }
}
