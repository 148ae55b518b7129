//! Keeps a work, such as a song, from being read in results after its author has withdrawn it.
//!
//! The directory lists each text that a standing publication has had. When the publication ends, its author's own
//! results with those texts become private. Other players' results stay as they are, and are only left out of public
//! view, so they come back if the work is published again.

use redb::ReadableTable;
use serde::{Deserialize, Serialize};
use tessera_engine::KINDS;
use tessera_engine::record::work::{WorkCopy, WorkId, WorkSource};
use tessera_engine::record::{Content, Key, Publication};

use super::record_change::{FollowUp, RecordChange};
use super::tables::{Bytes, RowKind, Tables, account_row, decode_u64, key_bytes, prefix_end};
use super::{AccountId, StoreError, WriteTables};

/// Results are shown for this many of the latest texts of one publication.
const MAX_TEXTS: usize = 256;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredCopy {
    pub work: WorkId,
    /// Whether the result may be shown only while the work is public.
    needs_public_work: bool,
}

#[derive(Serialize, Deserialize)]
struct ResultWithWork {
    key: Key,
    board: Option<String>,
}

fn publishers_prefix(work: WorkId) -> Vec<u8> {
    [&b"x"[..], &work.0.to_be_bytes()].concat()
}

fn publisher_row(work: WorkId, account: AccountId, publication: Publication) -> Vec<u8> {
    [&publishers_prefix(work)[..], &account.0, &publication.0.to_be_bytes()].concat()
}

fn texts_prefix(account: AccountId, publication: Publication) -> Vec<u8> {
    account_row(account, RowKind::PublishedWork, &[&publication.0.to_be_bytes()])
}

fn text_row(account: AccountId, publication: Publication, work: WorkId) -> Vec<u8> {
    [&texts_prefix(account, publication)[..], &work.0.to_be_bytes()].concat()
}

fn copy_row(account: AccountId, key: &Key) -> Vec<u8> {
    account_row(account, RowKind::WorkCopy, &[&key_bytes(key)])
}

fn result_row(account: AccountId, work: WorkId, key: &[u8]) -> Vec<u8> {
    account_row(account, RowKind::ResultByWork, &[&work.0.to_be_bytes(), key])
}

pub(super) fn work_copy(key: &Key, content: &Content) -> Option<WorkCopy> {
    (KINDS.get(&key.kind)?.work_copy)(&content.body)
}

impl<T: ReadableTable<Bytes, Bytes>> Tables<'_, T> {
    /// Returns a publication through which anyone can read the work, if there is one.
    pub(super) fn publication_of_work(&self, work: WorkId) -> Result<Option<Publication>, StoreError> {
        let prefix = publishers_prefix(work);
        for row in self.directory.range(&prefix[..]..&prefix_end(&prefix)[..])? {
            let key = row?.0;
            let parts = key.value()[prefix.len()..].split_at_checked(16);
            let (account, publication) = parts.ok_or_else(|| StoreError::damaged("a published work"))?;
            if self.shown_account(AccountId::from_bytes(account)?)?.is_some() {
                return Ok(Some(Publication(decode_u64(publication)?)));
            }
        }
        Ok(None)
    }

    pub(super) fn stored_copy(&self, account: AccountId, key: &Key) -> Result<Option<StoredCopy>, StoreError> {
        self.get(&copy_row(account, key))
    }

    /// Whether showing a public record would show a work that is no longer public.
    pub(super) fn reveals_withdrawn_work(&self, account: AccountId, key: &Key) -> Result<bool, StoreError> {
        match self.stored_copy(account, key)? {
            Some(StoredCopy { work, needs_public_work: true }) => Ok(self.publication_of_work(work)?.is_none()),
            _ => Ok(false),
        }
    }

    /// Returns the kind and the name of each board on which the account has a result that contains the work.
    pub(super) fn boards_of_results_with(
        &self,
        account: AccountId,
        work: WorkId,
    ) -> Result<Vec<(String, String)>, StoreError> {
        let results = self.list::<ResultWithWork>(&result_row(account, work, &[]))?;
        Ok(results.into_iter().filter_map(|(_, result)| Some((result.key.kind, result.board?))).collect())
    }
}

impl WriteTables<'_> {
    /// Notes which work a record has made public, or which work a result contains.
    pub(super) fn update_works(&mut self, change: &RecordChange, follow_up: &mut FollowUp) -> Result<(), StoreError> {
        let &RecordChange { account, key, new, .. } = change;
        let Some(kind) = KINDS.get(&key.kind) else { return Ok(()) };
        if let Some((publication, content)) = change.new_publication().zip(new.content.as_ref())
            && let Some(work) = (kind.work)(&content.body)
        {
            self.note_published_work(account, publication, work, change.position)?;
            follow_up.published_works.insert(work);
        }
        if kind.rank.is_some() {
            self.update_copy(change)?;
        }
        Ok(())
    }

    fn update_copy(&mut self, change: &RecordChange) -> Result<(), StoreError> {
        let &RecordChange { account, key, new, .. } = change;
        let old = self.stored_copy(account, key)?;
        if let Some(old) = &old {
            self.accounts.remove(&copy_row(account, key)[..])?;
            self.accounts.remove(&result_row(account, old.work, &key_bytes(key))[..])?;
        }
        let Some(content) = &new.content else { return Ok(()) };
        let Some(WorkCopy { work, source, .. }) = work_copy(key, content) else { return Ok(()) };
        let needs_public_work = match (change.new_publication(), old) {
            (None, _) => false,
            (same, Some(old)) if same == change.old_publication() && old.work == work => old.needs_public_work,
            (Some(publication), _) => {
                publication.is_for_leaderboard()
                    || matches!(source, WorkSource::Other(_))
                    || self.publication_of_work(work)?.is_some()
            }
        };
        let board = KINDS.board_position(&key.kind, content).map(|position| position.board);
        self.put(&copy_row(account, key), &StoredCopy { work, needs_public_work })?;
        self.put(&result_row(account, work, &key_bytes(key)), &ResultWithWork { key: key.clone(), board })
    }

    pub(super) fn note_published_work(
        &mut self,
        account: AccountId,
        publication: Publication,
        work: WorkId,
        position: u64,
    ) -> Result<(), StoreError> {
        self.directory.insert(&publisher_row(work, account, publication)[..], &[][..])?;
        self.put(&text_row(account, publication, work), &position)?;
        let texts = self.list::<u64>(&texts_prefix(account, publication))?;
        if texts.len() > MAX_TEXTS
            && let Some((oldest, _)) = texts.iter().min_by_key(|&&(_, position)| position)
        {
            self.forget_text(account, publication, WorkId(decode_u64(oldest)?))?;
        }
        Ok(())
    }

    fn forget_text(&mut self, account: AccountId, publication: Publication, work: WorkId) -> Result<(), StoreError> {
        self.directory.remove(&publisher_row(work, account, publication)[..])?;
        self.accounts.remove(&text_row(account, publication, work)[..])?;
        Ok(())
    }

    /// Forgets the works of a publication that has ended, and returns them.
    pub(super) fn forget_works(&mut self, account: AccountId, ended: Publication) -> Result<Vec<WorkId>, StoreError> {
        let mut works = Vec::new();
        for work in self.keys(&texts_prefix(account, ended))? {
            let work = WorkId(decode_u64(&work)?);
            self.forget_text(account, ended, work)?;
            works.push(work);
        }
        Ok(works)
    }

    pub(super) fn forget_all_works(&mut self, account: AccountId) -> Result<(), StoreError> {
        for text in self.keys(&account_row(account, RowKind::PublishedWork, &[]))? {
            let publication = text.get(..8).ok_or_else(|| StoreError::damaged("a published work"))?;
            self.forget_text(account, Publication(decode_u64(publication)?), WorkId(decode_u64(&text[8..])?))?;
        }
        Ok(())
    }

    /// Makes the account's results with a work private, unless another of its records still publishes that work.
    pub(super) fn withdraw_results_with(&mut self, account: AccountId, work: WorkId) -> Result<(), StoreError> {
        let own = [&publishers_prefix(work)[..], &account.0].concat();
        if self.directory.range(&own[..]..&prefix_end(&own)[..])?.next().is_some() {
            return Ok(());
        }
        for (_, ResultWithWork { key, .. }) in self.list(&result_row(account, work, &[]))? {
            if self.unpublish(account, &key)? {
                // Its owner has withdrawn the work, and has nothing against this result once the work is public again.
                self.stop_withholding(account, &key)?;
            }
        }
        Ok(())
    }
}
