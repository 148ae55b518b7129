//! The one connection to the database, opened when it is needed and again after it is lost.

use std::cell::RefCell;

use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, Shared};
use gloo_events::EventListener;
use indexed_db_futures::database::Database;
use indexed_db_futures::error::OpenDbError;
use indexed_db_futures::internals::SystemRepr;
use indexed_db_futures::prelude::*;
use tessera_core::sync::client::{StorageError, Table};
use wasm_bindgen_futures::spawn_local;

use super::{StorageEvent, events, failure};
use crate::platform::within;

const NAME: &str = "tessera";
const SCHEMA_VERSION: u32 = 3;
/// An open that takes longer is waiting for a tab that will not let go of an older version.
const BLOCKED_AFTER_MS: u32 = 5_000;

type Opening = Shared<LocalBoxFuture<'static, Result<&'static Database, StorageError>>>;

thread_local! {
    static CONNECTION: RefCell<Option<Opening>> = const { RefCell::new(None) };
}

pub(super) async fn open() -> Result<&'static Database, StorageError> {
    let opening =
        CONNECTION.with_borrow_mut(|opening| opening.get_or_insert_with(|| connect().boxed_local().shared()).clone());
    let result = match opening.peek() {
        Some(result) => Some(result.clone()),
        None => within(BLOCKED_AFTER_MS, opening.clone()).await,
    };
    match result {
        Some(result) => result.inspect_err(|_| drop(CONNECTION.take())),
        None => {
            spawn_local(opening.map(|_| events::tell(&StorageEvent::Reconnect)));
            Err(StorageError::Blocked)
        }
    }
}

/// Closes the connection once its transactions have ended. The next use opens another.
pub(super) fn forget() {
    if let Some(Ok(database)) = CONNECTION.take().as_ref().and_then(Shared::peek) {
        database.as_sys().close();
    }
}

async fn connect() -> Result<&'static Database, StorageError> {
    let request = Database::open(NAME).with_version(SCHEMA_VERSION).with_on_upgrade_needed(|_, database| {
        let is_missing = |name: &&str| database.object_store_names().all(|known| known != *name);
        for name in Table::ALL.map(Table::name).into_iter().filter(is_missing) {
            database.create_object_store(name).build()?;
        }
        Ok(())
    });
    let database = request.await.map_err(|error| match error {
        OpenDbError::Base(error) => failure(error),
        other => StorageError::Unavailable(other.to_string()),
    })?;
    // Letting go at once on "versionchange" is what keeps this tab from blocking a newer one.
    for event in ["versionchange", "close"] {
        let lost = database.as_sys().clone();
        let on_loss = move |_: &web_sys::Event| {
            lost.close();
            forget();
            events::tell(&StorageEvent::Reconnect);
        };
        EventListener::once(database.as_sys(), event, on_loss).forget();
    }
    // Transactions borrow their connection. It is one small handle, and rarely replaced.
    Ok(Box::leak(Box::new(database)))
}
