//! The list of the sound files that this device keeps, from which they can be saved or deleted.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::platform::files::Download;
use tessera_app::storage::recordings::{self, Recording};

use crate::kit::text::{self, msg};
use crate::kit::ui::{Glyph, IconButton, toast};

/// Counts the changes that this tab has made.
pub static CHANGES: GlobalSignal<u32> = Signal::global(|| 0);

/// Stores a recording, and returns whether that worked. If it did not, the player is told.
pub async fn keep(recording: &Recording) -> bool {
    let is_stored = recording.save().await.is_some();
    *CHANGES.write() += 1;
    if !is_stored {
        toast::failure(msg::recording_not_stored()).show();
    }
    is_stored
}

fn save_as_file(recording: &Recording) {
    let mut download = Download::default();
    download.push_blob(&recording.file);
    download.start(&recording.name, "application/octet-stream");
}

async fn delete(recording: Recording) {
    if recordings::delete(&recording.id).await.is_some() {
        *CHANGES.write() += 1;
        let notice = toast::notice(msg::deleted(&recording.name));
        let undo = move || {
            let recording = recording.clone();
            spawn_forever(async move { _ = keep(&recording).await });
        };
        notice.offering(msg::undo(), undo).outlasting_others().show();
    }
}

/// Lists the recordings below `hint`. It shows nothing if there are none.
#[component]
pub fn Recordings(hint: &'static str) -> Element {
    let found = use_resource(|| {
        CHANGES.read();
        recordings::all()
    });
    let Some(found) = found().filter(|found| !found.is_empty()) else { return rsx! {} };
    rsx! {
        p { class: "muted", "{hint}" }
        ul { class: "recordings",
            for recording in found {
                RecordingRow { key: "{recording.id}", recording: recording.clone() }
            }
        }
    }
}

#[component]
fn RecordingRow(recording: ReadSignal<Recording>) -> Element {
    let save = move |()| save_as_file(&recording.read());
    let remove = move |()| _ = spawn_forever(delete(recording()));
    rsx! {
        li { "data-testid": "recording",
            bdi { "{recording.read().name}" }
            small { class: "muted", {text::bytes(recording.read().file.size() as u64)} }
            IconButton { glyph: Glyph::DOWNLOAD, label: msg::recording_save(), onclick: save }
            IconButton { glyph: Glyph::TRASH, label: msg::delete(), onclick: remove }
        }
    }
}
