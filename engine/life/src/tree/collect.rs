//! Frees the nodes that nothing needs any more.

use super::store::{BITMAP, Id, STACK, Store};
use crate::bitmap::ones;

/// This says which of HashLife's stored results a garbage collection keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Futures {
    /// The future of every node that is kept is kept too.
    All,
    /// A future is kept only if it is needed for another reason.
    Incidental,
}

impl Store {
    /// Every id that cannot be reached from `roots` is invalid afterwards.
    pub fn collect(&mut self, roots: impl IntoIterator<Item = Id>, futures: Futures) {
        let mut kept = vec![0u64; self.is_bitmap.len()];
        let is_kept = |kept: &[u64], id: Id| kept[id.index() / 64] >> (id.index() % 64) & 1 == 1;
        kept[0] = 1;
        let mut waiting: Vec<Id> = roots.into_iter().collect();
        while let Some(id) = waiting.pop() {
            if id == STACK || is_kept(&kept, id) {
                continue;
            }
            kept[id.index() / 64] |= 1 << (id.index() % 64);
            if id.0 & BITMAP == 0 {
                waiting.extend(self.children(id));
                if futures == Futures::All {
                    waiting.push(self.any_future(id));
                }
            }
        }

        self.free = 0;
        self.used = kept.iter().map(|word| word.count_ones() as usize).sum::<usize>() - 1;
        for word in (0..kept.len()).rev() {
            self.is_bitmap[word] &= kept[word];
            for node in ones(kept[word] & !self.is_bitmap[word]).map(|bit| Id((word * 64 + bit) as u32)) {
                if !is_kept(&kept, self.any_future(node)) {
                    self.set_future(node, 0, Id::EMPTY);
                }
            }
            for index in ones((!kept[word]).reverse_bits()).map(|bit| word * 64 + 63 - bit) {
                // Dropping the free slots at the end keeps later collections short.
                if index + 1 == self.slots.len() {
                    self.slots.pop();
                } else if let Some(slot) = self.slots.get(index) {
                    slot.0[0].set(std::mem::replace(&mut self.free, index) as u64);
                }
            }
        }
        self.is_bitmap.truncate(self.slots.len().div_ceil(64));
        self.refill(self.table.len().min((self.slots.len() * 4).next_power_of_two().max(1024)), &kept);
    }

    /// Drops HashLife's results, which hold for one rule only.
    pub fn forget_futures(&mut self) {
        for index in (0..self.slots.len()).filter(|index| self.is_bitmap[index / 64] >> (index % 64) & 1 == 0) {
            self.set_future(Id(index as u32), 0, Id::EMPTY);
        }
    }

    /// Returns the future that a node has stored, whichever step it is for.
    pub fn any_future(&self, node: Id) -> Id {
        Id(self.slots[node.index()].0[2].get() as u32)
    }
}
