//! Songs going into the editor, and out of it.

use dioxus::prelude::*;
use tessera_app::address::Segment;
use tessera_app::platform::files::{self, Download};
use tessera_engine::piano::notation::{self, Cause, MAX_FILE_BYTES};
use tessera_engine::record::piano::{self, SONG};
use tessera_engine::record::{Key, MAX_BODY_BYTES, MAX_NAME_CHARS};

use super::draft::{self, LABEL, TEXT};
use crate::piano::{tune, words};
use crate::records::save::Label;
use crate::shell::{Route, state};
use crate::text::msg;
use crate::ui::toast;

/// A text field has only this kind of line break, and places in the text must be the field's.
fn with_plain_breaks(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// One's own song is edited in place. Any other is a new one.
async fn open_song(id: &str) -> Result<(), String> {
    draft::restored().await;
    let (text, mut label) = (tune::text_of(id).await?, Label::new(&SONG));
    if let Some(key) = tune::own_name(id).and_then(|name| Key::new(SONG.id, name).ok()) {
        let stored = state::records().get(&key).await.ok().and_then(|record| record.content);
        (label.name, label.visibility) =
            (key.name.clone(), stored.as_ref().map_or(label.visibility, |it| it.visibility));
        label.loaded = stored.map(|stored| (key, stored.body.fingerprint()));
    }
    // Changes to this very version that are not saved yet stay.
    if id != tune::DRAFT && (label.loaded.is_none() || label.loaded != LABEL.peek().loaded) {
        draft::open(&with_plain_breaks(&text), label);
    }
    Ok(())
}

#[component]
pub fn PianoEdit(song: ReadSignal<Segment>) -> Element {
    use_resource(move || async move {
        open_song(&song().0).await.unwrap_or_else(|problem| toast::failure(problem).show());
        navigator().replace(Route::PianoEditor {});
    });
    rsx! { p { class: "loading", {msg::loading()} } }
}

async fn read_text(file: &web_sys::File) -> Result<String, String> {
    if file.size() > MAX_FILE_BYTES as f64 {
        return Err(words::cause(&Cause::TooLarge));
    }
    let text = notation::decode(&files::read(file).await.ok_or(msg::file_unreadable())?, files::decode)
        .map_err(|cause| words::cause(&cause))?;
    if piano::encode_song(&text).json().len() > MAX_BODY_BYTES {
        Err(msg::piano_too_large_to_edit().into())
    } else {
        Ok(text)
    }
}

/// A text with a slip in it opens too, so that it can be mended.
pub async fn open_file(file: web_sys::File) {
    let name = file.name();
    let stem: String = name.rsplit_once('.').map_or(&*name, |parts| parts.0).chars().take(MAX_NAME_CHARS).collect();
    match read_text(&file).await {
        Ok(text) => draft::open(&with_plain_breaks(&text), Label { name: stem, ..Label::new(&SONG) }),
        Err(problem) => toast::failure(msg::piano_open_failed(&name, &problem)).show(),
    }
}

pub fn export_text() {
    let (mut download, name) = (Download::default(), LABEL.peek().name.trim().to_owned());
    download.push(TEXT.peek().as_bytes());
    download.start(&format!("{}.txt", if name.is_empty() { "score" } else { &name }), "text/plain;charset=utf-8");
}
