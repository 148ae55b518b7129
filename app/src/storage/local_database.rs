//! A database with one store, for what stays on this device. It is apart from the records, so that it can never hold up
//! a save.

use indexed_db_futures::database::Database;
use indexed_db_futures::internals::SystemRepr;
use indexed_db_futures::prelude::*;

const SCHEMA_VERSION: u32 = 1;

pub struct LocalDatabase {
    pub database: &'static str,
    pub store: &'static str,
}

/// Closes when it is dropped, so it never blocks a later version.
pub struct Connection(pub Database);

impl Drop for Connection {
    fn drop(&mut self) {
        self.0.as_sys().close();
    }
}

impl LocalDatabase {
    pub async fn open(&self) -> Option<Connection> {
        let store = self.store;
        let create = move |_, database: Database| database.create_object_store(store).build().map(drop);
        Database::open(self.database)
            .with_version(SCHEMA_VERSION)
            .with_on_upgrade_needed(create)
            .await
            .ok()
            .map(Connection)
    }

    pub async fn erase(&self) -> Option<()> {
        Database::delete_by_name(self.database).ok()?.await.ok()
    }
}
