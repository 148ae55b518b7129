//! Unsaved work that is too large for web storage. Drafts are not records: they stay on this device.
//!
//! A key is `game/time/tab`. Each tab keeps its own draft, and a new tab starts from the latest of any.

use indexed_db_futures::internals::SystemRepr;
use indexed_db_futures::prelude::*;
use indexed_db_futures::transaction::TransactionMode;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::aside::Aside;
use crate::platform::memo::Memo;
use crate::platform::{now, random_id};

const STORE: &str = "drafts";
const DRAFTS: Aside = Aside { database: "tessera-drafts", store: STORE };
const MAX_TABS: usize = 8;

fn tab() -> String {
    Memo::Tab.get("tab").unwrap_or_else(|| {
        let tab = format!("/{}", random_id());
        Memo::Tab.set("tab", Some(&tab));
        tab
    })
}

/// A game's keys, newest first.
async fn keys(store: &indexed_db_futures::object_store::ObjectStore<'_>, game: &str) -> Option<Vec<String>> {
    let keys = store.get_all_keys::<String>().primitive().ok()?.await.ok()?;
    Some(
        keys.flatten()
            .filter(|key| key.split('/').next() == Some(game))
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .collect(),
    )
}

pub async fn load(game: &str) -> Option<JsValue> {
    let connection = DRAFTS.open().await?;
    let transaction = connection.0.transaction(STORE).build().ok()?;
    let (store, tab) = (transaction.object_store(STORE).ok()?, tab());
    let keys = keys(&store, game).await?;
    let key = keys.iter().find(|key| key.ends_with(&tab)).or(keys.first())?;
    store.get::<JsValue, String, _>(key.clone()).primitive().ok()?.await.ok()?
}

/// `None` if storage is full or switched off.
pub async fn save(game: &str, draft: &Uint8Array) -> Option<()> {
    let connection = DRAFTS.open().await?;
    let transaction = connection.0.transaction(STORE).with_mode(TransactionMode::Readwrite).build().ok()?;
    let (store, tab) = (transaction.object_store(STORE).ok()?, tab());
    let (own, others): (Vec<_>, Vec<_>) = keys(&store, game).await?.into_iter().partition(|key| key.ends_with(&tab));
    for key in own.iter().chain(others.iter().skip(MAX_TABS - 1)) {
        store.as_sys().delete(&key.into()).ok()?;
    }
    store.as_sys().put_with_key(draft, &format!("{game}/{:015}{tab}", now()).into()).ok()?;
    transaction.commit().await.ok()
}

pub async fn erase() -> Option<()> {
    DRAFTS.erase().await
}
