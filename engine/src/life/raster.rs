//! Turns a part of a tree into pixels, at a cost that depends on that part alone.

use serde::{Deserialize, Serialize};

use super::bitmap::ones;
use super::kernel::decay;
use super::tree::{Id, LEAF_LEVEL, Store, Tree};
use super::{Point, Rect};

pub type Rgb = [u8; 3];

/// How strong the faintest pixel with a cell in it is, so that zooming out never hides a cell.
const FAINTEST: f32 = 0.45;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Colours {
    pub dead: Rgb,
    pub alive: Rgb,
    /// That of a cell which has just begun to die. It fades from there.
    pub dying: Rgb,
}

impl Default for Colours {
    fn default() -> Self {
        Self { dead: [255; 3], alive: [220, 38, 38], dying: [217, 140, 20] }
    }
}

pub fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    [0, 1, 2].map(|at| (f32::from(from[at]) + (f32::from(to[at]) - f32::from(from[at])) * share + 0.5) as u8)
}

impl Colours {
    /// The colour of each shade of a window of this level.
    pub fn palette(&self, level: u8, states: u16) -> [Rgb; 256] {
        std::array::from_fn(|shade| match shade {
            0 => self.dead,
            _ if level > 0 => mix(self.dead, self.alive, (FAINTEST + (shade as f32 / 255.0).sqrt() * 0.75).min(1.0)),
            1 => self.alive,
            _ => mix(self.dying, self.dead, 0.85 * ((shade - 2) as f32 / f32::from(states.max(3) - 2)).min(1.0)),
        })
    }
}

/// A grid of pixels over the plane, each a square of 2^`level` cells a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// The first cell of the first pixel.
    pub corner: Point,
    pub level: u8,
    pub width: usize,
    pub height: usize,
}

impl Window {
    /// The pixels that touch an area.
    pub fn over(area: Rect, level: u8) -> Self {
        let count = |min: i128, end: i128| (((end - 1) >> level) - (min >> level) + 1) as usize;
        let corner = Point::new(area.min.x >> level << level, area.min.y >> level << level);
        Self { corner, level, width: count(area.min.x, area.end.x), height: count(area.min.y, area.end.y) }
    }

    /// Calls `plot` with the index and the shade of each pixel that is not empty. At level 0 a shade is a state;
    /// otherwise it is a density, from 1 to 255.
    pub fn draw(&self, store: &Store, tree: Tree, mut plot: impl FnMut(usize, u8)) {
        let size = Point::new((self.width as i128) << self.level, (self.height as i128) << self.level);
        // The root lies about the origin, so its quarters are the largest nodes that fit the grid of pixels.
        let level = self.level.clamp(LEAF_LEVEL, tree.level - 1);
        store.visit(tree, level, Rect::sized(self.corner, size), &mut |corner, node| {
            let (x, y) = (
                ((corner.x - self.corner.x) >> self.level) as isize,
                ((corner.y - self.corner.y) >> self.level) as isize,
            );
            match self.level {
                0 => self.draw_cells(store, node, x, y, &mut plot),
                1..LEAF_LEVEL => self.draw_blocks(store, node, x, y, &mut plot),
                _ => {
                    let density = store.density(node, level) / 4f64.powi((self.level - level).into());
                    plot(y as usize * self.width + x as usize, ((density * 255.0) as u8).max(1));
                }
            }
        });
    }

    /// Which of `count` pixels from `start` on lie within `0..end`.
    fn clip(start: isize, count: isize, end: usize) -> std::ops::Range<usize> {
        (-start).max(0) as usize..(end as isize - start).min(count) as usize
    }

    #[inline]
    fn draw_cells(&self, store: &Store, leaf: Id, x: isize, y: isize, plot: &mut impl FnMut(usize, u8)) {
        let (cells, columns) = (store.occupied(leaf), Self::clip(x, 16, self.width));
        let planes = store.planes(leaf).nth(1).map(|_| store.all_planes(leaf));
        let (mask, rows) = ((1u64 << columns.end) - (1 << columns.start), Self::clip(y, 16, self.height));
        for (k, word) in cells.0.into_iter().enumerate() {
            for bit in ones(word & (mask * 0x0001_0001_0001_0001)) {
                let (column, row) = (bit % 16, bit / 16 * 4 + k);
                if rows.contains(&row) {
                    let bits = |planes: &[_; decay::MAX_PLANES]| {
                        planes
                            .iter()
                            .enumerate()
                            .map(|(at, it): (_, &super::bitmap::Bitmap)| ((it.0[k] >> bit & 1) as u16) << at)
                            .sum()
                    };
                    let at = (y + row as isize) * self.width as isize + x + column as isize;
                    plot(at as usize, planes.as_ref().map_or(1, |planes| decay::from_bits(bits(planes))));
                }
            }
        }
    }

    #[inline]
    fn draw_blocks(&self, store: &Store, leaf: Id, x: isize, y: isize, plot: &mut impl FnMut(usize, u8)) {
        let (cells, side) = (store.occupied(leaf), 1 << self.level);
        let columns = Self::clip(x, 16 >> self.level, self.width);
        for row in Self::clip(y, 16 >> self.level, self.height) {
            // The block's rows side by side, so that one mask picks a whole block.
            let band = (0..side).fold(0u128, |band, line| band << 16 | u128::from(cells.row(row * side + line)));
            let mask = ((1 << side) - 1) * (u128::MAX / 0xffff);
            let mut any = (0..side).fold(0, |any, line| any | u32::from(cells.row(row * side + line)));
            while any != 0 {
                let column = any.trailing_zeros() as usize >> self.level;
                any &= u32::MAX << ((column + 1) * side);
                if columns.contains(&column) {
                    let count = (band >> (column * side) & mask).count_ones();
                    let at = (y + row as isize) * self.width as isize + x + column as isize;
                    plot(at as usize, ((count * 255) >> (2 * self.level)) as u8);
                }
            }
        }
    }
}
