//! A position's value and its moves' weights, from a small network over line patterns.
//!
//! Each empty point adds up the weights of its four patterns, and keeps the sums that are above zero. Those are the
//! point's units. A move's weight comes from the units of its point, and the value from the sum of all points' units.
//! That sum is brought up to date only when it is asked for, so forced moves cost nothing here.
//!
//! The network is fitted on the standard board. On every board the sum therefore starts from that of the empty standard
//! board, and only the stones change it.

use std::sync::Arc;

use wide::{i16x8, i32x4};

use super::features::{PATTERN, PATTERNS, Patterns, REACH, nearness};
use super::points::Points;
use super::position::{AROUND, Position, SPAN_MIDDLE, Step};
use super::score::{MAX_ESTIMATE, SCORE_PER_NAT, Score};
use super::weights::{HIDDEN, LANES, Lanes, PATTERN_UNIT, POLICY_SHIFT, POOL_SCALE, Row, WIDTH, Weights};
use crate::point::SLOTS;
use crate::{Point, Rule, Size};

const ROWS: usize = PATTERNS.next_power_of_two();

/// The state after a stone, and how to go back from it.
#[derive(Clone, Copy)]
struct Frame {
    key: u64,
    /// The stones have changed the sum of the units by this much.
    sum: Lanes,
    /// [`Evaluation::changes`] had this length before the stone was added.
    changes: usize,
}

pub struct Evaluation {
    weights: Arc<Weights>,
    size: Size,
    patterns: [[u16; 4]; SLOTS],
    /// This is the sum of the units of the empty standard board.
    empty_sum: [i32; LANES],
    /// There is one frame for the empty board, and one for each stone.
    frames: Vec<Frame>,
    /// This undo log has each changed point, with the patterns that it had before.
    changes: Vec<(u16, [u16; 4])>,
}

#[inline]
fn lanes_from(value: impl Fn(usize) -> i16x8) -> Lanes {
    std::array::from_fn(value)
}

#[inline]
fn row(rows: &[Row], pattern: u16) -> &Lanes {
    &rows[usize::from(pattern) % ROWS].0
}

#[inline]
fn units(rows: &[Row], patterns: [u16; 4]) -> Lanes {
    let [a, b, c, d] = patterns.map(|pattern| row(rows, pattern));
    lanes_from(|at| (a[at] + b[at] + c[at] + d[at]).max(i16x8::ZERO))
}

fn empty_patterns(size: Size) -> [[u16; 4]; SLOTS] {
    let empty = Position::new(Rule::Freestyle, size);
    let mut patterns = [[0; 4]; SLOTS];
    for point in size.points() {
        patterns[point.index()] = empty.patterns(point);
    }
    patterns
}

impl Evaluation {
    pub fn new(weights: Arc<Weights>) -> Self {
        let size = Size::STANDARD;
        let patterns = empty_patterns(size);
        let mut empty_sum = [0; LANES];
        for point in size.points() {
            let units = units(&weights.rows, patterns[point.index()]).map(i16x8::to_array);
            empty_sum.iter_mut().zip(units.as_flattened()).for_each(|(sum, &unit)| *sum += i32::from(unit));
        }
        let frames = vec![Frame { key: 0, sum: Lanes::default(), changes: 0 }];
        Self { weights, size, patterns, empty_sum, frames, changes: Vec::new() }
    }

    #[cold]
    fn change_board(&mut self, size: Size) {
        self.size = size;
        self.patterns = empty_patterns(size);
        self.frames.truncate(1);
        self.changes.clear();
    }

    fn catch_up_with(&mut self, position: &Position) {
        if position.size() != self.size {
            self.change_board(position.size());
        }
        let steps = position.steps();
        while let [_, .., last] = &self.frames[..]
            && steps.get(self.frames.len() - 1).is_none_or(|step| step.key != last.key)
        {
            for (index, patterns) in self.changes.drain(last.changes..) {
                self.patterns[usize::from(index) % SLOTS] = patterns;
            }
            self.frames.pop();
        }
        for step in &steps[self.frames.len()..] {
            self.add(step, &PATTERN);
        }
    }

    fn add(&mut self, step: &Step, table: &Patterns) {
        let rows = &self.weights.rows[..ROWS];
        let middle = step.point.index();
        let changes = self.changes.len();
        let before = &self.frames[self.frames.len() - 1].sum;
        let covered = units(rows, self.patterns[middle]);
        let mut sum = lanes_from(|at| before[at] - covered[at]);
        self.changes.push((middle as u16, std::mem::take(&mut self.patterns[middle])));

        for (direction, (span, around)) in step.spans.into_iter().zip(&AROUND[middle]).enumerate() {
            let near = (span >> (2 * (SPAN_MIDDLE - REACH))) as u32;
            let mut empty = !(near | near >> 1) & 0x15555;
            while empty != 0 {
                let bit = empty.trailing_zeros();
                empty &= empty - 1;
                let index = around[bit as usize / 2 + 1];
                let patterns = &mut self.patterns[usize::from(index) % SLOTS];
                let new = table.of((span >> (bit + 2 * (SPAN_MIDDLE - 2 * REACH))) as usize);
                self.changes.push((index, *patterns));
                let [old, b, c, d] = [0, 1, 2, 3].map(|turn| row(rows, patterns[(direction + turn) % 4]));
                patterns[direction] = new;
                let new = row(rows, new);
                // max(others + x, 0) is others + max(x, -others), and `others` cancels.
                sum = lanes_from(|at| {
                    let floor = i16x8::ZERO - b[at] - c[at] - d[at];
                    sum[at] + new[at].max(floor) - old[at].max(floor)
                });
            }
        }
        self.frames.push(Frame { key: step.key, sum, changes });
    }

    /// Estimates the position's score for the player to move.
    pub fn value(&mut self, position: &Position) -> Score {
        self.catch_up_with(position);
        let heads = &self.weights.heads;
        let [own, other] = position.sides().map(|it| position.best_threat(it) as usize);
        let sums = self.frames[self.frames.len() - 1].sum.map(i16x8::to_array);
        let sums = sums.as_flattened();
        let turn = position.turn() as usize * WIDTH;
        let inputs: [f32; LANES] = std::array::from_fn(|lane| {
            (self.empty_sum[lane] + i32::from(sums[lane])).max(0) as f32 * (POOL_SCALE / PATTERN_UNIT)
        });
        let mut hidden: [f32; HIDDEN] =
            std::array::from_fn(|at| heads.by_best[0][own][at] + heads.by_best[1][other][at]);
        for (lane, weights) in heads.hidden.iter().enumerate() {
            let input = inputs[(lane + turn) % LANES];
            hidden.iter_mut().zip(weights).for_each(|(unit, weight)| *unit += input * weight);
        }
        let mut parts = [0.0; 4];
        for (units, weights) in hidden.as_chunks::<4>().0.iter().zip(heads.value.as_chunks::<4>().0) {
            parts = std::array::from_fn(|at| parts[at] + if units[at] > 0.0 { units[at] } else { 0.0 } * weights[at]);
        }
        ((parts.iter().sum::<f32>() * SCORE_PER_NAT as f32) as Score).clamp(-MAX_ESTIMATE, MAX_ESTIMATE)
    }

    /// Calls `report` with each of `moves` and its weight, the logarithm of its chance to be the best move.
    #[inline]
    pub fn weigh(&mut self, position: &Position, moves: Points, mut report: impl FnMut(Point, i32)) {
        self.catch_up_with(position);
        let rows = &self.weights.rows[..ROWS];
        let policy = &self.weights.policies[position.urgency()];
        let weights = &policy.units[position.turn() as usize];
        let [own, other] = position.sides();
        let (last, before) = (position.recent(0), position.recent(1));
        // `for_each` goes through `Points::fold`, which is quicker than the `next` that a loop would call.
        moves.for_each(|point| {
            let units = units(rows, self.patterns[point.index()]);
            let sum = units.iter().zip(weights).fold(i32x4::ZERO, |sum, (units, weights)| sum + units.dot(*weights));
            let threats = policy.threats[0][position.threat(own, point) as usize]
                + policy.threats[1][position.threat(other, point) as usize];
            let near = policy.nearness[0][nearness(point, last)] + policy.nearness[1][nearness(point, before)];
            report(point, (sum.reduce_add() >> POLICY_SHIFT) + threats + near);
        });
    }
}
