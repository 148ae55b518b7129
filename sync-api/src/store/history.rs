//! Stores earlier versions and the trash. A version has three rows. The version itself and its summary are both keyed
//! by the position of the write that replaced it, and a third row leads from the record's name to that position.

use redb::ReadableTable;
use serde::{Deserialize, Serialize};
use tessera_engine::Millis;
use tessera_engine::record::Key;
use tessera_engine::sync::history::{EarlierVersion, HistoryPage, has_expired};

use super::tables::{Bytes, RowKind, Tables, account_row, decode, decode_u64, key_bytes, prefix_end};
use super::{AccountId, ReadTables, StoreError, WriteTables};

const PAGE_VERSIONS: usize = 30;
/// A page ends with the version that takes it beyond this size.
const PAGE_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
pub(super) struct VersionSummary {
    pub key: Key,
    replaced: Millis,
    deleted: bool,
    bytes: u64,
}

fn row_at(account: AccountId, row_kind: RowKind, position: u64) -> Vec<u8> {
    account_row(account, row_kind, &[&position.to_be_bytes()])
}

fn by_name_row(account: AccountId, key: &Key, position: &[u8]) -> Vec<u8> {
    account_row(account, RowKind::EarlierByName, &[&key_bytes(key), &[0], position])
}

impl<T: ReadableTable<Bytes, Bytes>> Tables<'_, T> {
    /// Returns the positions of a record's earlier versions, oldest first.
    pub(super) fn earlier_positions(&self, account: AccountId, key: &Key) -> Result<Vec<u64>, StoreError> {
        self.keys(&by_name_row(account, key, &[]))?.iter().map(|position| decode_u64(position)).collect()
    }

    pub(super) fn oldest_earlier(&self, account: AccountId) -> Result<Option<(u64, Millis)>, StoreError> {
        let prefix = account_row(account, RowKind::EarlierSummary, &[]);
        let Some((key, summary)) = self.accounts.range(&prefix[..]..&prefix_end(&prefix)[..])?.next().transpose()?
        else {
            return Ok(None);
        };
        Ok(Some((decode_u64(&key.value()[prefix.len()..])?, decode::<VersionSummary>(summary.value())?.replaced)))
    }

    fn summary(&self, account: AccountId, position: u64) -> Result<VersionSummary, StoreError> {
        self.get(&row_at(account, RowKind::EarlierSummary, position))?.ok_or_else(|| StoreError::damaged("the history"))
    }
}

impl ReadTables<'_> {
    pub fn accounts_with_expired_history(&self, now: Millis) -> Result<Vec<AccountId>, StoreError> {
        let mut found = Vec::new();
        for id in self.account_ids()? {
            if self.oldest_earlier(id)?.is_some_and(|(_, replaced)| has_expired(replaced, now)) {
                found.push(id);
            }
        }
        Ok(found)
    }

    /// Returns a page of a record's earlier versions from before a position, newest first.
    pub fn history(&self, account: AccountId, key: &Key, before: u64, now: Millis) -> Result<HistoryPage, StoreError> {
        let positions = self.earlier_positions(account, key)?.into_iter().rev().filter(|&position| position < before);
        self.page(account, positions.map(Ok), now, |_, _| Ok(true))
    }

    /// Returns a page with the last version of each record that is now deleted, newest first.
    pub fn trash(&self, account: AccountId, before: u64, now: Millis) -> Result<HistoryPage, StoreError> {
        let (first, end) =
            (row_at(account, RowKind::EarlierSummary, 0), row_at(account, RowKind::EarlierSummary, before));
        let positions =
            self.accounts.range(&first[..]..&end[..])?.rev().map(|row| decode_u64(&row?.0.value()[first.len() - 8..]));
        self.page(account, positions, now, |position, summary| {
            Ok(summary.deleted
                && self.earlier_positions(account, &summary.key)?.last() == Some(&position)
                && self.entry(account, &summary.key)?.is_none_or(|(_, entry)| entry.version.content.is_none()))
        })
    }

    fn page(
        &self,
        account: AccountId,
        positions: impl Iterator<Item = Result<u64, StoreError>>,
        now: Millis,
        is_wanted: impl Fn(u64, &VersionSummary) -> Result<bool, StoreError>,
    ) -> Result<HistoryPage, StoreError> {
        let (mut page, mut bytes) = (HistoryPage::default(), 0);
        for position in positions {
            let position = position?;
            let summary = self.summary(account, position)?;
            if has_expired(summary.replaced, now) || !is_wanted(position, &summary)? {
                continue;
            }
            if page.versions.len() == PAGE_VERSIONS || bytes > PAGE_BYTES {
                page.cursor = Some((position + 1).to_string());
                break;
            }
            let version = self
                .get(&row_at(account, RowKind::Earlier, position))?
                .ok_or_else(|| StoreError::damaged("the history"))?;
            bytes += summary.bytes;
            page.versions.push(EarlierVersion { name: summary.key.name, ..version });
        }
        Ok(page)
    }
}

impl WriteTables<'_> {
    pub(super) fn put_earlier(
        &mut self,
        account: AccountId,
        position: u64,
        version: &EarlierVersion,
    ) -> Result<(), StoreError> {
        self.put(&row_at(account, RowKind::Earlier, position), version)?;
        let summary = VersionSummary {
            key: version.key(),
            replaced: version.replaced,
            deleted: version.deleted,
            bytes: version.bytes(),
        };
        self.put_summary(account, position, &summary)
    }

    fn put_summary(&mut self, account: AccountId, position: u64, summary: &VersionSummary) -> Result<(), StoreError> {
        self.accounts.insert(&by_name_row(account, &summary.key, &position.to_be_bytes())[..], &[][..])?;
        self.put(&row_at(account, RowKind::EarlierSummary, position), summary)
    }

    fn take_summary(&mut self, account: AccountId, position: u64) -> Result<VersionSummary, StoreError> {
        let summary = self.summary(account, position)?;
        self.accounts.remove(&by_name_row(account, &summary.key, &position.to_be_bytes())[..])?;
        self.accounts.remove(&row_at(account, RowKind::EarlierSummary, position)[..])?;
        Ok(summary)
    }

    pub(super) fn rename_earlier(&mut self, account: AccountId, position: u64, name: &str) -> Result<(), StoreError> {
        let summary = self.take_summary(account, position)?;
        self.put_summary(account, position, &VersionSummary { key: summary.key.sibling(name), ..summary })
    }

    /// Returns how many bytes of the account's quota this frees.
    pub(super) fn remove_earlier(&mut self, account: AccountId, position: u64) -> Result<u64, StoreError> {
        self.accounts.remove(&row_at(account, RowKind::Earlier, position)[..])?;
        Ok(self.take_summary(account, position)?.bytes)
    }

    pub fn expire_history(&mut self, account: AccountId) -> Result<(), StoreError> {
        self.write_as_server(account, |writer| writer.trim_history()).map(drop)
    }
}
