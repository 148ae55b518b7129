//! Keeps an account's earlier versions within their bounds. They never count against a live record.

use super::writer::WriteResult;
use super::{AccountWriter, Ledger};
use crate::record::{Key, Policy};
use crate::sync::Version;
use crate::sync::history::{EarlierVersion, MAX_VERSIONS_OF_ONE_RECORD, has_expired, is_worth_keeping};

impl<L: Ledger> AccountWriter<'_, L> {
    /// Puts `old` into the history if it is worth keeping. The account must just have counted `new` in its place.
    pub(super) fn keep_in_history(
        &mut self,
        key: &Key,
        old: &Version,
        new: &Version,
        moved_to: Option<&str>,
    ) -> WriteResult<(), L> {
        let Some(content) = &old.content else { return Ok(()) };
        let policy = self.server.kinds.policy(&key.kind);
        let mut owner = key.clone();
        let mut successor = new.content.clone();
        if !is_worth_keeping(policy, content, successor.as_ref()) {
            return Ok(());
        }
        if let Some(name) = moved_to {
            if policy != Policy::Document {
                return Ok(());
            }
            owner = key.sibling(name);
            successor = self.read(&owner)?.and_then(|version| version.content);
            for position in self.ledger.earlier_positions(key)? {
                self.ledger.rename_earlier(position, name)?;
            }
        }
        if is_worth_keeping(policy, content, successor.as_ref()) {
            let earlier =
                EarlierVersion::new(&owner, content.clone(), Some(old.rev), self.server.now, successor.is_none());
            self.ledger.put_earlier(self.account.head().count, &earlier)?;
            self.account.history_bytes += earlier.bytes();
        }
        for position in self.ledger.earlier_positions(&owner)?.into_iter().rev().skip(MAX_VERSIONS_OF_ONE_RECORD) {
            self.remove_earlier(position, false)?;
        }
        Ok(())
    }

    pub fn erase_history(&mut self, key: &Key) -> WriteResult<(), L> {
        for position in self.ledger.earlier_positions(key)? {
            self.remove_earlier(position, true)?;
        }
        Ok(())
    }

    /// Drops the versions that are too old, and then the oldest for as long as the account is over its limit.
    pub fn trim_history(&mut self) -> WriteResult<(), L> {
        while self.account.history_bytes > 0
            && let Some((position, replaced)) = self.ledger.oldest_earlier()?
            && (has_expired(replaced, self.server.now)
                || self.account.bytes + self.account.history_bytes > self.server.limits.account_bytes)
        {
            self.remove_earlier(position, false)?;
        }
        Ok(())
    }

    fn remove_earlier(&mut self, position: u64, is_erasure: bool) -> WriteResult<(), L> {
        let bytes = self.ledger.remove_earlier(position, is_erasure)?;
        self.account.history_bytes = self.account.history_bytes.saturating_sub(bytes);
        Ok(())
    }
}
