//! Exporting records to a file, and importing one.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::platform::{files, page, sleep};
use tessera_core::record::export::{self, ImportError};
use tessera_core::record::setting;
use tessera_core::sync::client::ImportCount;
use tessera_engine::KINDS;

use crate::kit::session::scope::Scoped;
use crate::kit::session::state::{self, SPACE};
use crate::kit::text::{self, msg};
use crate::kit::ui::{Dialog, FileButton, Glyph, Icon, toast};

/// One transaction of an import takes at most this many records, and about this many bytes.
const IMPORT_RECORDS: usize = 500;
const IMPORT_BYTES: usize = 4 << 20;
const MAX_REASONS_SHOWN: usize = 5;

/// A long job's progress. Setting it to `None` cancels the job.
static PROGRESS: Scoped<Option<(&'static str, u64, u64)>> = Scoped::new(|| None);
static SKIPPED: Scoped<Vec<(usize, String)>> = Scoped::new(Vec::new);

/// False if the job has been cancelled.
fn advance(done: u64) -> bool {
    PROGRESS.write().as_mut().map(|progress| progress.1 = done).is_some()
}

async fn import(file: web_sys::File) -> Result<String, String> {
    let records = state::records();
    if file.size() > export::MAX_FILE_BYTES as f64 {
        return Err(text::import_error(&ImportError::TooLarge));
    }
    let bytes = files::read(&file).await.ok_or(msg::file_unreadable())?;
    let imported = export::read(&bytes, KINDS).map_err(|error| text::import_error(&error))?;
    drop(bytes);
    *SKIPPED.write() = imported.skipped;
    let (settings, mut waiting): (Vec<_>, Vec<_>) =
        imported.records.into_iter().partition(|(key, _)| key.kind == setting::KIND.id);
    // Neighbours share pages. The sort is stable, so the first of two with one name keeps it.
    waiting.sort_by(|one, other| one.0.cmp(&other.0));
    if let Some(progress) = PROGRESS.write().as_mut() {
        progress.2 = waiting.len() as u64;
    }

    let (mut waiting, mut total) = (waiting.into_iter().peekable(), ImportCount::default());
    let done = |total: ImportCount| (total.added + total.copied + total.present) as u64;
    let stopped = |total, error| msg::import_stopped(done(total), &text::client_error(&error));
    while waiting.peek().is_some() && advance(done(total)) {
        let (mut chunk, mut bytes) = (Vec::new(), 0);
        while let Some(record) = waiting.next_if(|_| chunk.len() < IMPORT_RECORDS && bytes < IMPORT_BYTES) {
            bytes += record.1.body.json().len();
            chunk.push(record);
        }
        let count = records.import(chunk).await.map_err(|error| stopped(total, error))?;
        total = ImportCount {
            added: total.added + count.added,
            copied: total.copied + count.copied,
            present: total.present + count.present,
        };
    }
    let finished = waiting.peek().is_none();
    if finished && !settings.is_empty() {
        records.import(settings).await.map_err(|error| stopped(total, error))?;
    }
    let parts = [
        (!finished).then(|| msg::import_cancelled().into()),
        Some(msg::imported((total.added + total.copied) as u64)),
        (total.copied > 0).then(|| msg::imported_as_copies(total.copied as u64)),
        (total.present > 0).then(|| msg::imported_already(total.present as u64)),
    ];
    Ok(parts.into_iter().flatten().collect::<Vec<String>>().join(" "))
}

fn start(title: &'static str, total: u64, job: impl Future<Output = Result<Option<String>, String>> + 'static) {
    if PROGRESS.peek().is_some() {
        return;
    }
    *PROGRESS.write() = Some((title, 0, total));
    spawn_forever(async move {
        let _open = page::hold_open();
        let result = job.await;
        *PROGRESS.write() = None;
        match result {
            Ok(text) => text.map(toast::notice).into_iter().for_each(toast::Toast::show),
            Err(text) => toast::failure(text).show(),
        }
    });
}

#[component]
pub fn ExportButton() -> Element {
    let export = move |_| {
        start(msg::exporting(), SPACE.peek().totals.records, async {
            let written = tessera_app::storage::export::all(&state::records(), advance).await;
            Ok(written.map_err(|error| msg::not_done(&text::client_error(&error)))?.map(msg::exported))
        });
    };
    rsx! {
        button { class: "button", r#type: "button", onclick: export, Icon { glyph: Glyph::DOWNLOAD } {msg::export_all()} }
    }
}

pub fn import_file(file: web_sys::File) {
    start(msg::importing(), 0, async { import(file).await.map(Some) });
}

#[component]
pub fn ImportButton() -> Element {
    let choose = |files: Vec<web_sys::File>| files.into_iter().for_each(import_file);
    rsx! {
        FileButton { label: msg::import(), accept: ".json,application/json", onchoose: choose, Icon { glyph: Glyph::UPLOAD } {msg::import()} }
    }
}

/// The progress of an export or import, and afterwards the records that could not be read.
#[component]
pub fn TransferDialogs() -> Element {
    let skipped = SKIPPED.read();
    rsx! {
        if PROGRESS.read().is_some() {
            Progress {}
        } else if !skipped.is_empty() {
            Dialog { title: msg::import_skipped(skipped.len() as u64), onclose: move |()| SKIPPED.write().clear(),
                ul { class: "waiting",
                    for (place, reason) in skipped.iter().take(MAX_REASONS_SHOWN) {
                        li { {msg::import_skipped_one(&text::number(place), reason)} }
                    }
                    if skipped.len() > MAX_REASONS_SHOWN {
                        li { class: "muted", {msg::and_more((skipped.len() - MAX_REASONS_SHOWN) as u64)} }
                    }
                }
            }
        }
    }
}

#[component]
fn Progress() -> Element {
    // A quick job is over before its dialog would flash up.
    let is_slow = use_resource(|| sleep(250));
    let Some((title, done, total)) = PROGRESS().filter(|_| is_slow.read().is_some()) else { return rsx! {} };
    let cancel = move |()| *PROGRESS.write() = None;
    rsx! {
        Dialog { title, onclose: cancel,
            progress { aria_label: title, max: "{total.max(1)}", value: "{done}" }
            div { class: "actions", button { class: "button", onclick: move |_| cancel(()), {msg::cancel()} } }
        }
    }
}
