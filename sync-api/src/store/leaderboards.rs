//! Keeps the leaderboards. An account has a row for each of its ranked results, best first, with the public ones apart
//! from the private ones. If the account has opted in, the directory has a copy of its best public row on each board,
//! so reading a board is one short scan.

use redb::ReadableTable;
use tessera_engine::KINDS;
use tessera_engine::json::to_json;
use tessera_engine::record::Key;
use tessera_engine::record::rank::{self, Entry, Leaderboard};

use super::record_change::{FollowUp, RecordChange};

use super::tables::{Bytes, RowKind, Tables, account_row, decode, prefix_end};
use super::{AccountId, PlayDigests, ReadTables, StoreError, WriteTables};

/// In a key, the board is followed by three numbers: the result's order, its creation time, and the log position at
/// which its record was created.
pub(super) const PLACE_BYTES: usize = 24;

pub(super) fn board_key(kind: &str, board: &str) -> Vec<u8> {
    [kind.as_bytes(), &[0], board.as_bytes(), &[0]].concat()
}

fn directory_key(ranked: &[u8], account: AccountId) -> Vec<u8> {
    [b"r", ranked, &account.0].concat()
}

/// This holds a row's key without the account's prefix, and the row's value.
type RankedRow = (Vec<u8>, Vec<u8>);

impl<T: ReadableTable<Bytes, Bytes>> Tables<'_, T> {
    /// Returns the account's first ranked row that is at or after `start` and begins with `prefix`.
    fn first_ranked(&self, account: AccountId, start: &[u8], prefix: &[u8]) -> Result<Option<RankedRow>, StoreError> {
        let (first, end) = (
            account_row(account, RowKind::Rank, &[start]),
            prefix_end(&account_row(account, RowKind::Rank, &[prefix])),
        );
        let found = self.accounts.range(&first[..]..&end[..])?.next().transpose()?;
        Ok(found.map(|(key, value)| (key.value()[first.len() - start.len()..].to_vec(), value.value().to_vec())))
    }

    pub(super) fn has_opted_in(&self, account: AccountId) -> Result<bool, StoreError> {
        let setting = self.entry(account, &rank::opt_in_key())?;
        Ok(rank::has_opted_in(setting.as_ref().and_then(|(_, entry)| entry.version.content.as_ref())))
    }
}

impl WriteTables<'_> {
    /// Returns the place of the account's best public result on a board, if others can see that result.
    pub(super) fn best_shown_place(
        &self,
        account: AccountId,
        kind: &str,
        board: &[u8],
    ) -> Result<Option<Vec<u8>>, StoreError> {
        let Some((best, entry)) = self.first_ranked(account, board, board)? else { return Ok(None) };
        let key = Key { kind: kind.into(), name: decode::<Entry>(&entry)?.name };
        Ok((!self.reveals_withdrawn_work(account, &key)?).then(|| best[board.len()..].to_vec()))
    }

    /// Updates the leaderboards when a record changes from one version to the next.
    pub(super) fn update_leaderboards(
        &mut self,
        change: &RecordChange,
        plays: &PlayDigests,
        follow_up: &mut FollowUp,
    ) -> Result<(), StoreError> {
        self.store_play_digest(change, plays)?;
        let &RecordChange { account, key, born, .. } = change;
        let (old, new) = (change.old_content(), change.new.content.as_ref());
        for (content, is_new) in [(old, false), (new, true)] {
            let Some(content) = content else { continue };
            let Some(position) = KINDS.board_position(&key.kind, content) else { continue };
            let board = board_key(&key.kind, &position.board);
            let place = [position.order, content.created, born].map(u64::to_be_bytes);
            follow_up.boards.insert((key.kind.clone(), position.board));
            if !content.is_public() {
                let row = account_row(account, RowKind::PrivateRank, &[&board, place.as_flattened()]);
                if is_new {
                    self.put(&row, &key.name)?;
                } else {
                    self.accounts.remove(&row[..])?;
                }
                if is_new && change.old_publication().is_some() {
                    self.withhold(account, key, change.position)?;
                }
                continue;
            }
            if let Some((best, _)) = self.first_ranked(account, &board, &board)? {
                self.directory.remove(&directory_key(&best, account)[..])?;
            }
            let own = account_row(account, RowKind::Rank, &[&board, place.as_flattened()]);
            if is_new && self.claim_play(account, key)? {
                self.stop_withholding(account, key)?;
                let entry = Entry {
                    owner: String::new(),
                    name: key.name.clone(),
                    figure: position.figure,
                    created: content.created,
                };
                self.accounts.insert(&own[..], to_json(&entry).as_bytes())?;
            } else {
                self.accounts.remove(&own[..])?;
            }
            if let Some((best, entry)) = self.first_ranked(account, &board, &board)?
                && self.has_opted_in(account)?
            {
                self.directory.insert(&directory_key(&best, account)[..], &entry[..])?;
            }
        }
        Ok(())
    }

    /// Puts an account's best results on all their boards, or takes them off.
    pub(super) fn set_ranks_shown(&mut self, account: AccountId, is_shown: bool) -> Result<(), StoreError> {
        let mut start = Vec::new();
        while let Some((best, entry)) = self.first_ranked(account, &start, &[])? {
            if is_shown {
                self.directory.insert(&directory_key(&best, account)[..], &entry[..])?;
            } else {
                self.directory.remove(&directory_key(&best, account)[..])?;
            }
            start = prefix_end(&best[..best.len() - PLACE_BYTES]);
        }
        Ok(())
    }
}

impl ReadTables<'_> {
    /// Returns the part of a leaderboard that some accounts have, however far down they are.
    pub fn leaderboard_of(&self, accounts: &[AccountId], kind: &str, board: String) -> Result<Leaderboard, StoreError> {
        let prefix = board_key(kind, &board);
        let mut ranked = Vec::new();
        for &id in accounts {
            if let Some((place, entry)) = self.first_ranked(id, &prefix, &prefix)?
                && self.has_opted_in(id)?
            {
                ranked.extend(self.shown_entry(id, kind, &entry)?.map(|entry| (place, entry)));
            }
        }
        ranked.sort_by(|one, other| one.0.cmp(&other.0));
        Ok(Leaderboard { board, entries: ranked.into_iter().map(|(_, entry)| entry).collect() })
    }

    fn shown_entry(&self, id: AccountId, kind: &str, row: &[u8]) -> Result<Option<Entry>, StoreError> {
        let entry: Entry = decode(row)?;
        let Some(account) = self.shown_account(id)? else { return Ok(None) };
        let is_shown = !self.reveals_withdrawn_work(id, &Key { kind: kind.into(), name: entry.name.clone() })?;
        Ok(is_shown.then_some(Entry { owner: account.username, ..entry }))
    }

    pub fn leaderboard(&self, kind: &str, board: String, limit: usize) -> Result<Leaderboard, StoreError> {
        let prefix = [b"r", &board_key(kind, &board)[..]].concat();
        let damaged = || StoreError::damaged("a leaderboard");
        let mut entries = Vec::new();
        for ranked in self.directory.range(&prefix[..]..&prefix_end(&prefix)[..])? {
            let (key, entry) = ranked?;
            let id = AccountId::from_bytes(key.value().get(prefix.len() + PLACE_BYTES..).ok_or_else(damaged)?)?;
            entries.extend(self.shown_entry(id, kind, entry.value())?);
            if entries.len() == limit {
                break;
            }
        }
        Ok(Leaderboard { board, entries })
    }
}
