//! A board that runs. The tree is what is shown, edited and saved; tiles are a way to step it.

use super::chooser::{Algorithm, Chooser};
use super::hashlife::{Halt, HashLife};
use super::kernel::{Kernel, Simd};
use super::rule::Rule;
use super::tiles::Tiles;
use super::tree::{Full, Id, MAX_LEVEL, Store, Tree};

/// The last generation that can be reached, about 1.3 x 10^36.
pub const MAX_GENERATION: u128 = 1 << 120;
/// On a long run, tiles stop this often to see whether the board has been seen before.
const LANDMARK_GENERATIONS: u128 = 256;

/// A pattern at a moment under a rule. Its cells are in some universe's store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Board {
    pub tree: Tree,
    pub generation: u128,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Full(#[from] Full),
    #[error("the limit is generation 2^120, and 2^121 cells from the origin")]
    TooFar,
}

/// An earlier board, and for how long to compare with it (Brent's cycle detection).
#[derive(Clone, Copy)]
struct Landmark {
    board: Board,
    patience: u128,
}

/// What steps one board. Several can share a store.
pub struct Runner {
    /// Behind `generation` while tiles run.
    board: Board,
    generation: u128,
    kernel: Kernel,
    tiles: Option<Tiles>,
    tile_bytes: usize,
    has_outgrown_tiles: bool,
    chooser: Chooser,
    target: u128,
    unfinished: Vec<Id>,
    landmark: Option<Landmark>,
    /// Overrides the automatic choice. HashLife cannot run a bounded grid.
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
            landmark: None,
            wanted: None,
            last_used: Algorithm::Tiles,
        }
    }

    /// Another runner with the same instructions and limits.
    pub fn sibling(&self, board: Board) -> Self {
        Self { last_used: self.last_used, ..Self::new(board, self.kernel.simd, self.tile_bytes) }
    }

    /// The board as it was when last asked for.
    pub fn last_board(&self) -> Board {
        self.board
    }

    pub fn generation(&self) -> u128 {
        self.generation
    }

    /// The tiles, if they are ahead of the tree and the cheaper to show.
    pub(super) fn busy_tiles(&self) -> Option<&Tiles> {
        self.tiles.as_ref().filter(|tiles| self.board.generation != self.generation && tiles.are_best_read_directly())
    }

    pub fn last_used(&self) -> Algorithm {
        self.last_used
    }

    pub fn board(&mut self, store: &mut Store) -> Result<Board, Full> {
        if let Some(tiles) = self.tiles.as_mut().filter(|_| self.board.generation != self.generation) {
            self.board = Board { tree: tiles.tree(store)?, generation: self.generation, ..self.board };
        }
        Ok(self.board)
    }

    /// What a collection must keep.
    pub fn roots(&self, store: &Store) -> Vec<Id> {
        let unfinished = self.unfinished.iter().flat_map(|&node| [node, store.any_future(node)]);
        let boards = [Some(self.board), self.landmark.map(|it| it.board)].into_iter().flatten().map(|it| it.tree.root);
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
            let (left, before) = (target - self.generation, *fuel);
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

    fn run_tiles(&mut self, store: &mut Store, left: u128, fuel: &mut i64) -> Result<(), Full> {
        if self.tiles.as_ref().is_some_and(Tiles::is_littered) {
            self.board(store)?;
            self.tiles = None;
            return Ok(());
        }
        let is_long = left > 256 * LANDMARK_GENERATIONS;
        let tiles = match &mut self.tiles {
            Some(tiles) => tiles,
            none => match Tiles::load(store, self.board.tree, &self.board.rule, self.tile_bytes) {
                Ok(tiles) => none.insert(tiles),
                Err(Full) if self.wanted.is_none() && !self.board.rule.grid.is_bounded() => {
                    self.has_outgrown_tiles = true;
                    return Ok(());
                }
                Err(Full) => return Err(Full),
            },
        };
        let most = if is_long { LANDMARK_GENERATIONS - self.generation % LANDMARK_GENERATIONS } else { left };
        // A short leash lets the chooser see a pattern grow.
        let (leash, mut unspent) = ((*fuel).min(1 << 18), (*fuel).min(1 << 18));
        self.generation += tiles.run(&mut self.kernel, self.generation, most, &mut unspent);
        *fuel -= leash - unspent + 1;
        if is_long && self.generation.is_multiple_of(LANDMARK_GENERATIONS) {
            self.skip_cycles(store)?;
        }
        Ok(())
    }

    fn skip_cycles(&mut self, store: &mut Store) -> Result<(), Full> {
        let board = self.board(store)?;
        let Landmark { board: earlier, patience } = *self.landmark.get_or_insert(Landmark { board, patience: 1 });
        let period = board.generation - earlier.generation;
        if period > 0 && earlier.tree == board.tree {
            self.generation += (self.target - self.generation) / period * period;
            self.board.generation = self.generation;
        } else if period >= patience {
            self.landmark = Some(Landmark { board, patience: 2 * period });
        }
        Ok(())
    }

    /// Small steps go first, while the pattern is likely to be smaller.
    fn run_hashlife(&mut self, store: &mut Store, left: u128, fuel: &mut i64) -> Result<(), Full> {
        let tree = self.board(store)?.tree;
        self.tiles = None;
        let (exponent, given) = (left.trailing_zeros() as u8, (*fuel).min(self.chooser.allowance()));
        let (kernel, unfinished, mut unspent) = (&mut self.kernel, &mut self.unfinished, given);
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
            Err(Halt::Full) => Err(Full),
        }
    }
}
