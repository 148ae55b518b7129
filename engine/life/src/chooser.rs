//! Chooses between tiles and HashLife by trying them.
//!
//! The cost of tiles is easy to predict, and that of HashLife is not. So HashLife gets an allowance, and keeps the work
//! for as long as it finishes within it. When it fails, tiles get a turn several times as long. All amounts are fuel, a
//! count of work in which one unit is about one step of one tile, so the choice is the same on every machine.

use serde::{Deserialize, Serialize};

use super::tiles::{MAX_TREE_LEVEL, TILE_LEVEL};
use super::tree::{LEAF_LEVEL, Store, Tree};

/// Less work than this takes under a millisecond, and is not worth a trial.
const MIN_TRIAL_FUEL: f64 = 20_000.0;
/// The tiles' shortest turn takes about a fifth of a second.
const MIN_TILES_TURN_FUEL: f64 = 5_000_000.0;
/// A pattern counts as random soup if its leaves are fuller than this and mostly differ from each other.
const SOUP_CELLS_PER_LEAF: f64 = 40.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Algorithm {
    Tiles,
    HashLife,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum TrialOutcome {
    #[default]
    Untried,
    Won,
    Lost,
}

#[derive(Default)]
pub struct Chooser {
    /// This says how HashLife's last trial on this pattern went.
    last_trial: TrialOutcome,
    /// During a trial, HashLife may still spend this much.
    allowance: Option<f64>,
    /// The next trial starts when the fuel spent on tiles reaches `next_trial`.
    fuel_on_tiles: f64,
    next_trial: f64,
    /// The pattern had this many tiles when last counted. It is counted again after `next_count` more fuel.
    counted_tiles: f64,
    next_count: f64,
}

impl Chooser {
    /// `tile_cost` is the cost of one generation if the tiles are loaded. Otherwise `tree` is the present pattern.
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
            self.counted_tiles = census.all;
            self.next_count = 16.0 * census.distinct as f64 + 64.0;
        }
        if tile_cost.is_none() && (self.counted_tiles >= max_tiles as f64 / 2.0 || tree.level > MAX_TREE_LEVEL) {
            return Algorithm::HashLife;
        }
        let predicted = tile_cost.map_or(self.counted_tiles.max(1.0), |cost| cost as f64) * generations as f64;
        if predicted < MIN_TRIAL_FUEL || generations < 16 || self.fuel_on_tiles < self.next_trial {
            return Algorithm::Tiles;
        }
        if self.last_trial == TrialOutcome::Untried && is_soup(store, tree) {
            self.last_trial = TrialOutcome::Lost;
            self.next_trial = self.fuel_on_tiles + MIN_TILES_TURN_FUEL;
            return Algorithm::Tiles;
        }
        let allowance = match self.last_trial {
            TrialOutcome::Won => predicted,
            TrialOutcome::Untried => predicted / 2.0,
            // Tiles will not finish in any useful time, so the two share the time equally.
            TrialOutcome::Lost if predicted > 32.0 * self.fuel_on_tiles.max(MIN_TILES_TURN_FUEL) => {
                self.fuel_on_tiles.max(MIN_TILES_TURN_FUEL)
            }
            TrialOutcome::Lost => predicted.min(self.fuel_on_tiles / 16.0),
        };
        self.next_trial =
            self.fuel_on_tiles + (2.0 * self.fuel_on_tiles).min(16.0 * allowance).max(MIN_TILES_TURN_FUEL);
        self.allowance = Some(allowance);
        Algorithm::HashLife
    }

    /// Records work that has been done. `is_done` tells whether the wanted generation has been reached.
    pub fn spent(&mut self, algorithm: Algorithm, fuel: i64, is_done: bool) {
        self.next_count -= fuel as f64 + 1.0;
        match (algorithm, self.allowance.map(|allowance| allowance - fuel as f64)) {
            (Algorithm::Tiles, _) => {
                self.fuel_on_tiles += fuel as f64;
                self.next_count = 0.0;
            }
            (_, Some(_)) if is_done => {
                self.last_trial = TrialOutcome::Won;
                self.allowance = None;
                self.next_trial = 0.0;
            }
            (_, Some(left)) if left <= 0.0 => {
                self.last_trial = TrialOutcome::Lost;
                self.allowance = None;
            }
            (_, left) => self.allowance = left,
        }
    }

    /// Returns the most that HashLife may spend before the choice is made again.
    pub fn allowance(&self) -> i64 {
        self.allowance.map_or(i64::MAX, |allowance| (allowance as i64).max(1))
    }

    /// Ends a trial whose goal has been dropped.
    pub fn abandon(&mut self) {
        if self.allowance.take().is_some() {
            self.next_trial = self.fuel_on_tiles;
        }
    }
}

fn is_soup(store: &Store, tree: Tree) -> bool {
    let tiles = store.census(tree, TILE_LEVEL);
    let leaves = tiles.all * f64::from(1 << (2 * (TILE_LEVEL - LEAF_LEVEL)));
    tiles.distinct as f64 > tiles.all / 2.0 && store.population(tree).as_f64() > SOUP_CELLS_PER_LEAF * leaves
}
