//! Steps the tiles that are awake by one generation.

use super::edge::Edge;
use super::{ITSELF, Tile, TileSet, Tiles};
use crate::bitmap::ones;
use crate::kernel::logic::{Circuit, Logic};
use crate::kernel::tile::{self, Plane, REACH, Touched};
use crate::kernel::vector::FullVector;
use crate::kernel::{Job, Kernel};

/// With every tile awake no change can be missed, so a torus is watched only this seldom, to see whether some tiles
/// could sleep.
const BUSY_TORUS_STEPS: usize = 63;

/// This job steps the inner tiles of a two-state rule, which is where most of the time goes.
struct Sweep<'a, L> {
    logic: &'a mut L,
    tiles: &'a mut Tiles,
}

impl<L: Logic> Job for Sweep<'_, L> {
    /// The job returns the changes that reach tiles which have not been made yet.
    type Output = Vec<(usize, Touched)>;

    #[inline(always)]
    fn run<V: FullVector>(self) -> Self::Output {
        let Tiles { cells, now, tiles, inner, awake, stepping, unsaved, .. } = self.tiles;
        let (before, after) = present_and_next(cells, *now);
        let mut growing = Vec::new();
        for (word, unsaved) in unsaved[1 - *now].0.iter_mut().enumerate() {
            for bit in ones(stepping.0[word] & inner.0[word]) {
                let index = word * 64 + bit;
                let tile = &tiles[word * 64 + bit];
                let touched = tile::step::<V, true>(self.logic, around(tile, before, 1), &mut after[index]);
                *unsaved |= u64::from(touched & ITSELF != 0) << bit;
                // This loop has no branch, because which sides of a tile have changed is as good as random.
                for (direction, &neighbour) in tile.around.iter().enumerate() {
                    awake.add_if(neighbour as usize, touched >> direction & 1 == 1);
                }
                if touched & tile.missing != 0 {
                    growing.push((index, touched));
                }
            }
        }
        growing
    }
}

/// This job does what [`Sweep`] does without watching for changes. It runs while none can reach a sleeping tile.
struct UnwatchedSweep<'a, L> {
    logic: &'a mut L,
    tiles: &'a mut Tiles,
}

impl<L: Logic> Job for UnwatchedSweep<'_, L> {
    type Output = ();

    #[inline(always)]
    fn run<V: FullVector>(self) {
        let Tiles { cells, now, tiles, awake, unsaved, .. } = self.tiles;
        let (before, after) = present_and_next(cells, *now);
        for (word, (unsaved, &awake)) in unsaved[1 - *now].0.iter_mut().zip(&awake.0).enumerate() {
            *unsaved |= awake;
            for index in ones(awake).map(|bit| word * 64 + bit) {
                tile::step::<V, false>(self.logic, around(&tiles[index], before, 1), &mut after[index]);
            }
        }
    }
}

/// This job steps one tile of a Generations rule, or one on the grid's edge.
struct SingleTile<'a> {
    kernel: &'a mut Kernel,
    parity: usize,
    around: [&'a Plane; 9],
    before: &'a [Plane],
    after: &'a mut [Plane],
}

impl Job for SingleTile<'_> {
    type Output = Touched;

    #[inline(always)]
    fn run<V: FullVector>(self) -> Touched {
        let mut would_live = Plane::EMPTY;
        match &mut self.kernel.circuits[self.parity] {
            Circuit::Conway(logic) => tile::step::<V, false>(logic, self.around, &mut would_live),
            Circuit::Totalistic(logic) => tile::step::<V, false>(logic, self.around, &mut would_live),
            Circuit::Diagram(logic) => tile::step::<V, false>(logic, self.around, &mut would_live),
        };
        tile::step_planes::<V>(self.before, &would_live, self.after, self.kernel.states)
    }
}

#[inline(always)]
fn present_and_next(cells: &mut [Vec<Plane>; 2], now: usize) -> (&[Plane], &mut [Plane]) {
    let [even, odd] = cells;
    if now == 0 { (even, odd) } else { (odd, even) }
}

#[inline(always)]
fn around<'a>(tile: &Tile, cells: &'a [Plane], depth: usize) -> [&'a Plane; 9] {
    let mut planes = [&cells[0]; 9];
    for (plane, &index) in planes.iter_mut().zip(&tile.around) {
        *plane = &cells[index as usize * depth];
    }
    planes
}

impl Tiles {
    pub(super) fn step(&mut self, kernel: &mut Kernel, parity: usize) {
        if self.unwatched_steps == 0 {
            // Only the two-state sweep watches a margin of `REACH` cells, and the first step leaves its changes
            // unknown.
            let may_stop_watching = self.just_loaded.is_none() && self.depth == 1;
            self.step_watching(kernel, parity);
            self.unwatched_steps = if may_stop_watching && self.edges.is_empty() { REACH - 1 } else { 0 };
            if self.unwatched_steps > 0 && self.is_busy_torus() {
                self.awake.clone_from(&self.inner);
                self.unwatched_steps = BUSY_TORUS_STEPS;
            }
            return;
        }
        // Changes reach tile 0 whenever they reach one that was not there yet.
        self.awake.0[0] &= !1;
        match &mut kernel.circuits[parity] {
            Circuit::Conway(logic) => kernel.simd.run(UnwatchedSweep { logic, tiles: self }),
            Circuit::Totalistic(logic) => kernel.simd.run(UnwatchedSweep { logic, tiles: self }),
            Circuit::Diagram(logic) => kernel.simd.run(UnwatchedSweep { logic, tiles: self }),
        }
        self.now ^= 1;
        self.unwatched_steps -= 1;
    }

    /// Tells whether every tile of a torus exists, and so few sleep that watching them costs more than stepping them.
    fn is_busy_torus(&self) -> bool {
        let (width, height) = self.grid.size();
        self.wraps_whole_tiles
            && (width / 64) * (height / 64) == self.tiles.len() as i64 - 1
            && self.awake.count() * 8 >= self.tiles.len() * 7
    }

    fn step_watching(&mut self, kernel: &mut Kernel, parity: usize) {
        std::mem::swap(&mut self.awake, &mut self.stepping);
        self.awake.0.fill(0);
        if let Some(TileSet(just_loaded)) = self.just_loaded.take() {
            self.awake.0[..just_loaded.len()].copy_from_slice(&just_loaded);
        }
        self.busy_count = self.stepping.count();

        let mut changes = match &mut kernel.circuits[parity] {
            _ if self.depth > 1 => Vec::new(),
            Circuit::Conway(logic) => kernel.simd.run(Sweep { logic, tiles: self }),
            Circuit::Totalistic(logic) => kernel.simd.run(Sweep { logic, tiles: self }),
            Circuit::Diagram(logic) => kernel.simd.run(Sweep { logic, tiles: self }),
        };
        let depth = self.depth;
        let (before, after) = present_and_next(&mut self.cells, self.now);
        let mut step = |index: usize, after: &mut [Plane]| {
            let around = around(&self.tiles[index], before, depth);
            let before = &before[index * depth..][..depth];
            kernel.simd.run(SingleTile { kernel, parity, around, before, after })
        };
        if depth > 1 {
            let stepping = TileSet(self.stepping.0.iter().zip(&self.inner.0).map(|(a, b)| a & b).collect());
            changes.extend(stepping.iter().map(|index| (index, step(index, &mut after[index * depth..][..depth]))));
        }
        let mut unmasked = Vec::new();
        let mut changed_edges = Vec::new();
        let is_due = |(_, edge): &(usize, &Edge)| self.stepping.0[edge.tile / 64] >> (edge.tile % 64) & 1 == 1;
        for (number, edge) in self.edges.iter().enumerate().filter(is_due) {
            unmasked.resize(depth, Plane::EMPTY);
            step(edge.tile, &mut unmasked);
            let touched = edge.write_inside(&unmasked, &mut after[edge.tile * depth..][..depth]);
            changes.push((edge.tile, touched));
            if touched != 0 {
                changed_edges.push(number);
            }
        }

        self.now ^= 1;
        for (index, touched) in changes {
            self.unsaved[self.now].add_if(index, touched != 0);
            self.wake(index, touched);
        }
        for edge in changed_edges {
            self.update_edge_copies(edge);
        }
    }
}
