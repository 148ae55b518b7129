//! What a device's storage must offer: ordered tables of text, and transactions.

use super::{Record, Space};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Table {
    /// This has one row for the guest and one for each account.
    Spaces,
    /// This holds the records with their unsent changes. Each row is a page of neighbouring records.
    Records,
    /// This has one row for each page that has something to send.
    Outbox,
    /// This caches other people's public records, for reading offline. Each space has rows of its own.
    PublicRecordCache,
    /// This holds the earlier versions and deleted records that no server has, as a list for each space and a row for
    /// each version.
    History,
    /// This holds the contents of the editors, as a list for each space and a row for each draft.
    Drafts,
    /// This holds each account's copy of its mailbox, as a row for each item and a row for what has yet to be sent.
    Mailbox,
}

impl Table {
    pub const ALL: [Self; 7] = [
        Self::Spaces,
        Self::Records,
        Self::Outbox,
        Self::PublicRecordCache,
        Self::History,
        Self::Drafts,
        Self::Mailbox,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Spaces => "spaces",
            Self::Records => "records",
            Self::Outbox => "outbox",
            Self::PublicRecordCache => "seen",
            Self::History => "history",
            Self::Drafts => "drafts",
            Self::Mailbox => "mailbox",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

/// Asks for the rows from `first` to `last`, both included, in order.
#[derive(Clone, Debug)]
pub struct Query {
    pub table: Table,
    pub first: String,
    pub last: String,
    pub limit: u32,
    /// With this set, the answer has the rows' keys instead of their values.
    pub keys: bool,
}

impl Query {
    pub(super) fn row(table: Table, key: &str) -> Self {
        Self::range(table, key.into(), key.into(), 1)
    }

    pub(super) fn range(table: Table, first: String, last: String, limit: u32) -> Self {
        Self { table, first, last, limit, keys: false }
    }
}

#[derive(Clone, Debug)]
pub enum Write {
    Put {
        table: Table,
        key: String,
        value: String,
    },
    /// Removes the rows from `first` to `last`, both included.
    Delete {
        table: Table,
        first: String,
        last: String,
    },
}

impl Write {
    /// Writes a row that holds one value, which [`decode_value`] reads.
    pub(super) fn value(table: Table, key: String, value: &impl serde::Serialize) -> Self {
        Self::Put { table, key, value: crate::json::to_json(&ValueRow { v: ROW_VERSION, value }) }
    }

    pub(super) fn delete(table: Table, key: &str) -> Self {
        Self::Delete { table, first: key.into(), last: key.into() }
    }
}

/// A space and the records that may have changed, as a commit leaves them.
#[derive(Clone, Debug)]
pub struct Committed {
    pub space: Space,
    pub records: Vec<Record>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StorageError {
    #[error("this device has no room left")]
    Full,
    #[error("a newer version has upgraded the storage")]
    Outdated,
    #[error("another tab is holding up the storage")]
    Blocked,
    #[error("storage is unavailable: {0}")]
    Unavailable(String),
    #[error("stored data is damaged: {0}")]
    Damaged(String),
}

// Browsers run these futures on one thread, so they need not be `Send`.
#[allow(async_fn_in_trait)]
pub trait Disk: Clone {
    type Transaction: Transaction;

    /// Transactions that write run one after another, across all tabs.
    async fn begin(&self, access: Access) -> Result<Self::Transaction, StorageError>;
}

/// All reads come first, then all writes at once. Nothing else is awaited in between, since
/// IndexedDB would take that as the end of the transaction. Dropping one writes nothing.
#[allow(async_fn_in_trait)]
pub trait Transaction {
    /// Returns one answer for each query.
    async fn read(&self, queries: Vec<Query>) -> Result<Vec<Vec<String>>, StorageError>;

    /// Applies all the writes in order, or none, and returns once they are durable. Everything that shows records must
    /// then be told of `committed`, even if this future has been dropped meanwhile.
    async fn commit(self, writes: Vec<Write>, committed: Option<Committed>) -> Result<(), StorageError>;
}

/// Reads a stored row. Every row's JSON begins with its format version.
pub(super) fn decode<T: serde::de::DeserializeOwned>(row: &str) -> Result<T, StorageError> {
    let version = row.strip_prefix(r#"{"v":"#).and_then(|rest| rest.split_once(',')?.0.parse::<u32>().ok());
    match version {
        Some(ROW_VERSION) => serde_json::from_str(row).map_err(|error| StorageError::Damaged(error.to_string())),
        Some(_) => Err(StorageError::Outdated),
        None => Err(StorageError::Damaged("a row has no format version".into())),
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
struct ValueRow<T> {
    v: u32,
    value: T,
}

/// Reads the first of some rows, if there is one.
pub(super) fn decode_value<T: serde::de::DeserializeOwned>(rows: &[String]) -> Result<Option<T>, StorageError> {
    rows.first().map(|row| decode::<ValueRow<T>>(row).map(|row| row.value)).transpose()
}

pub(super) const ROW_VERSION: u32 = 1;
