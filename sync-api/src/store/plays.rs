//! Remembers which account first published the play in a result, so that nobody else can pass it off as their own.

use redb::ReadableTable;
use tessera_engine::KINDS;
use tessera_engine::record::{Content, Key};
use tessera_engine::sync::wire::{Problem, code};

use super::tables::{Bytes, RowKind, Tables, account_row};
use super::{AccountId, StoreError, WriteTables};

/// Returns the kind and the digest of a result's play, as the end of a row's key.
fn play_key(key: &Key, content: &Content) -> Option<Vec<u8>> {
    let digest = (KINDS.get(&key.kind)?.play_digest)(&content.body)?;
    Some([key.kind.as_bytes(), &[0], &digest.to_be_bytes()].concat())
}

fn directory_key(play: &[u8]) -> Vec<u8> {
    [b"y", play].concat()
}

impl<T: ReadableTable<Bytes, Bytes>> Tables<'_, T> {
    pub(super) fn is_copied_play(&self, account: AccountId, key: &Key, content: &Content) -> Result<bool, StoreError> {
        let Some(play) = play_key(key, content) else { return Ok(false) };
        Ok(self.directory.get(&directory_key(&play)[..])?.is_some_and(|player| player.value() != account.0))
    }

    /// Returns the reason why the account may not publish this result, if there is one.
    pub(super) fn refusal_of_copied_play(
        &self,
        account: AccountId,
        key: &Key,
        content: &Content,
    ) -> Result<Option<Problem>, StoreError> {
        Ok(self.is_copied_play(account, key, content)?.then(|| Problem {
            code: code::COPIED_REPLAY.into(),
            message: "this is a copy of a replay that another player has published, so it can only be private".into(),
        }))
    }
}

impl WriteTables<'_> {
    /// Notes that the play in a public result is this account's, and returns false if it is another's. The note
    /// outlasts the result, since others may have fetched it.
    pub(super) fn claim_play(&mut self, account: AccountId, key: &Key, content: &Content) -> Result<bool, StoreError> {
        let Some(play) = play_key(key, content) else { return Ok(true) };
        if let Some(player) = self.directory.get(&directory_key(&play)[..])? {
            return Ok(player.value() == account.0);
        }
        self.directory.insert(&directory_key(&play)[..], &account.0[..])?;
        self.accounts.insert(&account_row(account, RowKind::Play, &[&play])[..], &[][..])?;
        Ok(true)
    }

    pub(super) fn forget_plays(&mut self, account: AccountId) -> Result<(), StoreError> {
        for play in self.keys(&account_row(account, RowKind::Play, &[]))? {
            self.directory.remove(&directory_key(&play)[..])?;
        }
        Ok(())
    }
}
