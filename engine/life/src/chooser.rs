//! Picks the algorithm by trying.
//!
//! What tiles will cost is easy to predict, and what HashLife will cost is not. So HashLife gets an allowance, and
//! keeps the work for as long as it finishes within it. When it fails, tiles get a turn several times as long. All
//! amounts are fuel, so the choice is the same on every machine.

use serde::{Deserialize, Serialize};

use super::tiles::{MAX_TREE_LEVEL, TILE_LEVEL};
use super::tree::{LEAF_LEVEL, Store, Tree};

/// Work so small that it is not worth a trial: under a millisecond.
const TRIFLE: f64 = 20_000.0;
/// The shortest turn of the tiles: about a fifth of a second.
const TURN: f64 = 5_000_000.0;
/// Leaves that are fuller than this, and mostly unlike each other, are soup.
const SOUP_CELLS_PER_LEAF: f64 = 40.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Algorithm {
    Tiles,
    HashLife,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Record {
    #[default]
    Untried,
    Won,
    Lost,
}

#[derive(Default)]
pub struct Chooser {
    /// How HashLife has fared on this pattern.
    record: Record,
    /// What is left of its allowance, during a trial.
    allowance: Option<f64>,
    /// What tiles have spent in all, and what they must have spent before the next trial.
    on_tiles: f64,
    next_trial: f64,
    /// The pattern's size in tiles when last counted, and the fuel to go until it is worth counting again.
    counted: f64,
    next_count: f64,
}

impl Chooser {
    /// `tile_cost` is that of one generation, if the tiles are loaded. Otherwise `tree` is the present pattern.
    pub fn choose(
        &mut self,
        store: &Store,
        tree: Tree,
        tile_cost: Option<usize>,
        max_tiles: usize,
        generations: u128,
    ) -> Algorithm {
        if self.allowance.is_some() {
            return Algorithm::HashLife;
        }
        if tile_cost.is_none() && self.next_count <= 0.0 {
            let census = store.census(tree, TILE_LEVEL);
            (self.counted, self.next_count) = (census.all, 16.0 * census.distinct as f64 + 64.0);
        }
        if tile_cost.is_none() && (self.counted >= max_tiles as f64 / 2.0 || tree.level > MAX_TREE_LEVEL) {
            return Algorithm::HashLife;
        }
        let predicted = tile_cost.map_or(self.counted.max(1.0), |cost| cost as f64) * generations as f64;
        if predicted < TRIFLE || generations < 16 || self.on_tiles < self.next_trial {
            return Algorithm::Tiles;
        }
        if self.record == Record::Untried && is_soup(store, tree) {
            (self.record, self.next_trial) = (Record::Lost, self.on_tiles + TURN);
            return Algorithm::Tiles;
        }
        let allowance = match self.record {
            Record::Won => predicted,
            Record::Untried => predicted / 2.0,
            // Tiles will not finish in any useful time, so the two share the time equally.
            Record::Lost if predicted > 32.0 * self.on_tiles.max(TURN) => self.on_tiles.max(TURN),
            Record::Lost => predicted.min(self.on_tiles / 16.0),
        };
        self.next_trial = self.on_tiles + (2.0 * self.on_tiles).min(16.0 * allowance).max(TURN);
        self.allowance = Some(allowance);
        Algorithm::HashLife
    }

    /// Notes some work. `is_done` tells whether the wanted generation has been reached.
    pub fn spent(&mut self, algorithm: Algorithm, fuel: i64, is_done: bool) {
        self.next_count -= fuel as f64 + 1.0;
        match (algorithm, self.allowance.map(|allowance| allowance - fuel as f64)) {
            (Algorithm::Tiles, _) => (self.on_tiles, self.next_count) = (self.on_tiles + fuel as f64, 0.0),
            (_, Some(_)) if is_done => (self.record, self.allowance, self.next_trial) = (Record::Won, None, 0.0),
            (_, Some(left)) if left <= 0.0 => (self.record, self.allowance) = (Record::Lost, None),
            (_, left) => self.allowance = left,
        }
    }

    /// The most that HashLife may spend before the choice is made again.
    pub fn allowance(&self) -> i64 {
        self.allowance.map_or(i64::MAX, |allowance| (allowance as i64).max(1))
    }

    /// Ends a trial whose goal has been dropped.
    pub fn abandon(&mut self) {
        if self.allowance.take().is_some() {
            self.next_trial = self.on_tiles;
        }
    }
}

fn is_soup(store: &Store, tree: Tree) -> bool {
    let tiles = store.census(tree, TILE_LEVEL);
    let leaves = tiles.all * f64::from(1 << (2 * (TILE_LEVEL - LEAF_LEVEL)));
    tiles.distinct as f64 > tiles.all / 2.0 && store.population(tree).as_f64() > SOUP_CELLS_PER_LEAF * leaves
}
