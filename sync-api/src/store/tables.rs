//! The layout of the file: two tables from bytes to bytes. `docs/contributors/formats.md` lists the rows.
//!
//! All of one account lies together under its id, so that a push touches few pages and deleting
//! the account is one range. What is looked up across accounts is in the directory.

use redb::{ReadOnlyTable, ReadTransaction, ReadableTable, Table, TableDefinition, WriteTransaction};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tessera_engine::Millis;
use tessera_engine::record::Key;

use super::{AccountId, StoreError};

pub(super) type Bytes = &'static [u8];
pub(super) const ACCOUNTS: TableDefinition<Bytes, Bytes> = TableDefinition::new("accounts");
pub(super) const DIRECTORY: TableDefinition<Bytes, Bytes> = TableDefinition::new("directory");

/// The version of this whole layout.
pub(super) const FORMAT: &[u8] = b"2";
pub(super) const FIRST_FORMAT: &[u8] = b"1";
pub(super) const FORMAT_ROW: &[u8] = b"mformat";
pub(super) const EPOCH_ROW: &[u8] = b"mepoch";
/// Only a backup has this row, which says when it was made.
pub(super) const BACKUP_ROW: &[u8] = b"mbackup";
/// Since when the file has held traces of something that must be erased.
pub(super) const ERASURE_ROW: &[u8] = b"merasure";

/// The byte after an account's id that says what a row is.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Part {
    Account = b'a',
    Client = b'c',
    Receipt = b'd',
    Skill = b'e',
    Game = b'g',
    Earlier = b'h',
    EarlierByName = b'i',
    Log = b'l',
    Name = b'n',
    Public = b'p',
    Rank = b'r',
    Session = b's',
    EarlierSummary = b't',
    Publication = b'v',
    Withdrawn = b'w',
}

pub(super) fn row(account: AccountId, part: Part, rest: &[&[u8]]) -> Vec<u8> {
    [&[&account.0[..], &[part as u8]], rest].concat().concat()
}

/// A record's key as part of a row's. Neither a kind nor a name has a zero byte.
pub(super) fn key_bytes(key: &Key) -> Vec<u8> {
    [key.kind.as_bytes(), &[0], key.name.as_bytes()].concat()
}

/// The first key beyond all that start with `prefix`.
pub(super) fn beyond(prefix: &[u8]) -> Vec<u8> {
    match prefix.iter().rposition(|&byte| byte != u8::MAX) {
        Some(last) => [&prefix[..last], &[prefix[last] + 1]].concat(),
        // Every row that starts so goes on with a part, which is below this.
        None => [prefix, &[u8::MAX]].concat(),
    }
}

/// The tables within one transaction.
pub struct Tables<'a, T> {
    pub(super) accounts: T,
    pub(super) directory: T,
    pub(super) epoch: &'a str,
    /// Random, and new each time the file is opened.
    pub(super) run: u64,
}

pub type Reading<'a> = Tables<'a, ReadOnlyTable<Bytes, Bytes>>;
pub type Writing<'a> = Tables<'a, Table<'a, Bytes, Bytes>>;

impl<'a> Reading<'a> {
    pub(super) fn open(transaction: &ReadTransaction, epoch: &'a str, run: u64) -> Result<Self, StoreError> {
        let table = |name| transaction.open_table(name).map_err(StoreError::of);
        Ok(Self { accounts: table(ACCOUNTS)?, directory: table(DIRECTORY)?, epoch, run })
    }
}

impl<T: ReadableTable<Bytes, Bytes>> Tables<'_, T> {
    /// When something was first deleted that the file still holds traces of.
    pub fn erasure_due_since(&self) -> Result<Option<Millis>, StoreError> {
        self.directory.get(ERASURE_ROW)?.map(|since| number(since.value())).transpose()
    }

    /// The rest of the key of each row under a prefix.
    pub(super) fn keys(&self, prefix: &[u8]) -> Result<Vec<Vec<u8>>, StoreError> {
        self.accounts
            .range(prefix..&beyond(prefix)[..])?
            .map(|row| Ok(row?.0.value()[prefix.len()..].to_vec()))
            .collect()
    }

    pub(super) fn get<V: DeserializeOwned>(&self, key: &[u8]) -> Result<Option<V>, StoreError> {
        self.accounts.get(key)?.map(|value| decode(value.value())).transpose()
    }

    /// The rows under a prefix, each with the rest of its key. For ranges that are known to be short.
    pub(super) fn list<V: DeserializeOwned>(&self, prefix: &[u8]) -> Result<Vec<(Vec<u8>, V)>, StoreError> {
        let rows = self.accounts.range(prefix..&beyond(prefix)[..])?;
        rows.map(|row| {
            let (key, value) = row?;
            Ok((key.value()[prefix.len()..].to_vec(), decode(value.value())?))
        })
        .collect()
    }
}

impl<'a> Writing<'a> {
    pub(super) fn open(transaction: &'a WriteTransaction, epoch: &'a str, run: u64) -> Result<Self, StoreError> {
        let table = |name| transaction.open_table(name).map_err(StoreError::of);
        Ok(Self { accounts: table(ACCOUNTS)?, directory: table(DIRECTORY)?, epoch, run })
    }

    /// Removing a row only frees its page, so this asks for the file to be written anew.
    pub(super) fn ask_for_erasure(&mut self, now: Millis) -> Result<(), StoreError> {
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
        Ok(self.accounts.retain_in(prefix..&beyond(prefix)[..], |_, _| false)?)
    }
}

pub(super) fn decode<V: DeserializeOwned>(bytes: &[u8]) -> Result<V, StoreError> {
    serde_json::from_slice(bytes).map_err(|_| StoreError::damaged("a row"))
}

pub(super) fn number(bytes: &[u8]) -> Result<u64, StoreError> {
    bytes.try_into().map(u64::from_be_bytes).map_err(|_| StoreError::damaged("a number"))
}
