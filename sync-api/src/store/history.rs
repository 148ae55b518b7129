//! Earlier versions and the trash. A version has three rows: itself and a summary, both at the position of the write
//! that replaced it, and one that leads from its record's name to that position.

use redb::ReadableTable;
use serde::{Deserialize, Serialize};
use tessera_engine::Millis;
use tessera_engine::record::Key;
use tessera_engine::sync::history::{EarlierVersion, HistoryPage, has_expired};

use super::tables::{Bytes, Part, Tables, beyond, decode, key_bytes, number, row};
use super::{AccountId, Reading, StoreError, Writing};

const PAGE_VERSIONS: usize = 30;
/// A page ends with the version that takes it beyond this.
const PAGE_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
pub(super) struct Summary {
    pub key: Key,
    replaced: Millis,
    deleted: bool,
    bytes: u64,
}

fn at(account: AccountId, part: Part, position: u64) -> Vec<u8> {
    row(account, part, &[&position.to_be_bytes()])
}

fn by_name(account: AccountId, key: &Key, position: &[u8]) -> Vec<u8> {
    row(account, Part::EarlierByName, &[&key_bytes(key), &[0], position])
}

impl<T: ReadableTable<Bytes, Bytes>> Tables<'_, T> {
    /// Oldest first.
    pub(super) fn earlier_positions(&self, account: AccountId, key: &Key) -> Result<Vec<u64>, StoreError> {
        self.keys(&by_name(account, key, &[]))?.iter().map(|position| number(position)).collect()
    }

    pub(super) fn oldest_earlier(&self, account: AccountId) -> Result<Option<(u64, Millis)>, StoreError> {
        let prefix = row(account, Part::EarlierSummary, &[]);
        let Some((key, summary)) = self.accounts.range(&prefix[..]..&beyond(&prefix)[..])?.next().transpose()? else {
            return Ok(None);
        };
        Ok(Some((number(&key.value()[prefix.len()..])?, decode::<Summary>(summary.value())?.replaced)))
    }

    fn summary(&self, account: AccountId, position: u64) -> Result<Summary, StoreError> {
        self.get(&at(account, Part::EarlierSummary, position))?.ok_or_else(|| StoreError::damaged("the history"))
    }
}

impl Reading<'_> {
    pub fn accounts_with_expired_history(&self, now: Millis) -> Result<Vec<AccountId>, StoreError> {
        let mut found = Vec::new();
        for id in self.account_ids()? {
            found.extend(self.oldest_earlier(id)?.filter(|&(_, replaced)| has_expired(replaced, now)).map(|_| id));
        }
        Ok(found)
    }

    /// A record's earlier versions from before a position, newest first.
    pub fn history(&self, account: AccountId, key: &Key, before: u64, now: Millis) -> Result<HistoryPage, StoreError> {
        let positions = self.earlier_positions(account, key)?.into_iter().rev().filter(|&position| position < before);
        self.page(account, positions.map(Ok), now, |_, _| Ok(true))
    }

    /// The last version of each record that is deleted now, newest first.
    pub fn trash(&self, account: AccountId, before: u64, now: Millis) -> Result<HistoryPage, StoreError> {
        let (first, end) = (at(account, Part::EarlierSummary, 0), at(account, Part::EarlierSummary, before));
        let positions =
            self.accounts.range(&first[..]..&end[..])?.rev().map(|row| number(&row?.0.value()[first.len() - 8..]));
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
        is_wanted: impl Fn(u64, &Summary) -> Result<bool, StoreError>,
    ) -> Result<HistoryPage, StoreError> {
        let (mut page, mut bytes) = (HistoryPage::default(), 0);
        for position in positions {
            let position = position?;
            let summary = self.summary(account, position)?;
            if has_expired(summary.replaced, now) || !is_wanted(position, &summary)? {
                continue;
            } else if page.versions.len() == PAGE_VERSIONS || bytes > PAGE_BYTES {
                page.cursor = Some((position + 1).to_string());
                break;
            }
            let version =
                self.get(&at(account, Part::Earlier, position))?.ok_or_else(|| StoreError::damaged("the history"))?;
            bytes += summary.bytes;
            page.versions.push(EarlierVersion { name: summary.key.name, ..version });
        }
        Ok(page)
    }
}

impl Writing<'_> {
    pub(super) fn put_earlier(
        &mut self,
        account: AccountId,
        position: u64,
        version: &EarlierVersion,
    ) -> Result<(), StoreError> {
        self.put(&at(account, Part::Earlier, position), version)?;
        let summary = Summary {
            key: version.key(),
            replaced: version.replaced,
            deleted: version.deleted,
            bytes: version.bytes(),
        };
        self.put_summary(account, position, &summary)
    }

    fn put_summary(&mut self, account: AccountId, position: u64, summary: &Summary) -> Result<(), StoreError> {
        self.accounts.insert(&by_name(account, &summary.key, &position.to_be_bytes())[..], &[][..])?;
        self.put(&at(account, Part::EarlierSummary, position), summary)
    }

    fn take_summary(&mut self, account: AccountId, position: u64) -> Result<Summary, StoreError> {
        let summary = self.summary(account, position)?;
        self.accounts.remove(&by_name(account, &summary.key, &position.to_be_bytes())[..])?;
        self.accounts.remove(&at(account, Part::EarlierSummary, position)[..])?;
        Ok(summary)
    }

    pub(super) fn rename_earlier(&mut self, account: AccountId, position: u64, name: &str) -> Result<(), StoreError> {
        let summary = self.take_summary(account, position)?;
        self.put_summary(account, position, &Summary { key: summary.key.sibling(name), ..summary })
    }

    /// Returns the bytes that the version counted for.
    pub(super) fn remove_earlier(&mut self, account: AccountId, position: u64) -> Result<u64, StoreError> {
        self.accounts.remove(&at(account, Part::Earlier, position)[..])?;
        Ok(self.take_summary(account, position)?.bytes)
    }

    pub fn expire_history(&mut self, account: AccountId) -> Result<(), StoreError> {
        self.write_as_server(account, |writer| writer.trim_history()).map(drop)
    }
}
