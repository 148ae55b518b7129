//! The layout of the file: two tables from bytes to bytes. `docs/contributors/formats.md` lists the rows.
//!
//! All rows of one account lie together under its id, so that a push touches few pages and deleting the account removes
//! one range. Whatever is looked up across accounts is in the directory table.

use redb::{ReadOnlyTable, ReadTransaction, ReadableTable, Table, TableDefinition, WriteTransaction};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tessera_engine::Millis;
use tessera_engine::record::Key;

use super::{AccountId, StoreError};

pub(super) type Bytes = &'static [u8];
pub(super) const ACCOUNTS: TableDefinition<Bytes, Bytes> = TableDefinition::new("accounts");
pub(super) const DIRECTORY: TableDefinition<Bytes, Bytes> = TableDefinition::new("directory");

/// This is the version of the whole layout.
pub(super) const FORMAT: &[u8] = b"2";
pub(super) const FIRST_FORMAT: &[u8] = b"1";
pub(super) const FORMAT_ROW: &[u8] = b"mformat";
pub(super) const EPOCH_ROW: &[u8] = b"mepoch";
/// Only a backup has this row, which says when it was made.
pub(super) const BACKUP_ROW: &[u8] = b"mbackup";
/// This row says since when the file has held traces of something that must be erased.
pub(super) const ERASURE_ROW: &[u8] = b"merasure";

/// The byte after an account's id that says what a row is.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum RowKind {
    Account = b'a',
    PrivateRank = b'b',
    Client = b'c',
    Receipt = b'd',
    Rating = b'e',
    CorrespondenceRating = b'f',
    Game = b'g',
    Earlier = b'h',
    EarlierByName = b'i',
    ResultByWork = b'j',
    Log = b'l',
    Name = b'n',
    Withheld = b'o',
    Public = b'p',
    WorkCopy = b'q',
    Rank = b'r',
    Session = b's',
    EarlierSummary = b't',
    PublishedAt = b'u',
    Publication = b'v',
    Withdrawn = b'w',
    PublishedWork = b'x',
    Play = b'y',
    PlayDigest = b'z',
}

pub(super) fn account_row(account: AccountId, row_kind: RowKind, rest: &[&[u8]]) -> Vec<u8> {
    [&[&account.0[..], &[row_kind as u8]], rest].concat().concat()
}

/// Encodes a record's key for use inside a row's key. Neither a kind nor a name contains a zero byte.
pub(super) fn key_bytes(key: &Key) -> Vec<u8> {
    [key.kind.as_bytes(), &[0], key.name.as_bytes()].concat()
}

/// Returns the first key after all those that start with `prefix`.
pub(super) fn prefix_end(prefix: &[u8]) -> Vec<u8> {
    match prefix.iter().rposition(|&byte| byte != u8::MAX) {
        Some(last) => [&prefix[..last], &[prefix[last] + 1]].concat(),
        // The prefix is all 0xff bytes. In every key it is followed by the byte of a row kind, which is below 0xff.
        None => [prefix, &[u8::MAX]].concat(),
    }
}

/// The tables within one transaction.
pub struct Tables<'a, T> {
    pub(super) accounts: T,
    pub(super) directory: T,
    pub(super) epoch: &'a str,
    /// This number is random, and new each time the file is opened.
    pub(super) run_id: u64,
}

pub type ReadTables<'a> = Tables<'a, ReadOnlyTable<Bytes, Bytes>>;
pub type WriteTables<'a> = Tables<'a, Table<'a, Bytes, Bytes>>;

impl<'a> ReadTables<'a> {
    pub(super) fn open(transaction: &ReadTransaction, epoch: &'a str, run_id: u64) -> Result<Self, StoreError> {
        let table = |name| transaction.open_table(name).map_err(StoreError::of);
        Ok(Self { accounts: table(ACCOUNTS)?, directory: table(DIRECTORY)?, epoch, run_id })
    }
}

impl<T: ReadableTable<Bytes, Bytes>> Tables<'_, T> {
    /// Returns the time of the earliest deletion that the file still holds traces of.
    pub fn erasure_due_since(&self) -> Result<Option<Millis>, StoreError> {
        self.directory.get(ERASURE_ROW)?.map(|since| decode_u64(since.value())).transpose()
    }

    /// Returns the keys that start with a prefix, each without that prefix.
    pub(super) fn keys(&self, prefix: &[u8]) -> Result<Vec<Vec<u8>>, StoreError> {
        self.accounts
            .range(prefix..&prefix_end(prefix)[..])?
            .map(|row| Ok(row?.0.value()[prefix.len()..].to_vec()))
            .collect()
    }

    pub(super) fn get<V: DeserializeOwned>(&self, key: &[u8]) -> Result<Option<V>, StoreError> {
        self.accounts.get(key)?.map(|value| decode(value.value())).transpose()
    }

    /// Returns the rows under a prefix, each with the rest of its key. Use it only for ranges that are known to be
    /// short.
    pub(super) fn list<V: DeserializeOwned>(&self, prefix: &[u8]) -> Result<Vec<(Vec<u8>, V)>, StoreError> {
        let rows = self.accounts.range(prefix..&prefix_end(prefix)[..])?;
        rows.map(|row| {
            let (key, value) = row?;
            Ok((key.value()[prefix.len()..].to_vec(), decode(value.value())?))
        })
        .collect()
    }
}

impl<'a> WriteTables<'a> {
    pub(super) fn open(transaction: &'a WriteTransaction, epoch: &'a str, run_id: u64) -> Result<Self, StoreError> {
        let table = |name| transaction.open_table(name).map_err(StoreError::of);
        Ok(Self { accounts: table(ACCOUNTS)?, directory: table(DIRECTORY)?, epoch, run_id })
    }

    /// Marks the file for a rewrite. Removing a row only frees its page, and leaves its bytes in the file.
    pub(super) fn schedule_erasure(&mut self, now: Millis) -> Result<(), StoreError> {
        if self.erasure_due_since()?.is_none() {
            self.directory.insert(ERASURE_ROW, &now.to_be_bytes()[..])?;
        }
        Ok(())
    }

    pub(super) fn put(&mut self, key: &[u8], value: &impl Serialize) -> Result<(), StoreError> {
        self.accounts.insert(key, tessera_engine::json::to_json(value).as_bytes())?;
        Ok(())
    }

    pub(super) fn remove_all(&mut self, prefix: &[u8]) -> Result<(), StoreError> {
        Ok(self.accounts.retain_in(prefix..&prefix_end(prefix)[..], |_, _| false)?)
    }
}

pub(super) fn decode<V: DeserializeOwned>(bytes: &[u8]) -> Result<V, StoreError> {
    serde_json::from_slice(bytes).map_err(|_| StoreError::damaged("a row"))
}

pub(super) fn decode_u64(bytes: &[u8]) -> Result<u64, StoreError> {
    bytes.try_into().map(u64::from_be_bytes).map_err(|_| StoreError::damaged("a number"))
}
