//! One transaction's view of one space: it loads pages as they are needed and writes back the
//! ones that changed.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::disk::decode;
use super::page::{Page, Rows, read_outbox_row};
use super::slot::Slot;
use super::{ClientError, GUEST, Query, Space, StorageError, Table, Transaction, Write};
use crate::record::Key;
use crate::sync::to_json;

/// Up to this many keys are looked up one by one; more share a reading of the page names.
const DIRECT_LOOKUPS: usize = 8;
/// Any page may hold a record of 8 MiB, so a walk over all of them reads few at a time.
const PAGES_PER_STRETCH: u32 = 24;
const PAGES_PER_BATCH: u32 = 256;

pub(super) struct Shelf<T> {
    pub space: Space,
    stored_space: Space,
    transaction: Rc<T>,
    rows: Rows,
    pages: BTreeMap<String, Page>,
    touched: Vec<Key>,
}

/// What a shelf leaves to commit.
pub(super) struct Commit {
    pub space: Space,
    pub keys: Vec<Key>,
    pub writes: Vec<Write>,
}

/// The keys in some consecutive pages.
pub(super) struct Stretch {
    pub keys: Vec<Key>,
    /// Where to go on; `None` at the end.
    pub next: Option<Key>,
}

impl<T: Transaction> Shelf<T> {
    pub async fn open(transaction: T, id: &str, key: Option<&Key>) -> Result<Self, ClientError> {
        Self::open_shared(Rc::new(transaction), id, key).await
    }

    /// Opens the guest's space in the same transaction. Hand it back with [`Self::finish_with`].
    pub async fn guest(&self) -> Result<Self, ClientError> {
        Self::open_shared(self.transaction.clone(), GUEST, None).await
    }

    async fn open_shared(transaction: Rc<T>, id: &str, key: Option<&Key>) -> Result<Self, ClientError> {
        let rows = Rows(id.into());
        let first = key.map(|key| rows.of(key));
        let page = first.clone().map(|first| rows.from(Table::Records, first, 1));
        let answers = transaction.read([Query::row(Table::Spaces, id)].into_iter().chain(page).collect()).await?;
        let row = |index: usize| answers.get(index).and_then(|answer| answer.first());
        let space = match row(0) {
            Some(row) => decode(row)?,
            None if id == GUEST => Space::default(),
            None => return Err(ClientError::LoggedOut),
        };
        let mut shelf =
            Self { stored_space: space.clone(), space, transaction, rows, pages: BTreeMap::new(), touched: Vec::new() };
        if let Some(first) = first {
            shelf.keep(row(1), first)?;
        }
        Ok(shelf)
    }

    pub async fn read(&self, query: Query) -> Result<Vec<String>, StorageError> {
        Ok(self.transaction.read(vec![query]).await?.pop().unwrap_or_default())
    }

    /// Remembers a page that was read, unless it is here already, perhaps with changes.
    fn keep(&mut self, row: Option<&String>, asked_from: String) -> Result<String, StorageError> {
        let (name, page) = Page::read(&self.rows, row, asked_from)?;
        let covers_from = page.covers_from.clone();
        let page = self.pages.entry(name.clone()).or_insert(page);
        page.covers_from = covers_from.min(std::mem::take(&mut page.covers_from));
        Ok(name)
    }

    fn page_for(&mut self, row: &str) -> Option<&mut Page> {
        let from = (std::ops::Bound::Included(row), std::ops::Bound::Unbounded);
        self.pages
            .range_mut::<str, _>(from)
            .map(|(_, page)| page)
            .next()
            .filter(|page| page.covers_from.as_str() <= row)
    }

    async fn fetch(&mut self, firsts: Vec<String>) -> Result<Vec<String>, StorageError> {
        let queries = firsts.iter().map(|first| self.rows.from(Table::Records, first.clone(), 1)).collect();
        let answers = self.transaction.read(queries).await?;
        firsts.into_iter().zip(answers).map(|(first, answer)| self.keep(answer.first(), first)).collect()
    }

    /// Reads the pages of many keys in two round trips.
    pub async fn load(&mut self, keys: &[Key]) -> Result<(), StorageError> {
        let mut wanted: Vec<String> = keys.iter().map(|key| self.rows.of(key)).collect();
        wanted.retain(|row| self.page_for(row).is_none());
        wanted.sort_unstable();
        if wanted.len() > DIRECT_LOOKUPS {
            let names =
                self.read(Query { keys: true, ..self.rows.from(Table::Records, wanted[0].clone(), u32::MAX) }).await?;
            wanted.dedup_by_key(|row| names.partition_point(|name| name < row));
        }
        if !wanted.is_empty() {
            self.fetch(wanted).await?;
        }
        Ok(())
    }

    /// The page of `key`, and the place of its slot there. A record that is unknown gets a vacant one.
    async fn locate(&mut self, key: &Key) -> Result<(&mut Page, usize), StorageError> {
        let row = self.rows.of(key);
        if self.page_for(&row).is_none() {
            self.fetch(vec![row.clone()]).await?;
        }
        let page = self.page_for(&row).ok_or_else(|| StorageError::Damaged("a page is out of place".into()))?;
        let index = page.slots.binary_search_by(|slot| slot.key.cmp(key)).unwrap_or_else(|index| {
            page.slots.insert(index, Slot::new(key.clone()));
            index
        });
        Ok((page, index))
    }

    pub async fn slot(&mut self, key: &Key) -> Result<&Slot, StorageError> {
        let (page, index) = self.locate(key).await?;
        Ok(&page.slots[index])
    }

    pub async fn slot_mut(&mut self, key: &Key) -> Result<&mut Slot, StorageError> {
        self.touched.push(key.clone());
        self.slot_mut_unseen(key).await
    }

    /// For a change that nothing on screen depends on.
    pub async fn slot_mut_unseen(&mut self, key: &Key) -> Result<&mut Slot, StorageError> {
        let (page, index) = self.locate(key).await?;
        page.dirty = true;
        Ok(&mut page.slots[index])
    }

    /// The next few pages of all records.
    pub async fn stretch(&mut self, after: Option<&Key>) -> Result<Stretch, StorageError> {
        let mut from = self.rows.after(after);
        let rows = self.read(self.rows.from(Table::Records, from.clone(), PAGES_PER_STRETCH)).await?;
        let mut names = Vec::new();
        for row in &rows {
            let name = self.keep(Some(row), from)?;
            from = name.clone() + "\u{1}";
            names.push(name);
        }
        Ok(self.keys_in(&names, after, rows.len() == PAGES_PER_STRETCH as usize))
    }

    /// The next pages that have something to send, enough for about `bytes`.
    pub async fn outbox_stretch(&mut self, after: Option<&Key>, bytes: usize) -> Result<Stretch, StorageError> {
        let rows = self.read(self.rows.from(Table::Outbox, self.rows.after(after), PAGES_PER_BATCH)).await?;
        let (mut names, mut total) = (Vec::new(), 0);
        for row in &rows {
            let (page_bytes, name) = read_outbox_row(row)?;
            total += page_bytes;
            if total > bytes && !names.is_empty() {
                break;
            }
            names.push(name.to_owned());
        }
        let more = names.len() < rows.len() || rows.len() == PAGES_PER_BATCH as usize;
        let names = self.fetch(names).await?;
        Ok(self.keys_in(&names, after, more))
    }

    fn keys_in(&self, names: &[String], after: Option<&Key>, more: bool) -> Stretch {
        let pages = || names.iter().filter_map(|name| self.pages.get(name));
        let keys = pages().flat_map(|page| &page.slots).map(|slot| &slot.key).filter(|&key| Some(key) > after);
        let keys: Vec<Key> = keys.cloned().collect();
        let next = keys.last().filter(|_| more && !pages().any(|page| page.is_last)).cloned();
        Stretch { keys, next }
    }

    fn into_commit(mut self) -> (Rc<T>, Commit) {
        let mut writes = Vec::new();
        for (name, page) in self.pages.into_iter().filter(|(_, page)| page.dirty) {
            page.write(&self.rows, &name, &mut self.space.totals, &mut writes);
        }
        if self.space.totals.frozen == 0 {
            self.space.link.settled = self.space.link.last_seq;
        }
        if self.space != self.stored_space {
            writes.push(Write::Put { table: Table::Spaces, key: self.space.id.clone(), value: to_json(&self.space) });
        }
        (self.transaction, Commit { space: self.space, keys: self.touched, writes })
    }

    pub fn finish(self) -> (T, Commit) {
        let (transaction, commit) = self.into_commit();
        (Rc::into_inner(transaction).expect("a guest shelf is finished with its owner"), commit)
    }

    pub fn finish_with(self, guest: Self) -> (T, Commit) {
        let guest = guest.into_commit().1;
        let (transaction, mut commit) = self.finish();
        commit.writes.extend(guest.writes);
        (transaction, commit)
    }
}
