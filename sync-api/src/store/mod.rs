//! The database. Nothing outside this module knows that it is redb, or that it is one file.

mod accounts;
mod backup;
mod carry_over;
mod database;
mod error;
mod file;
mod games;
mod history;
mod ledger;
mod public;
mod ranks;
mod ratings;
mod restore;
mod sessions;
mod tables;
mod upgrade;
mod writer;

use std::path::Path;
use std::sync::Arc;

pub use accounts::{Account, AccountId};
pub use backup::backup;
pub use error::{OpenError, StoreError};
pub use file::require_database;
pub use games::LiveGame;
pub use public::ListCursor;
pub use restore::restore;
pub use sessions::SessionId;
pub use tables::{Reading, Writing};
pub use writer::WriteCounts;

use database::Database;
use writer::Writer;

#[derive(Clone, Copy)]
pub struct StoreOptions {
    pub cache_bytes: usize,
    /// The most writes that share one commit.
    pub commit_group: usize,
}

impl Default for StoreOptions {
    fn default() -> Self {
        Self { cache_bytes: 32 << 20, commit_group: 1 }
    }
}

pub struct Store {
    database: Arc<Database>,
    writer: Writer,
}

impl Store {
    /// Opens the database in a folder, making both if need be.
    pub fn open(folder: &Path, options: StoreOptions) -> Result<Self, OpenError> {
        let database = Arc::new(Database::open(folder, options.cache_bytes)?);
        Ok(Self { writer: Writer::start(database.clone(), options.commit_group), database })
    }

    /// Runs `work` on a consistent snapshot, off the async threads.
    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Reading) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let database = self.database.clone();
        tokio::task::spawn_blocking(move || database.read(work)).await.map_err(|_| StoreError::Stopped)?
    }

    /// Runs `work` in a transaction that other writes may share, and returns once that is durable.
    /// If `work` fails, nothing of the transaction is kept.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Writing) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.writer.submit(work).await
    }

    /// Succeeds if the database can be read, and written if the last write failed.
    pub async fn check(&self) -> Result<(), StoreError> {
        if self.writer.is_failing() { self.write(|_| Ok(())).await } else { self.read(|_| Ok(())).await }
    }

    /// Writes the database anew, without the traces of what was deleted, and gives their room back. Writes wait meanwhile.
    pub async fn rewrite(&self) -> Result<(), StoreError> {
        let database = self.database.clone();
        tokio::task::spawn_blocking(move || database.rewrite()).await.map_err(|_| StoreError::Stopped)?
    }

    pub fn counts(&self) -> WriteCounts {
        self.writer.counts()
    }

    pub fn file_bytes(&self) -> u64 {
        self.database.file_bytes()
    }

    /// Waits for the commit in progress and closes the file cleanly. Later calls fail.
    pub async fn close(&self) {
        let database = self.database.clone();
        let _ = tokio::task::spawn_blocking(move || database.close()).await;
    }
}
