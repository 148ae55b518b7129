//! Runs a board. Its tree is what is shown, edited and saved, and tiles are only a way to step it.

use super::chooser::{Algorithm, Chooser};
use super::hashlife::{Halt, HashLife};
use super::kernel::{Kernel, Simd};
use super::rule::Rule;
use super::tiles::Tiles;
use super::tree::{Id, MAX_LEVEL, Store, StoreFull, Tree};

/// No board runs past this generation, which is about 1.3 x 10^36.
pub const MAX_GENERATION: u128 = 1 << 120;
/// On a long run, tiles stop this often to see whether the board has been seen before.
const CYCLE_CHECK_GENERATIONS: u128 = 256;

/// A board is a pattern at one generation under one rule. Its cells are in the store of a universe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Board {
    pub tree: Tree,
    pub generation: u128,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    StoreFull(#[from] StoreFull),
    #[error("the limit is generation 2^120, and 2^121 cells from the origin")]
    TooFar,
}

/// Later boards are compared with this one for some generations, to find a cycle (Brent's algorithm).
#[derive(Clone, Copy)]
struct CycleCheckpoint {
    board: Board,
    kept_for_generations: u128,
}

/// A runner steps one board. Several runners can share a store.
pub struct Runner {
    /// While tiles run, this board lags behind `generation`.
    board: Board,
    generation: u128,
    kernel: Kernel,
    tiles: Option<Tiles>,
    tile_bytes: usize,
    has_outgrown_tiles: bool,
    chooser: Chooser,
    target: u128,
    unfinished: Vec<Id>,
    checkpoint: Option<CycleCheckpoint>,
    /// This overrides the automatic choice, except on a bounded grid, which HashLife cannot run.
    pub wanted: Option<Algorithm>,
    last_used: Algorithm,
}

impl Runner {
    /// The store's futures must be those of the board's rule.
    pub fn new(board: Board, simd: Simd, tile_bytes: usize) -> Self {
        Self {
            board,
            generation: board.generation,
            kernel: Kernel::new(&board.rule, simd),
            tiles: None,
            tile_bytes,
            has_outgrown_tiles: false,
            chooser: Chooser::default(),
            target: 0,
            unfinished: Vec::new(),
            checkpoint: None,
            wanted: None,
            last_used: Algorithm::Tiles,
        }
    }

    /// Makes another runner with the same instructions and limits.
    pub fn sibling(&self, board: Board) -> Self {
        Self { last_used: self.last_used, ..Self::new(board, self.kernel.simd, self.tile_bytes) }
    }

    /// Returns the board as it was when [`Self::board`] last brought it up to date.
    pub fn last_board(&self) -> Board {
        self.board
    }

    pub fn generation(&self) -> u128 {
        self.generation
    }

    /// Returns the tiles if they are ahead of the tree and cheaper to show than a new tree.
    pub(super) fn busy_tiles(&self) -> Option<&Tiles> {
        self.tiles.as_ref().filter(|tiles| self.board.generation != self.generation && tiles.are_best_read_directly())
    }

    pub fn last_used(&self) -> Algorithm {
        self.last_used
    }

    pub fn board(&mut self, store: &mut Store) -> Result<Board, StoreFull> {
        if let Some(tiles) = self.tiles.as_mut().filter(|_| self.board.generation != self.generation) {
            self.board = Board { tree: tiles.tree(store)?, generation: self.generation, ..self.board };
        }
        Ok(self.board)
    }

    /// Returns the nodes that a garbage collection must keep.
    pub fn roots(&self, store: &Store) -> Vec<Id> {
        let unfinished = self.unfinished.iter().flat_map(|&node| [node, store.any_future(node)]);
        let boards =
            [Some(self.board), self.checkpoint.map(|it| it.board)].into_iter().flatten().map(|it| it.tree.root);
        unfinished.chain(boards).chain(self.tiles.iter().flat_map(Tiles::roots)).collect()
    }

    /// Works towards a generation until it is reached or the fuel is spent. A unit of fuel is about one tile's step.
    pub fn run(&mut self, store: &mut Store, target: u128, fuel: &mut i64) -> Result<(), RunError> {
        if target > MAX_GENERATION || self.board.tree.level > MAX_LEVEL + 1 {
            return Err(RunError::TooFar);
        } else if std::mem::replace(&mut self.target, target) != target {
            self.chooser.abandon();
        }
        while self.generation < target && *fuel > 0 {
            let left = target - self.generation;
            let before = *fuel;
            self.last_used = match self.wanted {
                _ if self.board.rule.grid.is_bounded() => Algorithm::Tiles,
                Some(algorithm) => algorithm,
                None => {
                    let max_tiles = if self.has_outgrown_tiles {
                        0
                    } else {
                        Tiles::capacity(self.tile_bytes, self.kernel.planes())
                    };
                    self.chooser.choose(store, self.board.tree, self.tiles.as_ref().map(Tiles::cost), max_tiles, left)
                }
            };
            let result = match self.last_used {
                Algorithm::Tiles => self.run_tiles(store, left, fuel),
                Algorithm::HashLife => self.run_hashlife(store, left, fuel),
            };
            self.chooser.spent(self.last_used, before - *fuel, self.generation == target);
            result?;
        }
        Ok(())
    }

    fn run_tiles(&mut self, store: &mut Store, left: u128, fuel: &mut i64) -> Result<(), StoreFull> {
        if self.tiles.as_ref().is_some_and(Tiles::needs_reload) {
            self.board(store)?;
            self.tiles = None;
            return Ok(());
        }
        let is_long = left > 256 * CYCLE_CHECK_GENERATIONS;
        let tiles = match &mut self.tiles {
            Some(tiles) => tiles,
            none => match Tiles::load(store, self.board.tree, &self.board.rule, self.tile_bytes) {
                Ok(tiles) => none.insert(tiles),
                Err(StoreFull) if self.wanted.is_none() && !self.board.rule.grid.is_bounded() => {
                    self.has_outgrown_tiles = true;
                    return Ok(());
                }
                Err(StoreFull) => return Err(StoreFull),
            },
        };
        let most = if is_long { CYCLE_CHECK_GENERATIONS - self.generation % CYCLE_CHECK_GENERATIONS } else { left };
        // Giving little fuel at a time lets the chooser see a pattern grow.
        let fuel_given = (*fuel).min(1 << 18);
        let mut unspent = (*fuel).min(1 << 18);
        self.generation += tiles.run(&mut self.kernel, self.generation, most, &mut unspent);
        *fuel -= fuel_given - unspent + 1;
        if is_long && self.generation.is_multiple_of(CYCLE_CHECK_GENERATIONS) {
            self.skip_cycles(store)?;
        }
        Ok(())
    }

    fn skip_cycles(&mut self, store: &mut Store) -> Result<(), StoreFull> {
        let board = self.board(store)?;
        let CycleCheckpoint { board: earlier, kept_for_generations } =
            *self.checkpoint.get_or_insert(CycleCheckpoint { board, kept_for_generations: 1 });
        let period = board.generation - earlier.generation;
        if period > 0 && earlier.tree == board.tree {
            self.generation += (self.target - self.generation) / period * period;
            self.board.generation = self.generation;
        } else if period >= kept_for_generations {
            self.checkpoint = Some(CycleCheckpoint { board, kept_for_generations: 2 * period });
        }
        Ok(())
    }

    /// Small steps go first, while the pattern is likely to be smaller.
    fn run_hashlife(&mut self, store: &mut Store, left: u128, fuel: &mut i64) -> Result<(), StoreFull> {
        let tree = self.board(store)?.tree;
        self.tiles = None;
        let exponent = left.trailing_zeros() as u8;
        let given = (*fuel).min(self.chooser.allowance());
        let kernel = &mut self.kernel;
        let unfinished = &mut self.unfinished;
        let mut unspent = given;
        let result =
            HashLife { store, kernel, unfinished, fuel: &mut unspent, exponent, is_odd: self.generation % 2 == 1 }
                .step(tree);
        *fuel -= given - unspent + i64::from(tree.level);
        match result {
            Ok(tree) => {
                self.generation += 1 << exponent;
                self.board = Board { tree, generation: self.generation, ..self.board };
                Ok(())
            }
            Err(Halt::OutOfFuel) => Ok(()),
            Err(Halt::StoreFull) => Err(StoreFull),
        }
    }
}
