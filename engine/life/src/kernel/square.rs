//! Steps a square of 32 x 32 cells in registers, for HashLife's leaves.

use super::decay::{self, MAX_PLANES};
use super::logic::{Circuit, Logic, Row, Rows};
use super::vector::{FullVector, Vector};
use super::{Job, Kernel};
use crate::bitmap::Bitmap;

/// Vector `k` has rows `k`, `k + 4` and so on, a row in each half lane. So a row's neighbours are in the
/// neighbouring vectors. Rows leak into each other at the square's edge, which is never part of the result.
struct Square<V> {
    rows: [V; 6],
    next: [V; 4],
}

impl<V: Vector> Rows<V> for Square<V> {
    const COUNT: usize = 4;

    #[inline(always)]
    fn row(&self, index: usize) -> Row<V> {
        let cells = self.rows[index];
        [cells.shift_left::<1>(), cells, cells.shift_right::<1>()]
    }

    #[inline(always)]
    fn put(&mut self, index: usize, cells: V) {
        self.next[index] = cells;
    }
}

#[inline(always)]
fn step<V: FullVector>(logic: &mut impl Logic, [a, b, c, d]: [V; 4]) -> [V; 4] {
    let mut square = Square { rows: [d.halves_on(), a, b, c, d, a.halves_back()], next: [a; 4] };
    logic.sweep(&mut square);
    square.next
}

#[inline(always)]
fn step_any<V: FullVector>(circuit: &mut Circuit, cells: [V; 4]) -> [V; 4] {
    match circuit {
        Circuit::Conway(logic) => step(logic, cells),
        Circuit::Totalistic(logic) => step(logic, cells),
        Circuit::Diagram(logic) => step(logic, cells),
    }
}

#[inline(always)]
fn join<V: FullVector>(quarters: [&Bitmap; 4]) -> [V; 4] {
    let mut cells = [V::splat(0); 4];
    for (k, cells) in cells.iter_mut().enumerate() {
        *cells = V::zip([quarters[0].0[k], quarters[1].0[k], quarters[2].0[k], quarters[3].0[k]]);
    }
    cells
}

#[inline(always)]
fn centre<V: FullVector>(cells: [V; 4]) -> Bitmap {
    let middles = |lane: u64| lane >> 8 & 0xffff | lane >> 24 & 0xffff_0000;
    let mut bitmap = Bitmap::EMPTY;
    for (word, cells) in bitmap.0.iter_mut().zip(cells) {
        let lanes = cells.lanes();
        *word = middles(lanes[1]) | middles(lanes[2]) << 32;
    }
    bitmap
}

/// This job returns the middle of four two-state bitmaps after at most eight generations.
pub struct StepSquare<'a> {
    pub kernel: &'a mut Kernel,
    pub quarters: [&'a Bitmap; 4],
    pub generations: usize,
    pub parity: usize,
}

impl Job for StepSquare<'_> {
    type Output = Bitmap;

    #[inline(always)]
    fn run<V: FullVector>(self) -> Bitmap {
        let mut cells = join::<V>(self.quarters);
        if let [Circuit::Conway(logic), Circuit::Conway(_)] = &mut self.kernel.circuits {
            for _ in 0..self.generations {
                cells = step(logic, cells);
            }
            return centre(cells);
        }
        for generation in self.parity..self.parity + self.generations {
            cells = step_any(&mut self.kernel.circuits[generation % 2], cells);
        }
        centre(cells)
    }
}

/// This job does what [`StepSquare`] does for a Generations rule, with one bitmap for each plane.
pub struct StepMultiStateSquare<'a> {
    pub kernel: &'a mut Kernel,
    pub quarters: &'a [[Bitmap; MAX_PLANES]; 4],
    pub generations: usize,
}

impl Job for StepMultiStateSquare<'_> {
    type Output = [Bitmap; MAX_PLANES];

    #[inline(always)]
    fn run<V: FullVector>(self) -> Self::Output {
        let depth = self.kernel.planes();
        let [nw, ne, sw, se] = self.quarters;
        let mut cells = [[V::splat(0); MAX_PLANES]; 4];
        for plane in 0..depth {
            [cells[0][plane], cells[1][plane], cells[2][plane], cells[3][plane]] =
                join([&nw[plane], &ne[plane], &sw[plane], &se[plane]]);
        }
        for _ in 0..self.generations {
            let next = step_any(&mut self.kernel.circuits[0], [cells[0][0], cells[1][0], cells[2][0], cells[3][0]]);
            for (planes, would_live) in cells.iter_mut().zip(next) {
                decay::step(&mut planes[..depth], would_live, self.kernel.states);
            }
        }
        let mut result = [Bitmap::EMPTY; MAX_PLANES];
        for (plane, bitmap) in result.iter_mut().enumerate().take(depth) {
            *bitmap = centre([cells[0][plane], cells[1][plane], cells[2][plane], cells[3][plane]]);
        }
        result
    }
}
