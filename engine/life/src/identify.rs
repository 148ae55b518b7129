//! Finds out what a pattern is, by running it until it looks as it did.

use serde::{Deserialize, Serialize};

use super::format::apgcode;
use super::runner::{Board, RunError, Runner};
use super::tree::{Full, Id, Population, Store, Tree};
use super::{Point, Rect, Universe};

pub const MAX_PERIOD: u32 = 50_000;
/// A few seconds.
const MAX_FUEL: i64 = 60_000_000;
/// An apgcode compares every phase in every orientation, which bounds the objects that get one.
const MAX_CODED_CELLS: u32 = 2_000_000;
const MAX_CODED_SIDE: i128 = 10_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Identity {
    Empty,
    /// It is back after `period` generations, `dx` cells to the right and `dy` down.
    Repeats {
        period: u32,
        dx: i32,
        dy: i32,
        apgcode: Option<String>,
    },
    Dies {
        after: u32,
    },
    /// It never returns, but turns into something that repeats.
    Settles {
        period: u32,
    },
    Unknown {
        tried: u32,
    },
}

/// A spaceship's speed in lowest terms, as in `c/4`, `2c/7` or `(2,1)c/6`.
pub fn speed(period: u32, dx: i32, dy: i32) -> String {
    fn common(a: u32, b: u32) -> u32 {
        if b == 0 { a } else { common(b, a % b) }
    }
    let (long, short) = (dx.unsigned_abs().max(dy.unsigned_abs()), dx.unsigned_abs().min(dy.unsigned_abs()));
    let divisor = common(period, common(long, short));
    let cells = match long / divisor {
        long if short != 0 && short != long * divisor => format!("({long},{})", short / divisor),
        1 => String::new(),
        long => long.to_string(),
    };
    if period == divisor { format!("{cells}c") } else { format!("{cells}c/{}", period / divisor) }
}

#[derive(Clone, Copy)]
struct Phase {
    age: u32,
    tree: Tree,
    population: Population,
    bounds: Rect,
}

pub struct Identifier {
    runner: Runner,
    start: Board,
    first: Option<Phase>,
    /// The phase at the last power of two, to notice a cycle that the first is not part of.
    later: Option<Phase>,
    fuel: i64,
    /// Once the period is known, one more is run to find the shortest code.
    found: Option<(u32, Point)>,
    code: Option<String>,
    has_retried: bool,
}

impl Identifier {
    pub fn new(universe: &mut Universe, board: Board) -> Self {
        Self {
            runner: universe.runner_for(board),
            start: board,
            first: None,
            later: None,
            fuel: MAX_FUEL,
            found: None,
            code: None,
            has_retried: false,
        }
    }

    /// What a collection must keep.
    pub fn roots(&self, store: &Store) -> Vec<Id> {
        [self.start.tree]
            .into_iter()
            .chain(self.later.map(|it| it.tree))
            .map(|it| it.root)
            .chain(self.runner.roots(store))
            .collect()
    }

    /// Whether a full store is worth making room in: not if that was tried at this very generation.
    pub fn may_retry(&mut self) -> bool {
        !std::mem::replace(&mut self.has_retried, true)
    }

    /// `None` until it knows.
    pub fn work(&mut self, store: &mut Store, mut fuel: i64) -> Result<Option<Identity>, RunError> {
        while fuel > 0 {
            let before = fuel;
            let age = (self.runner.generation() - self.start.generation) as u32;
            let tree = self.runner.board(store)?.tree;
            let Some(bounds) = store.bounds(tree) else {
                return Ok(Some(if age == 0 { Identity::Empty } else { Identity::Dies { after: age } }));
            };
            let phase = Phase { age, tree, population: store.population(tree), bounds };
            if let Some(identity) = self.look_at(store, phase)? {
                return Ok(Some(identity));
            }
            // Looking costs more than stepping.
            fuel -= 200
                + phase.population.min(Population::new(1 << 20)).as_i64() * if self.found.is_some() { 8 } else { 1 }
                    / 2;
            let next = self.runner.generation() + 1;
            while self.runner.generation() < next {
                let mut plenty = MAX_FUEL;
                self.runner.run(store, next, &mut plenty)?;
                fuel -= MAX_FUEL - plenty;
            }
            (self.fuel, self.has_retried) = (self.fuel - (before - fuel), false);
        }
        Ok(None)
    }

    /// How far `phase` is from `earlier`, if it is the same again.
    fn recurs(&self, store: &mut Store, earlier: Phase, phase: Phase) -> Result<Option<Point>, Full> {
        let (by, period) = (phase.bounds.min - earlier.bounds.min, phase.age - earlier.age);
        let may_be = period > 0
            && (period % 2 == 0 || !self.start.rule.alternates())
            && (earlier.population, earlier.bounds.size()) == (phase.population, phase.bounds.size());
        Ok((may_be && store.moved(earlier.tree, by)? == phase.tree).then_some(by))
    }

    fn look_at(&mut self, store: &mut Store, phase: Phase) -> Result<Option<Identity>, Full> {
        let (first, later) = (*self.first.get_or_insert(phase), *self.later.get_or_insert(phase));
        if self.found.is_none() {
            self.found = self.recurs(store, first, phase)?.map(|by| (phase.age, by));
        }
        if let Some((period, by)) = self.found {
            let is_coded = phase.age == 2 * period || self.encode(store, phase, period);
            let prefix = match (period, by == Point::ORIGIN) {
                (1, true) => format!("xs{}", first.population),
                (_, is_still) => format!("x{}{period}", if is_still { 'p' } else { 'q' }),
            };
            let apgcode = self.code.as_ref().filter(|_| is_coded).map(|code| format!("{prefix}_{code}"));
            let identity = Identity::Repeats { period, dx: by.x as i32, dy: by.y as i32, apgcode };
            return Ok((!is_coded || phase.age == 2 * period).then_some(identity));
        } else if self.recurs(store, later, phase)?.is_some() {
            return Ok(Some(Identity::Settles { period: phase.age - later.age }));
        } else if phase.age.is_power_of_two() {
            self.later = Some(phase);
        }
        let is_hopeless = phase.age >= MAX_PERIOD || self.fuel <= 0 || phase.population > first.population * 10 + 1000;
        Ok(is_hopeless.then_some(Identity::Unknown { tried: phase.age }))
    }

    /// Tries a phase for the shortest code. False if this object gets none.
    fn encode(&mut self, store: &Store, phase: Phase, period: u32) -> bool {
        let (rule, size) = (self.start.rule, phase.bounds.size());
        let is_codable =
            self.code.is_some() || rule.states() == 2 && !rule.grid.is_bounded() && rule.table().is_isotropic();
        let cells = store.cells(phase.tree, MAX_CODED_CELLS / period.max(20));
        let Some(cells) = cells.filter(|_| is_codable && size.x.max(size.y) <= MAX_CODED_SIDE) else { return false };
        if !rule.alternates() || self.runner.generation().is_multiple_of(2) {
            let code = apgcode::shortest(&cells.into_iter().map(|cell| cell.0).collect::<Vec<_>>());
            self.code = self.code.take().into_iter().chain([code]).min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        }
        true
    }
}
