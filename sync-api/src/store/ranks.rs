//! Leaderboards. An account has a row for each of its ranked results, in order, and the directory has the first of
//! each board if the account has opted in. So reading a board is one short scan.

use redb::ReadableTable;
use tessera_engine::KINDS;
use tessera_engine::json::to_json;
use tessera_engine::record::rank::{self, Entry, Leaderboard};
use tessera_engine::record::{Content, Key};

use super::tables::{Bytes, Part, Tables, beyond, decode, row};
use super::{AccountId, Reading, StoreError, Writing};

/// After a row's board: the order, the time of creation and the position at which the record was born.
const PLACE_BYTES: usize = 24;

fn board_key(kind: &str, board: &str) -> Vec<u8> {
    [kind.as_bytes(), &[0], board.as_bytes(), &[0]].concat()
}

fn everyones(ranked: &[u8], account: AccountId) -> Vec<u8> {
    [b"r", ranked, &account.0].concat()
}

/// A row's key after the account's own prefix, and its value.
type Ranked = (Vec<u8>, Vec<u8>);

impl<T: ReadableTable<Bytes, Bytes>> Tables<'_, T> {
    pub(super) fn has_opted_in(&self, account: AccountId) -> Result<bool, StoreError> {
        let setting = self.entry(account, &rank::opt_in_key())?;
        Ok(rank::has_opted_in(setting.as_ref().and_then(|(_, entry)| entry.version.content.as_ref())))
    }
}

impl Writing<'_> {
    /// The account's first row from `start` on that begins with `prefix`.
    fn first_ranked(&self, account: AccountId, start: &[u8], prefix: &[u8]) -> Result<Option<Ranked>, StoreError> {
        let (first, end) = (row(account, Part::Rank, &[start]), beyond(&row(account, Part::Rank, &[prefix])));
        let found = self.accounts.range(&first[..]..&end[..])?.next().transpose()?;
        Ok(found.map(|(key, value)| (key.value()[first.len() - start.len()..].to_vec(), value.value().to_vec())))
    }

    /// Follows a record from one version to the next.
    pub(super) fn rerank(
        &mut self,
        account: AccountId,
        key: &Key,
        born: u64,
        [old, new]: [Option<&Content>; 2],
    ) -> Result<(), StoreError> {
        for (content, is_new) in [(old, false), (new, true)] {
            let Some((content, standing)) = content.and_then(|it| Some((it, KINDS.board_position(&key.kind, it)?)))
            else {
                continue;
            };
            let board = board_key(&key.kind, &standing.board);
            if let Some((best, _)) = self.first_ranked(account, &board, &board)? {
                self.directory.remove(&everyones(&best, account)[..])?;
            }
            let place = [standing.order, content.created, born].map(u64::to_be_bytes);
            let own = row(account, Part::Rank, &[&board, place.as_flattened()]);
            if is_new {
                let entry = Entry {
                    owner: String::new(),
                    name: key.name.clone(),
                    figure: standing.figure,
                    created: content.created,
                };
                self.accounts.insert(&own[..], to_json(&entry).as_bytes())?;
            } else {
                self.accounts.remove(&own[..])?;
            }
            if let Some((best, entry)) = self.first_ranked(account, &board, &board)?
                && self.has_opted_in(account)?
            {
                self.directory.insert(&everyones(&best, account)[..], &entry[..])?;
            }
        }
        Ok(())
    }

    /// Puts an account's best results on all their boards, or takes them off.
    pub(super) fn show_ranks(&mut self, account: AccountId, is_shown: bool) -> Result<(), StoreError> {
        let mut start = Vec::new();
        while let Some((best, entry)) = self.first_ranked(account, &start, &[])? {
            if is_shown {
                self.directory.insert(&everyones(&best, account)[..], &entry[..])?;
            } else {
                self.directory.remove(&everyones(&best, account)[..])?;
            }
            start = beyond(&best[..best.len() - PLACE_BYTES]);
        }
        Ok(())
    }
}

impl Reading<'_> {
    pub fn leaderboard(&self, kind: &str, board: String, limit: usize) -> Result<Leaderboard, StoreError> {
        let (prefix, mut entries) = ([b"r", &board_key(kind, &board)[..]].concat(), Vec::new());
        for ranked in self.directory.range(&prefix[..]..&beyond(&prefix)[..])? {
            let ((key, entry), damaged) = (ranked?, || StoreError::damaged("a leaderboard"));
            let id = AccountId::from_bytes(key.value().get(prefix.len() + PLACE_BYTES..).ok_or_else(damaged)?)?;
            if let Some(account) = self.shown_account(id)? {
                entries.push(Entry { owner: account.username, ..decode(entry.value())? });
            }
            if entries.len() == limit {
                break;
            }
        }
        Ok(Leaderboard { board, entries })
    }
}
