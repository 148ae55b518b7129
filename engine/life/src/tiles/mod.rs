//! Steps a pattern one generation at a time, in tiles of 64 x 64 cells.
//!
//! A tile has its cells twice, for even and for odd generations. It sleeps while it and the cells around it are as
//! they were two generations ago, so still lifes and blinkers cost nothing.

mod edge;
mod exchange;
mod sweep;

use edge::Edge;
use rustc_hash::FxHashMap;

use super::bitmap::ones;
use super::kernel::Kernel;
use super::kernel::tile::{Plane, Touched};
use super::rule::Grid;
use super::tree::Tree;
use super::{Point, Rect};

pub const TILE_LEVEL: u8 = 6;
/// Tiles count cells in an `i64`.
pub const MAX_TREE_LEVEL: u8 = 62;
/// The tile in the middle of a [`Touched`].
const ITSELF: Touched = 1 << 4;

/// Column and row, in tiles.
type Place = (i64, i64);

#[derive(Clone, Copy, Default)]
struct Tile {
    /// The 3 x 3 tiles around it in reading order. Tile 0 is always empty, and stands for those not made yet.
    around: [u32; 9],
    missing: Touched,
}

/// One bit for each tile.
#[derive(Clone, Default)]
struct Set(Vec<u64>);

impl Set {
    #[inline(always)]
    fn add_if(&mut self, tile: usize, condition: bool) {
        self.0[tile / 64] |= u64::from(condition) << (tile % 64);
    }

    fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(word, &bits)| ones(bits).map(move |bit| word * 64 + bit))
    }
}

pub struct Tiles {
    grid: Grid,
    /// Whether the grid is a torus of whole tiles, whose edges are simply each other's neighbours.
    wraps_whole: bool,
    /// Planes to a tile.
    depth: usize,
    /// Which of each pair below is the present generation.
    now: usize,
    cells: [Vec<Plane>; 2],
    /// The cells as they last went into the store, and the tiles that have changed since.
    trees: [Tree; 2],
    unsaved: [Set; 2],
    tiles: Vec<Tile>,
    places: Vec<Place>,
    by_place: FxHashMap<Place, u32>,
    /// The tiles that lie inside the grid, clear of its edge. Those that are neither here nor in `edges` are beyond it.
    inner: Set,
    edges: Vec<Edge>,
    /// Those to step next, and those being stepped.
    awake: Set,
    stepping: Set,
    /// The tiles that were loaded, until their second step: the generation before theirs is unknown.
    fresh: Option<Set>,
    /// For how many more generations the tiles that are awake will do.
    blind_steps: usize,
    loaded: usize,
    max_tiles: usize,
    /// Tiles stepped in the last generation.
    busy: usize,
}

fn area_of((x, y): Place) -> Rect {
    Rect::sized(Point::new(i128::from(x) * 64, i128::from(y) * 64), Point::new(64, 64))
}

impl Tiles {
    /// How many tiles fit in some memory. Growing needs their vectors twice over.
    pub fn capacity(max_bytes: usize, depth: usize) -> usize {
        (max_bytes / (2 * (2 * depth * size_of::<Plane>() + 100))).max(64)
    }

    /// What one generation costs at present, in fuel.
    pub fn cost(&self) -> usize {
        self.busy * self.depth + self.awake.0.len() / 32 + 1
    }

    /// Whether so many tiles have been made that most may be empty again, as in a spaceship's wake.
    pub fn is_littered(&self) -> bool {
        self.tiles.len() > (2 * self.loaded + 1024).min(self.max_tiles)
    }

    fn neighbour(&self, (x, y): Place, direction: usize) -> Place {
        let (width, height) = self.grid.size();
        let wrap = |at: i64, side: i64| {
            if self.wraps_whole && side != 0 { (at + side / 128).rem_euclid(side / 64) - side / 128 } else { at }
        };
        (wrap(x + direction as i64 % 3 - 1, width), wrap(y + direction as i64 / 3 - 1, height))
    }

    /// The tile at a place, which is made if there is none.
    fn tile_at(&mut self, place: Place) -> usize {
        if let Some(&index) = self.by_place.get(&place) {
            return index as usize;
        }
        let index = self.add_tile(place);
        self.by_place.insert(place, index as u32);
        for direction in 0..9 {
            let Some(&other) = self.by_place.get(&self.neighbour(place, direction)) else { continue };
            for (from, direction, to) in [(index, direction, other), (other as usize, 8 - direction, index as u32)] {
                self.tiles[from].around[direction] = to;
                self.tiles[from].missing &= !(1 << direction);
            }
        }
        let (area, grid) = (area_of(place), self.grid.area());
        let with_margin = Rect { min: area.min - Point::new(1, 1), end: area.end + Point::new(1, 1) };
        if self.wraps_whole || with_margin.overlap(grid) == Some(with_margin) {
            self.inner.add_if(index, true);
        } else if let Some(inside) = area.overlap(grid) {
            self.edges.push(Edge::new(index, inside, self.grid));
        }
        index
    }

    fn add_tile(&mut self, place: Place) -> usize {
        let index = self.tiles.len();
        self.tiles.push(Tile { around: [0; 9], missing: 0o777 });
        self.places.push(place);
        self.cells.iter_mut().for_each(|cells| cells.resize((index + 1) * self.depth, Plane::EMPTY));
        let [even, odd] = &mut self.unsaved;
        for set in [even, odd, &mut self.inner, &mut self.awake, &mut self.stepping] {
            set.0.resize(index / 64 + 1, 0);
        }
        index
    }

    /// Has the tiles that a change touches stepped next.
    fn wake(&mut self, tile: usize, touched: Touched) {
        for direction in ones(touched.into()) {
            let neighbour = match self.tiles[tile].around[direction] {
                0 => self.tile_at(self.neighbour(self.places[tile], direction)),
                neighbour => neighbour as usize,
            };
            self.awake.add_if(neighbour, true);
        }
    }

    /// Steps until `most` generations have passed, the fuel is spent or the tiles are littered, and returns how many
    /// have passed: at least one.
    pub fn run(&mut self, kernel: &mut Kernel, generation: u128, most: u128, fuel: &mut i64) -> u128 {
        let mut passed = 0;
        loop {
            if self.fresh.is_none() && self.awake.0.iter().all(|&word| word == 0) {
                self.now ^= ((most - passed) % 2) as usize;
                return most;
            }
            self.step(kernel, ((generation + passed) % 2) as usize);
            passed += 1;
            *fuel -= self.cost() as i64;
            if passed == most || *fuel <= 0 || self.is_littered() {
                return passed;
            }
        }
    }
}
