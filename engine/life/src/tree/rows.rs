//! Walks through the cells of a tree in reading order.

use std::ops::ControlFlow;

use super::{Id, LEAF_LEVEL, MAX_BLOCKS, Store, Tree};
use crate::Point;
use crate::bitmap::ones;
use crate::kernel::decay;

impl Store {
    /// Calls `visit` with the start, length and state of runs of cells, row by row and left to right. Runs may
    /// touch. Breaks if `visit` does, or if a band of rows has more than [`MAX_BLOCKS`] blocks.
    pub fn runs(&self, tree: Tree, visit: &mut impl FnMut(Point, u64, u8) -> ControlFlow<()>) -> ControlFlow<()> {
        self.band(&[(tree.corner().x, tree.root)], tree.corner().y, tree.level, visit)
    }

    /// `nodes` lie side by side, each with its first column.
    fn band(
        &self,
        nodes: &[(i128, Id)],
        y: i128,
        level: u8,
        visit: &mut impl FnMut(Point, u64, u8) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if nodes.len() > MAX_BLOCKS {
            return ControlFlow::Break(());
        } else if level == LEAF_LEVEL {
            for row in 0..16 {
                for &(x, leaf) in nodes {
                    self.leaf_runs(leaf, row, Point::new(x, y + row as i128), visit)?;
                }
            }
            return ControlFlow::Continue(());
        }
        let half = 1 << (level - 1);
        for (first, y) in [(0, y), (2, y + half)] {
            let halves =
                |&(x, node): &(i128, Id)| [(x, self.children(node)[first]), (x + half, self.children(node)[first + 1])];
            let below: Vec<_> = nodes.iter().flat_map(halves).filter(|(_, node)| !node.is_empty()).collect();
            if !below.is_empty() {
                self.band(&below, y, level - 1, visit)?;
            }
        }
        ControlFlow::Continue(())
    }

    fn leaf_runs(
        &self,
        leaf: Id,
        row: usize,
        start: Point,
        visit: &mut impl FnMut(Point, u64, u8) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let cells = u64::from(self.occupied(leaf).row(row));
        let at = |x: usize| start + Point::new(x as i128, 0);
        if self.planes(leaf).nth(1).is_none() {
            for x in ones(cells & !(cells << 1)) {
                visit(at(x), (cells >> x).trailing_ones().into(), 1)?;
            }
        } else {
            for x in ones(cells) {
                visit(at(x), 1, decay::state_at(self.planes(leaf), x, row))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Returns every cell that is not dead, with its state, in reading order, or `None` if there are more than `most`.
    pub fn cells(&self, tree: Tree, most: u32) -> Option<Vec<(Point, u8)>> {
        let mut cells = Vec::new();
        let mut add = |start: Point, length: u64, state| {
            cells.extend((0..length).map(|x| (start + Point::new(x.into(), 0), state)));
            ControlFlow::Continue(())
        };
        (self.population(tree) <= u128::from(most) && self.runs(tree, &mut add).is_continue()).then_some(cells)
    }
}
