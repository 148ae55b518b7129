//! Sound files that songs are played along to. They are not records: they stay on this device, and a song names one by
//! a digest of its contents.

use indexed_db_futures::internals::SystemRepr;
use indexed_db_futures::prelude::*;
use indexed_db_futures::transaction::TransactionMode;
use tessera_core::digest::digest;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File};

use super::local_database::LocalDatabase;
use crate::platform::{files, object, property};

const RECORDINGS: LocalDatabase = LocalDatabase { database: "tessera-recordings", store: "recordings" };
const ROW_VERSION: u32 = 1;
const PART_BYTES: usize = 1 << 20;

#[derive(Clone, PartialEq)]
pub struct Recording {
    pub id: String,
    pub name: String,
    pub seconds: f64,
    pub file: Blob,
}

impl Recording {
    /// The id is from the file's contents, so the same file has it on every device.
    pub async fn of(file: &File, seconds: f64) -> Option<Self> {
        let mut id = 0u64;
        for from in (0..file.size() as u64).step_by(PART_BYTES).map(|from| from as f64) {
            let part = files::read(&file.slice_with_f64_and_f64(from, from + PART_BYTES as f64).ok()?).await?;
            id = digest(&[&id.to_le_bytes(), &part]);
        }
        Some(Self { id: format!("{id:016x}"), name: file.name(), seconds, file: file.clone().into() })
    }

    fn read(row: &JsValue) -> Option<Self> {
        let (text, seconds) = (|name| property(row, name)?.as_string(), property(row, "seconds")?.as_f64()?);
        Some(Self { id: text("id")?, name: text("name")?, seconds, file: property(row, "file")?.dyn_into().ok()? })
    }

    /// Stores the recording. It returns `None` if storage is full or switched off.
    pub async fn save(&self) -> Option<()> {
        // A file only points at the disk, where it may change or go. These are its bytes.
        let bytes = JsFuture::from(self.file.array_buffer()).await.ok()?;
        let file = Blob::new_with_buffer_source_sequence(&js_sys::Array::of1(&bytes)).ok()?;
        let (id, name) = (JsValue::from(&self.id), JsValue::from(&self.name));
        let row = object(&[
            ("v", ROW_VERSION.into()),
            ("id", id.clone()),
            ("name", name),
            ("seconds", self.seconds.into()),
            ("file", file.into()),
        ]);
        write(|store| store.put_with_key(&row, &id).is_ok()).await
    }
}

async fn write(change: impl FnOnce(&web_sys::IdbObjectStore) -> bool) -> Option<()> {
    let connection = RECORDINGS.open().await?;
    let transaction = connection.0.transaction(RECORDINGS.store).with_mode(TransactionMode::Readwrite).build().ok()?;
    if !change(transaction.object_store(RECORDINGS.store).ok()?.as_sys()) {
        return None;
    }
    transaction.commit().await.ok()
}

/// The files' bytes are not read.
async fn list() -> Option<Vec<Recording>> {
    let connection = RECORDINGS.open().await?;
    let transaction = connection.0.transaction(RECORDINGS.store).build().ok()?;
    let store = transaction.object_store(RECORDINGS.store).ok()?;
    let rows = store.get_all::<JsValue>().primitive().ok()?.await.ok()?;
    Some(rows.flatten().filter_map(|row| Recording::read(&row)).collect())
}

pub async fn all() -> Vec<Recording> {
    list().await.unwrap_or_default()
}

/// This is also true if the recordings cannot be read.
pub async fn may_have_any() -> bool {
    list().await.is_none_or(|found| !found.is_empty())
}

pub async fn find(id: &str) -> Option<Recording> {
    all().await.into_iter().find(|recording| recording.id == id)
}

pub async fn delete(id: &str) -> Option<()> {
    write(|store| store.delete(&id.into()).is_ok()).await
}

pub async fn erase() -> Option<()> {
    RECORDINGS.erase().await
}
