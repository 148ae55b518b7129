//! One transaction's view of one space: it loads pages as they are needed and writes back the
//! ones that changed.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::rc::Rc;

use super::disk::decode;
use super::history::LocalHistory;
use super::page::{Page, Rows, read_outbox_row};
use super::slot::Slot;
use super::{ClientError, GUEST, Query, Space, StorageError, Table, Transaction, Undo, Write};
use crate::json::to_json;
use crate::record::Key;

/// Fewer keys than this are looked up one by one; more share a reading of the page names.
const DIRECT_LOOKUPS: usize = 8;
/// Any page may hold a record of 8 MiB, so a walk over all of them reads few at a time.
const PAGES_PER_STRETCH: u32 = 24;
const PAGES_PER_BATCH: u32 = 256;

pub(super) struct SpaceTransaction<T> {
    pub space: Space,
    /// Writes to tables other than those of the records.
    pub other_writes: Vec<Write>,
    /// It is read when it is first needed.
    pub history: Option<LocalHistory>,
    /// What would take back the player's changes in this transaction.
    pub undo: Undo,
    stored_space: Space,
    transaction: Rc<T>,
    rows: Rows,
    pages: Vec<Page>,
    /// The place in `pages` of each row that has been read.
    places: BTreeMap<String, usize>,
    /// The page used last. A batch goes through its keys in order, and asks for each several times.
    recent: usize,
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

impl<T: Transaction> SpaceTransaction<T> {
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
        let mut shelf = Self {
            stored_space: space.clone(),
            space,
            other_writes: Vec::new(),
            history: None,
            undo: Undo::default(),
            transaction,
            rows,
            pages: Vec::new(),
            places: BTreeMap::new(),
            recent: 0,
            touched: Vec::new(),
        };
        if let Some(first) = first {
            shelf.keep(row(1), first)?;
        }
        Ok(shelf)
    }

    /// Turns a shelf that has read nothing yet into that of a new space.
    pub fn become_space(&mut self, space: Space) {
        (self.rows, self.space) = (Rows(space.id.clone()), space);
    }

    pub async fn read(&self, query: Query) -> Result<Vec<String>, StorageError> {
        Ok(self.transaction.read(vec![query]).await?.pop().unwrap_or_default())
    }

    /// Remembers a page that was read, unless it is here already, perhaps with changes.
    fn keep(&mut self, row: Option<&String>, asked_from: String) -> Result<usize, StorageError> {
        let mut page = Page::read(&self.rows, row, asked_from)?;
        // The first release stored a guest's boards as public.
        if self.space.id == GUEST {
            page.slots.iter_mut().for_each(Slot::make_all_private);
        }
        let place = *self.places.entry(page.name.clone()).or_insert(self.pages.len());
        match self.pages.get_mut(place) {
            Some(known) if page.covers_from < known.covers_from => known.covers_from = page.covers_from,
            Some(_) => {}
            None => self.pages.push(page),
        }
        Ok(place)
    }

    /// Remembers consecutive pages, the first of which holds all from the row `from` on.
    fn keep_run(&mut self, rows: &[String], mut from: String) -> Result<Vec<usize>, StorageError> {
        let keep = |row| {
            let place = self.keep(Some(row), std::mem::take(&mut from))?;
            from = self.pages[place].name.clone() + "\u{1}";
            Ok(place)
        };
        rows.iter().map(keep).collect()
    }

    fn page_for(&self, row: &str) -> Option<usize> {
        let (_, &place) = self.places.range::<str, _>((Bound::Included(row), Bound::Unbounded)).next()?;
        (self.pages[place].covers_from.as_str() <= row).then_some(place)
    }

    /// Reads the pages that some sorted rows fall into, in two round trips at most.
    async fn fetch(&mut self, wanted: Vec<String>) -> Result<(), StorageError> {
        // Each run is a row and a number of consecutive pages, which one request brings.
        let mut runs: Vec<(String, u32)> = Vec::new();
        match (&wanted[..], wanted.len()) {
            ([], _) => return Ok(()),
            ([first, ..], DIRECT_LOOKUPS..) => {
                let names =
                    self.read(Query { keys: true, ..self.rows.from(Table::Records, first.clone(), u32::MAX) }).await?;
                let mut previous = None;
                for row in wanted {
                    let index = previous.filter(|&index| names.get(index).is_none_or(|name| *name >= row));
                    let index = index.unwrap_or_else(|| names.partition_point(|name| *name < row));
                    match (previous.replace(index), runs.last_mut()) {
                        (Some(previous), _) if previous == index => {}
                        (Some(previous), Some((_, pages))) if previous + 1 == index && index < names.len() => {
                            *pages += 1
                        }
                        _ => runs.push((row, 1)),
                    }
                }
            }
            _ => runs.extend(wanted.into_iter().map(|row| (row, 1))),
        }
        let queries = runs.iter().map(|(first, pages)| self.rows.from(Table::Records, first.clone(), *pages));
        for (answer, (first, _)) in self.transaction.read(queries.collect()).await?.into_iter().zip(runs) {
            if answer.is_empty() {
                self.keep(None, first)?;
            } else {
                self.keep_run(&answer, first)?;
            }
        }
        Ok(())
    }

    /// Reads the pages of many keys at once.
    pub async fn load(&mut self, keys: &[Key]) -> Result<(), StorageError> {
        let mut wanted: Vec<String> =
            keys.iter().map(|key| self.rows.of(key)).filter(|row| self.page_for(row).is_none()).collect();
        wanted.sort_unstable();
        self.fetch(wanted).await
    }

    /// The page of `key`, and the place of its slot there. A record that is unknown gets a vacant one.
    async fn locate(&mut self, key: &Key) -> Result<(&mut Page, usize), StorageError> {
        if let Some(Ok(index)) = self.pages.get_mut(self.recent).map(|page| page.find(key)) {
            return Ok((&mut self.pages[self.recent], index));
        }
        let row = self.rows.of(key);
        if self.page_for(&row).is_none() {
            self.fetch(vec![row.clone()]).await?;
        }
        self.recent = self.page_for(&row).ok_or_else(|| StorageError::Damaged("a page is out of place".into()))?;
        let page = &mut self.pages[self.recent];
        let index = page.find(key).unwrap_or_else(|index| {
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
        self.stretch_of(after, PAGES_PER_STRETCH).await
    }

    async fn stretch_of(&mut self, after: Option<&Key>, pages: u32) -> Result<Stretch, StorageError> {
        let from = self.rows.after(after);
        let rows = self.read(self.rows.from(Table::Records, from.clone(), pages)).await?;
        let places = self.keep_run(&rows, from)?;
        Ok(self.keys_in(&places, after, rows.len() == pages as usize))
    }

    /// The keys of a kind whose names are longer than `prefix` and begin with it.
    pub async fn keys_under(&mut self, kind: &str, prefix: &str) -> Result<Vec<Key>, StorageError> {
        let is_under = |key: &Key| key.kind == kind && key.name.starts_with(prefix);
        let (mut keys, mut after) = (Vec::new(), Some(Key { kind: kind.into(), name: prefix.into() }));
        while let Some(key) = after.filter(is_under) {
            let stretch = self.stretch_of(Some(&key), 2).await?;
            keys.extend(stretch.keys.into_iter().filter(is_under));
            after = stretch.next;
        }
        Ok(keys)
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
        self.fetch(names.clone()).await?;
        let places: Vec<usize> = names.iter().filter_map(|name| self.page_for(name)).collect();
        Ok(self.keys_in(&places, after, more))
    }

    fn keys_in(&self, places: &[usize], after: Option<&Key>, more: bool) -> Stretch {
        let pages = || places.iter().map(|&place| &self.pages[place]);
        let keys = pages().flat_map(|page| &page.slots).map(|slot| &slot.key).filter(|&key| Some(key) > after);
        let keys: Vec<Key> = keys.cloned().collect();
        let next = keys.last().filter(|_| more && !pages().any(|page| page.is_last)).cloned();
        Stretch { keys, next }
    }

    fn into_commit(mut self) -> (Rc<T>, Commit) {
        let mut writes = self.other_writes;
        writes.extend(self.history.and_then(|history| history.into_write(&self.space.id)));
        for page in self.pages.into_iter().filter(|page| page.dirty) {
            page.write(&self.rows, &mut self.space.totals, &mut writes);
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
