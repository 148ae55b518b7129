//! This is Bill Gosper's HashLife. A node's future, which is its middle half some generations later, is computed once
//! and looked up from then on.
//!
//! The work stops when its fuel or the memory runs out. Everything found so far is in the store, so asking again
//! goes on from the same place.

use super::bitmap::Bitmap;
use super::kernel::Kernel;
use super::kernel::square::{StepMultiStateSquare, StepSquare};
use super::tree::{Id, LEAF_LEVEL, Store, StoreFull, Tree};

/// One node costs about as much as two tiles.
const NODE_FUEL: i64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    OutOfFuel,
    StoreFull,
}

impl From<StoreFull> for Halt {
    fn from(_: StoreFull) -> Self {
        Self::StoreFull
    }
}

pub struct HashLife<'a> {
    pub store: &'a mut Store,
    pub kernel: &'a mut Kernel,
    pub fuel: &'a mut i64,
    /// After a halt, a garbage collection must keep these nodes for the work to go on.
    pub unfinished: &'a mut Vec<Id>,
    /// The step is 2^`exponent` generations.
    pub exponent: u8,
    /// This is true if the step starts at an odd generation.
    pub is_odd: bool,
}

impl HashLife<'_> {
    pub fn step(mut self, tree: Tree) -> Result<Tree, Halt> {
        self.unfinished.clear();
        self.is_odd &= self.kernel.alternates;
        // The result is the middle half, and must hold whatever moves at the speed of light.
        let outer = self.store.padded(tree, tree.level.max(self.exponent + 1) + 2)?;
        let root = self.future(outer.root, outer.level)?;
        Ok(self.store.tree(root, outer.level - 1)?)
    }

    /// Identifies the step for which a node's future is stored. A node can look a quarter of its side ahead at most.
    #[inline(always)]
    fn step_key(&self, level: u8) -> u32 {
        2 + 2 * u32::from(self.exponent.min(level - 2)) + u32::from(self.is_odd)
    }

    #[inline(always)]
    fn future(&mut self, node: Id, level: u8) -> Result<Id, Halt> {
        match self.store.future(node, self.step_key(level)) {
            Some(future) => Ok(future),
            None if node.is_empty() => Ok(node),
            None if level == LEAF_LEVEL + 1 => self.work_out_leaf(node),
            None => self.work_out(node, level),
        }
    }

    #[inline(never)]
    fn work_out_leaf(&mut self, node: Id) -> Result<Id, Halt> {
        *self.fuel -= NODE_FUEL;
        let future = self.step_leaves(self.store.children(node), 1 << self.exponent.min(LEAF_LEVEL - 1))?;
        self.store.set_future(node, self.step_key(LEAF_LEVEL + 1), future);
        Ok(future)
    }

    #[inline(always)]
    fn step_leaves(&mut self, [nw, ne, sw, se]: [Id; 4], generations: usize) -> Result<Id, StoreFull> {
        let simd = self.kernel.simd;
        let store = &mut *self.store;
        if self.kernel.states == 2 {
            let quarters: [Bitmap; 4] = [store.bitmap(nw), store.bitmap(ne), store.bitmap(sw), store.bitmap(se)];
            let parity = self.is_odd.into();
            store.leaf(simd.run(StepSquare { kernel: self.kernel, quarters: quarters.each_ref(), generations, parity }))
        } else {
            let quarters = &[nw, ne, sw, se].map(|leaf| store.all_planes(leaf));
            store.stack(&simd.run(StepMultiStateSquare { kernel: self.kernel, quarters, generations }))
        }
    }

    #[inline(never)]
    fn work_out(&mut self, node: Id, level: u8) -> Result<Id, Halt> {
        let mut parts = [Id::EMPTY; 13];
        let future = self.work_out_with(node, level, &mut parts);
        match future {
            Ok(future) => self.store.set_future(node, self.step_key(level), future),
            Err(_) => self.unfinished.extend(parts.into_iter().chain([node])),
        }
        future
    }

    /// Records in `parts` the nine overlapping squares of half the side, and then the four made of their middles.
    #[inline(always)]
    fn work_out_with(&mut self, node: Id, level: u8, parts: &mut [Id; 13]) -> Result<Id, Halt> {
        if *self.fuel <= 0 {
            return Err(Halt::OutOfFuel);
        }
        let [nw, ne, sw, se] = self.store.children(node);
        let [a, b, c, d] =
            [self.store.children(nw), self.store.children(ne), self.store.children(sw), self.store.children(se)];
        [parts[0], parts[2], parts[6], parts[8]] = [nw, ne, sw, se];
        [parts[1], parts[3], parts[4], parts[5], parts[7]] = self.store.nodes([
            [a[1], b[0], a[3], b[2]],
            [a[2], a[3], c[0], c[1]],
            [a[3], b[2], c[1], d[0]],
            [b[2], b[3], d[0], d[1]],
            [c[1], d[0], c[3], d[2]],
        ])?;
        let mut middles = [Id::EMPTY; 9];
        for (middle, &part) in middles.iter_mut().zip(&parts[..9]) {
            *middle = self.future(part, level - 1)?;
        }

        let around = |first: usize| [middles[first], middles[first + 1], middles[first + 3], middles[first + 4]];
        let mut quarters = [Id::EMPTY; 4];
        if self.exponent >= level - 2 {
            [parts[9], parts[10], parts[11], parts[12]] =
                self.store.nodes([around(0), around(1), around(3), around(4)])?;
            for (quarter, &part) in quarters.iter_mut().zip(&parts[9..]) {
                *quarter = self.future(part, level - 1)?;
            }
        } else {
            for (quarter, first) in quarters.iter_mut().zip([0, 1, 3, 4]) {
                *quarter = self.middle(around(first), level - 2)?;
            }
        }
        // The fuel is taken only after the work, so that even the least amount gets something done.
        *self.fuel -= NODE_FUEL;
        Ok(self.store.node(quarters)?)
    }

    /// Returns the middle of four nodes without stepping it.
    fn middle(&mut self, around: [Id; 4], level: u8) -> Result<Id, StoreFull> {
        if level == LEAF_LEVEL {
            return self.step_leaves(around, 0);
        }
        self.store.node(std::array::from_fn(|at| self.store.children(around[at])[3 - at]))
    }
}
