//! Measures how many cells a tree has, and where they are.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Id, LEAF_LEVEL, Store, Tree};
use crate::kernel::decay;
use crate::{Point, Rect};

/// The population counts all cells that are not dead.
pub type Population = ethnum::U256;

/// An `f32` holds every whole number below this.
const EXACT_BELOW: f64 = (1 << 24) as f64;

/// A census shows how much a pattern repeats itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    /// `all` counts the nodes of one level that have cells, and `distinct` how many of them differ.
    pub all: f64,
    pub distinct: usize,
}

fn side(level: u8) -> f64 {
    f64::from_bits((1023 + u64::from(level)) << 52)
}

impl Store {
    /// Returns the population divided by the side, which an `f32` can hold at every level. The node caches it.
    fn population_per_side(&self, node: Id, level: u8) -> f32 {
        if node.is_empty() {
            return 0.0;
        } else if level == LEAF_LEVEL {
            return self.occupied(node).count() as f32 / 16.0;
        }
        let known = &self.slots[node.index()].0[3];
        if known.get() == 0 {
            let population_per_side: f32 =
                self.children(node).into_iter().map(|child| self.population_per_side(child, level - 1) / 2.0).sum();
            known.set(population_per_side.to_bits().into());
        }
        f32::from_bits(known.get() as u32)
    }

    /// Returns the share of a node's cells that are not dead.
    pub fn density(&self, node: Id, level: u8) -> f64 {
        f64::from(self.population_per_side(node, level)) / side(level)
    }

    pub fn population(&self, tree: Tree) -> Population {
        self.count(tree.root, tree.level, &mut FxHashMap::default())
    }

    fn count(&self, node: Id, level: u8, known: &mut FxHashMap<Id, Population>) -> Population {
        let roughly = f64::from(self.population_per_side(node, level)) * side(level);
        if roughly < EXACT_BELOW {
            return Population::from(roughly as u32);
        } else if let Some(&count) = known.get(&node) {
            return count;
        }
        let count = self.children(node).into_iter().map(|child| self.count(child, level - 1, known)).sum();
        known.insert(node, count);
        count
    }

    /// Returns the smallest rectangle around the cells, if there are any.
    pub fn bounds(&self, tree: Tree) -> Option<Rect> {
        let [left, top, right, bottom] = [0, 1, 2, 3].map(|edge| self.margin(tree, edge));
        Some(Rect { min: tree.corner() + Point::new(left?, top?), end: -tree.corner() - Point::new(right?, bottom?) })
    }

    /// Counts the empty columns or rows at the left, top, right or bottom. Only the nodes nearest to that edge are
    /// read.
    fn margin(&self, tree: Tree, edge: usize) -> Option<i128> {
        let halves = [[[0, 2], [1, 3]], [[0, 1], [2, 3]], [[1, 3], [0, 2]], [[2, 3], [0, 1]]][edge];
        let mut nearest = FxHashSet::from_iter([tree.root]);
        let mut margin = 0;
        for level in (LEAF_LEVEL..tree.level).rev() {
            let half = |half: [usize; 2]| -> FxHashSet<Id> {
                nearest
                    .iter()
                    .flat_map(|&node| half.map(|at| self.children(node)[at]))
                    .filter(|it| !it.is_empty())
                    .collect()
            };
            let near = half(halves[0]);
            margin += i128::from(near.is_empty()) << level;
            nearest = if near.is_empty() { half(halves[1]) } else { near };
        }
        let cells = nearest.into_iter().map(|leaf| self.occupied(leaf)).reduce(|a, b| a.merge(b, |a, b| a | b))?;
        let line = |y: usize| if edge.is_multiple_of(2) { cells.row(y) } else { u16::from(cells.row(y) != 0) << y };
        let lines = (0..16).fold(0, |lines, y| lines | line(y));
        Some(margin + i128::from(if edge < 2 { lines.trailing_zeros() } else { lines.leading_zeros() }))
    }

    pub fn census(&self, tree: Tree, level: u8) -> Census {
        let mut copies = FxHashMap::from_iter((!tree.is_empty()).then_some((tree.root, 1.0)));
        for _ in level..tree.level {
            let mut below = FxHashMap::with_capacity_and_hasher(copies.len() * 3, Default::default());
            for (node, count) in copies {
                for child in self.children(node).into_iter().filter(|child| !child.is_empty()) {
                    *below.entry(child).or_default() += count;
                }
            }
            copies = below;
        }
        Census { all: copies.values().sum(), distinct: copies.len() }
    }

    pub fn state(&self, tree: Tree, cell: Point) -> u8 {
        let mut state = 0;
        self.visit(tree, LEAF_LEVEL, Rect::spanning(cell, cell), &mut |corner, leaf| {
            let Point { x, y } = cell - corner;
            state = decay::state_at(self.planes(leaf), x as usize, y as usize);
        });
        state
    }
}
