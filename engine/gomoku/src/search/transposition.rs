//! The transposition table: what is known of positions that were searched before.

use super::pruning::PLY;
use super::score::Score;
use crate::Point;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Bound {
    #[default]
    Unused,
    AtMost,
    AtLeast,
    Exact,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    key_check: u32,
    pub score: i16,
    /// This is the position's evaluation, without any search.
    pub estimate: i16,
    pub depth: i16,
    pub best: Option<Point>,
    pub bound: Bound,
    search: u8,
}

impl Entry {
    pub fn new(score: Score, bound: Bound, estimate: Score, depth: i32, best: Option<Point>) -> Self {
        Self { score: score as i16, estimate: estimate as i16, depth: depth as i16, best, bound, ..Self::default() }
    }

    /// Whether the true score is known to be on the same side of `threshold` as the stored one.
    pub fn is_conclusive(&self, threshold: Score) -> bool {
        self.bound != if Score::from(self.score) >= threshold { Bound::AtMost } else { Bound::AtLeast }
    }
}

/// A bucket fills one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([Entry; 4]);

pub(super) struct TranspositionTable {
    buckets: Vec<Bucket>,
    search: u8,
}

impl TranspositionTable {
    pub fn new(max_bytes: usize) -> Self {
        Self { buckets: vec![Bucket::default(); 1 << (max_bytes / size_of::<Bucket>()).max(1).ilog2()], search: 0 }
    }

    pub fn clear(&mut self) {
        self.buckets.fill(Bucket::default());
    }

    /// The entries of earlier searches stay, but are now the first to be replaced.
    pub fn begin_search(&mut self) {
        self.search = self.search.wrapping_add(1);
    }

    #[inline]
    fn place(&self, key: u64) -> (usize, u32) {
        (key as usize & (self.buckets.len() - 1), (key >> 32) as u32 | 1)
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<Entry> {
        let (index, key_check) = self.place(key);
        self.buckets[index].0.iter().find(|entry| entry.key_check == key_check).copied()
    }

    #[inline]
    pub fn put(&mut self, key: u64, new: Entry) {
        let (index, key_check) = self.place(key);
        let search = self.search;
        let keep_priority = |entry: &&mut Entry| match entry.key_check {
            0 => i32::MIN + 1,
            other if other == key_check => i32::MIN,
            _ => i32::from(entry.depth) - 256 * i32::from(search.wrapping_sub(entry.search)),
        };
        let Some(old) = self.buckets[index].0.iter_mut().min_by_key(keep_priority) else { return };
        if old.key_check != key_check {
            *old = Entry { key_check, search, ..new };
        } else if new.bound == Bound::Exact || old.search != search || new.depth + 3 * PLY as i16 > old.depth {
            *old = Entry { key_check, search, best: new.best.or(old.best), ..new };
        }
    }
}
