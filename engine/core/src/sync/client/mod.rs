//! A device's side of sync: its copy of the records, and the rounds that keep it in step.
//!
//! A [`Replica`] holds no state of its own. Every operation is one transaction on the [`Disk`], so
//! any number of tabs and workers can use the same disk at once, and any of them can die at any
//! `await`.

mod backoff;
mod catch_up;
mod disk;
mod drafts;
mod edit;
mod error;
mod freezing;
mod games;
mod history;
mod host;
mod household;
mod import;
mod login;
mod mail_exchange;
mod mailbox;
mod pace;
mod page;
mod pin;
mod pull;
mod push;
mod read;
mod round;
mod seen;
mod settle;
mod slot;
mod space;
mod space_transaction;
mod undo;
mod visibility;

pub use backoff::Backoff;
pub use disk::{Access, Committed, Disk, Query, StorageError, Table, Transaction, Write};
pub use drafts::{Draft, DraftSummary};
pub use edit::{Keep, SaveKind, SaveRequest, Saved};
pub use error::ClientError;
pub use games::{GameSave, StoredCopy};
pub use host::{ApiError, Host, Method, Request, Response};
pub use household::{Household, Switch};
pub use import::ImportCount;
pub use mailbox::{Mailbox, Notice, Setback};
pub use pace::BatchSize;
pub use pin::{PIN_DIGITS, Pin};
pub use read::{Delivery, Record, Scan};
pub use round::SyncError;
pub use seen::PublicRecordCache;
pub use space::{GUEST, Login, LoginStatus, MailSummary, Space, Totals};
pub use undo::Undo;

use crate::record::{Key, Kinds};
use space_transaction::{Commit, SpaceTransaction};

/// One space on one device: the guest's records, or an account's.
#[derive(Clone, Debug)]
pub struct Replica<D> {
    disk: D,
    kinds: Kinds,
    space: String,
}

impl<D: Disk> Replica<D> {
    /// `space` is [`GUEST`] or the [`Space::id`] of an account.
    pub fn new(disk: D, kinds: Kinds, space: &str) -> Self {
        Self { disk, kinds, space: space.into() }
    }

    /// Starts a transaction, reading the space and the page of `key` in one round trip.
    async fn open(&self, access: Access, key: Option<&Key>) -> Result<SpaceTransaction<D::Transaction>, ClientError> {
        SpaceTransaction::open(self.disk.begin(access).await?, &self.space, key).await
    }

    async fn commit(&self, transaction: SpaceTransaction<D::Transaction>) -> Result<Space, ClientError> {
        let (disk_transaction, commit) = transaction.finish();
        self.apply(disk_transaction, commit).await
    }

    async fn apply(&self, disk_transaction: D::Transaction, commit: Commit) -> Result<Space, ClientError> {
        let Commit { space, records, writes } = commit;
        if !writes.is_empty() {
            disk_transaction.commit(writes, Some(Committed { space: space.clone(), records })).await?;
        }
        Ok(space)
    }
}
