//! One generation of the tiles that are awake.

use super::edge::Edge;
use super::{ITSELF, Set, Tile, Tiles};
use crate::bitmap::ones;
use crate::kernel::logic::{Circuit, Logic};
use crate::kernel::tile::{self, Plane, REACH, Touched};
use crate::kernel::vector::Whole;
use crate::kernel::{Job, Kernel};

/// With every tile awake no change can be missed, so looking again is only to see whether some could sleep.
const BUSY_TORUS_STEPS: usize = 63;

/// The inner tiles of a two-state rule, which is where the time goes.
struct Sweep<'a, L> {
    logic: &'a mut L,
    tiles: &'a mut Tiles,
}

impl<L: Logic> Job for Sweep<'_, L> {
    /// The changes that reach tiles which are not there yet.
    type Output = Vec<(usize, Touched)>;

    #[inline(always)]
    fn run<V: Whole>(self) -> Self::Output {
        let Tiles { cells, now, tiles, inner, awake, stepping, unsaved, .. } = self.tiles;
        let (before, after) = both(cells, *now);
        let mut growing = Vec::new();
        for (word, unsaved) in unsaved[1 - *now].0.iter_mut().enumerate() {
            for bit in ones(stepping.0[word] & inner.0[word]) {
                let (index, tile) = (word * 64 + bit, &tiles[word * 64 + bit]);
                let touched = tile::step::<V, true>(self.logic, around(tile, before, 1), &mut after[index]);
                *unsaved |= u64::from(touched & ITSELF != 0) << bit;
                // No branches: which sides of a tile have changed is as good as random.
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

/// The same without looking at what changes, for while no change can reach a sleeping tile.
struct BlindSweep<'a, L> {
    logic: &'a mut L,
    tiles: &'a mut Tiles,
}

impl<L: Logic> Job for BlindSweep<'_, L> {
    type Output = ();

    #[inline(always)]
    fn run<V: Whole>(self) {
        let Tiles { cells, now, tiles, awake, unsaved, .. } = self.tiles;
        let (before, after) = both(cells, *now);
        for (word, (unsaved, &awake)) in unsaved[1 - *now].0.iter_mut().zip(&awake.0).enumerate() {
            *unsaved |= awake;
            for index in ones(awake).map(|bit| word * 64 + bit) {
                tile::step::<V, false>(self.logic, around(&tiles[index], before, 1), &mut after[index]);
            }
        }
    }
}

/// Any one tile: of a Generations rule, or on the grid's edge.
struct Single<'a> {
    kernel: &'a mut Kernel,
    parity: usize,
    around: [&'a Plane; 9],
    before: &'a [Plane],
    after: &'a mut [Plane],
}

impl Job for Single<'_> {
    type Output = Touched;

    #[inline(always)]
    fn run<V: Whole>(self) -> Touched {
        let mut would_live = Plane::EMPTY;
        match &mut self.kernel.circuits[self.parity] {
            Circuit::Conway(logic) => tile::step::<V, false>(logic, self.around, &mut would_live),
            Circuit::Totalistic(logic) => tile::step::<V, false>(logic, self.around, &mut would_live),
            Circuit::Diagram(logic) => tile::step::<V, false>(logic, self.around, &mut would_live),
        };
        tile::settle::<V>(self.before, &would_live, self.after, self.kernel.states)
    }
}

#[inline(always)]
fn both(cells: &mut [Vec<Plane>; 2], now: usize) -> (&[Plane], &mut [Plane]) {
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
        if self.blind_steps == 0 {
            // Only the vector code looks as far as its reach, and the first step leaves its changes unknown.
            let may_go_blind = self.fresh.is_none() && self.depth == 1;
            self.step_watching(kernel, parity);
            self.blind_steps = if may_go_blind && self.edges.is_empty() { REACH - 1 } else { 0 };
            if self.blind_steps > 0 && self.is_busy_torus() {
                self.awake.clone_from(&self.inner);
                self.blind_steps = BUSY_TORUS_STEPS;
            }
            return;
        }
        // Changes reach tile 0 whenever they reach one that was not there yet.
        self.awake.0[0] &= !1;
        match &mut kernel.circuits[parity] {
            Circuit::Conway(logic) => kernel.simd.run(BlindSweep { logic, tiles: self }),
            Circuit::Totalistic(logic) => kernel.simd.run(BlindSweep { logic, tiles: self }),
            Circuit::Diagram(logic) => kernel.simd.run(BlindSweep { logic, tiles: self }),
        }
        (self.now, self.blind_steps) = (self.now ^ 1, self.blind_steps - 1);
    }

    /// Whether every tile of a torus is there, and so few sleep that watching them costs more than stepping them.
    fn is_busy_torus(&self) -> bool {
        let (width, height) = self.grid.size();
        self.wraps_whole
            && (width / 64) * (height / 64) == self.tiles.len() as i64 - 1
            && self.awake.count() * 8 >= self.tiles.len() * 7
    }

    fn step_watching(&mut self, kernel: &mut Kernel, parity: usize) {
        std::mem::swap(&mut self.awake, &mut self.stepping);
        self.awake.0.fill(0);
        if let Some(Set(fresh)) = self.fresh.take() {
            self.awake.0[..fresh.len()].copy_from_slice(&fresh);
        }
        self.busy = self.stepping.count();

        let mut changes = match &mut kernel.circuits[parity] {
            _ if self.depth > 1 => Vec::new(),
            Circuit::Conway(logic) => kernel.simd.run(Sweep { logic, tiles: self }),
            Circuit::Totalistic(logic) => kernel.simd.run(Sweep { logic, tiles: self }),
            Circuit::Diagram(logic) => kernel.simd.run(Sweep { logic, tiles: self }),
        };
        let (depth, (before, after)) = (self.depth, both(&mut self.cells, self.now));
        let mut step = |index: usize, after: &mut [Plane]| {
            let (around, before) = (around(&self.tiles[index], before, depth), &before[index * depth..][..depth]);
            kernel.simd.run(Single { kernel, parity, around, before, after })
        };
        if depth > 1 {
            let stepping = Set(self.stepping.0.iter().zip(&self.inner.0).map(|(a, b)| a & b).collect());
            changes.extend(stepping.iter().map(|index| (index, step(index, &mut after[index * depth..][..depth]))));
        }
        let (mut unmasked, mut changed_edges) = (Vec::new(), Vec::new());
        let is_due = |(_, edge): &(usize, &Edge)| self.stepping.0[edge.tile / 64] >> (edge.tile % 64) & 1 == 1;
        for (number, edge) in self.edges.iter().enumerate().filter(is_due) {
            unmasked.resize(depth, Plane::EMPTY);
            step(edge.tile, &mut unmasked);
            let touched = edge.write_inside(&unmasked, &mut after[edge.tile * depth..][..depth]);
            changes.push((edge.tile, touched));
            changed_edges.extend((touched != 0).then_some(number));
        }

        self.now ^= 1;
        for (index, touched) in changes {
            self.unsaved[self.now].add_if(index, touched != 0);
            self.wake(index, touched);
        }
        changed_edges.into_iter().for_each(|edge| self.copy_across(edge));
    }
}
