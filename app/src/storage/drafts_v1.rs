//! The database in which format 1 kept drafts. It is read once, moved into the draft store, and erased.

use indexed_db_futures::prelude::*;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;

use super::local_database::LocalDatabase;
use crate::platform::{call, page, property};

const DRAFTS: LocalDatabase = LocalDatabase { database: "tessera-drafts", store: "drafts" };

/// Each draft's key and JSON, oldest first within an editor. `None` if there is no such database, or it cannot be read.
pub async fn read_all() -> Option<Vec<(String, Vec<u8>)>> {
    let is_ours = |database: JsValue| property(&database, "name").is_some_and(|name| name == DRAFTS.database);
    let databases = call(&property(&page::window(), "indexedDB")?, "databases", &[]).await;
    if databases.is_some_and(|databases| !Array::from(&databases).iter().any(is_ours)) {
        return None;
    }
    let connection = DRAFTS.open().await?;
    let transaction = connection.0.transaction(DRAFTS.store).build().ok()?;
    let store = transaction.object_store(DRAFTS.store).ok()?;
    let (keys, values) =
        (store.get_all_keys::<String>().primitive().ok()?, store.get_all::<JsValue>().primitive().ok()?);
    let rows = keys.await.ok()?.zip(values.await.ok()?);
    rows.map(|(key, value)| Some((key.ok()?, Uint8Array::new(&value.ok()?).to_vec()))).collect()
}

pub async fn erase() -> Option<()> {
    DRAFTS.erase().await
}
