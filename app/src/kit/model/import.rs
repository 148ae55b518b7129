//! Divides the records of an export file into transactions, and counts how they were taken in.

use std::iter::Peekable;
use std::vec::IntoIter;

use tessera_core::record::{Content, Key, setting};
use tessera_core::sync::client::ImportCount;

/// One transaction takes at most this many records, and about this many bytes.
const BATCH_RECORDS: usize = 500;
const BATCH_BYTES: usize = 4 << 20;

type Batch = Vec<(Key, Content)>;

pub struct Import {
    waiting: Peekable<IntoIter<(Key, Content)>>,
    /// The settings are not counted, and are taken in only if the import is not cancelled.
    settings: Batch,
    pub count: ImportCount,
}

impl Import {
    pub fn new(records: Batch) -> Self {
        let (settings, mut waiting): (Batch, Batch) =
            records.into_iter().partition(|(key, _)| key.kind == setting::KIND.id);
        // Neighbours share pages in storage. The sort is stable, so the first of two with one name keeps that name.
        waiting.sort_by(|one, other| one.0.cmp(&other.0));
        Self { waiting: waiting.into_iter().peekable(), settings, count: ImportCount::default() }
    }

    pub fn waiting(&self) -> u64 {
        self.waiting.len() as u64
    }

    pub fn done(&self) -> u64 {
        (self.count.added + self.count.copied + self.count.present) as u64
    }

    pub fn next_batch(&mut self) -> Batch {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while let Some(record) = self.waiting.next_if(|_| batch.len() < BATCH_RECORDS && bytes < BATCH_BYTES) {
            bytes += record.1.body.json().len();
            batch.push(record);
        }
        batch
    }

    pub fn note_stored(&mut self, batch: ImportCount) {
        self.count.added += batch.added;
        self.count.copied += batch.copied;
        self.count.present += batch.present;
    }

    /// The settings, once every record has been handed out.
    pub fn take_settings(&mut self) -> Batch {
        if self.waiting() == 0 { std::mem::take(&mut self.settings) } else { Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn records(kind: &str, count: usize, bytes: usize) -> Batch {
        let content = Content::new(setting::encode(&"x".repeat(bytes)), None, 0);
        (0..count).map(|index| (Key::new(kind, &index.to_string()).unwrap(), content.clone())).collect()
    }

    #[test]
    fn batches_are_bounded_by_count_and_by_bytes() {
        for (count, bytes, expected) in [(1001, 1, [500, 500, 1]), (3, 3 << 20, [2, 1, 0])] {
            let mut import = Import::new(records("doc", count, bytes));
            assert_eq!([(); 3].map(|()| import.next_batch().len()), expected);
        }
    }

    #[test]
    fn settings_come_last_and_not_at_all_if_the_import_stops_early() {
        let mut import = Import::new([records("setting", 2, 1), records("doc", 501, 1)].concat());
        import.next_batch();
        import.note_stored(ImportCount { added: 490, copied: 4, present: 6 });
        assert_eq!((import.done(), import.waiting(), import.take_settings().len()), (500, 1, 0));
        import.next_batch();
        assert_eq!(import.take_settings().len(), 2);
    }
}
