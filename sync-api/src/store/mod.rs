//! The database. Nothing outside this module knows that it is redb, or that it is one file.

mod accounts;
mod backup;
mod bests;
mod carry_over;
mod database;
mod error;
mod file;
mod games;
mod history;
mod invitations;
mod leaderboards;
mod ledger;
mod plays;
mod prepared;
mod public_lists;
mod publications;
mod ratings;
mod record_address;
mod record_change;
mod registry;
mod restore;
mod rooms;
mod server_keys;
mod sessions;
mod tables;
mod upgrade;
mod works;
mod writer;

use std::path::Path;
use std::sync::Arc;

pub use accounts::{Account, AccountId};
pub use backup::backup;
pub use error::{OpenError, StoreError};
pub use file::require_database;
pub use games::{FinishedGame, FinishedPlayer};
pub use invitations::Invitation;
pub use prepared::Prepared;
pub use public_lists::ListCursor;
pub use record_address::RecordAddress;
pub use restore::restore;
pub use rooms::{PlayerKey, StoredRoom, StoredSeat};
pub use sessions::{PushSubscription, SessionId};
pub use tables::{ReadTables, WriteTables};
pub use writer::WriteCounts;

use database::Database;
use plays::PlayDigests;
use writer::Writer;

use crate::fairness::Party;

#[derive(Clone, Copy)]
pub struct StoreOptions {
    pub cache_bytes: usize,
    /// At most this many writes share one commit.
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

    /// Runs `work` on a consistent snapshot, off the async threads. All callers share a few threads in the order of
    /// their arrival, so the work must be short.
    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&ReadTables) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let database = self.database.clone();
        tokio::task::spawn_blocking(move || database.read(work)).await.map_err(|_| StoreError::Stopped)?
    }

    /// Reads a few small rows. That takes less time than passing the work to another thread, so it is done on this one
    /// whenever the database is ready.
    pub async fn look_up<T: Send + 'static>(
        &self,
        work: impl Fn(&ReadTables) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        match self.database.try_read(&work) {
            Some(found) => Ok(found),
            None => self.read(work).await,
        }
    }

    /// Runs `work` on a consistent snapshot, and blocks the calling thread meanwhile.
    pub fn read_blocking<T>(&self, work: impl FnOnce(&ReadTables) -> Result<T, StoreError>) -> Result<T, StoreError> {
        self.database.read(work)
    }

    /// Runs `work` in a transaction that other writes may share, and returns once that is durable.
    /// If `work` fails, nothing of the transaction is kept.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut WriteTables) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.write_for(Party::Server, work).await
    }

    /// Writes like [`Self::write`], and charges the time to a party, whose writes then take turns with those of others.
    pub async fn write_for<T: Send + 'static>(
        &self,
        party: Party,
        work: impl FnOnce(&mut WriteTables) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.writer.submit(party, work).await
    }

    /// Queues a write that nobody waits for. It is dropped if the queue is full.
    pub fn write_if_possible(&self, work: impl FnOnce(&mut WriteTables) -> Result<(), StoreError> + Send + 'static) {
        self.writer.submit_if_room(work);
    }

    /// Checks that the database can be read. If the last write failed, it checks instead that it can be written.
    pub async fn check(&self) -> Result<(), StoreError> {
        if self.writer.is_failing() { self.write(|_| Ok(())).await } else { self.read(|_| Ok(())).await }
    }

    /// Rewrites the file without the traces of deleted data, which also frees their disk space. Writes wait meanwhile.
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
