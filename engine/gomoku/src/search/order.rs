//! The order in which moves are tried, and how much of a surprise each would be.

use super::evaluation::Evaluation;
use super::points::Points;
use super::position::Position;
use super::weights::NAT;
use crate::Point;
use crate::point::{INDICES, SLOTS};

/// A queued move has its point in this many low bits.
const POINT_BITS: u32 = SLOTS.ilog2();
const MAX_HISTORY: i32 = 1 << 12;
/// A killer move, a counter-move and a move's history add at most this much to its weight.
const KILLER_WEIGHTS: [i32; 2] = [70, 33];
const COUNTER_WEIGHT: i32 = 74;
const HISTORY_WEIGHT: i32 = 147;

/// The moves that have refuted others in this search. They are tried earlier in similar positions.
pub(super) struct MoveHints {
    /// These are the last two refutations for each number of stones.
    killers: [[Option<Point>; 2]; SLOTS],
    /// The history is indexed by colour, by whether the move was a defence, and by point.
    history: [[[i16; SLOTS]; 2]; 2],
    /// The counter-moves are indexed by colour, and by the move that they answered.
    counters: [[Option<Point>; SLOTS]; 2],
}

impl Default for MoveHints {
    fn default() -> Self {
        Self { killers: [[None; 2]; SLOTS], history: [[[0; SLOTS]; 2]; 2], counters: [[None; SLOTS]; 2] }
    }
}

impl MoveHints {
    pub fn reward(&mut self, position: &Position, is_defence: bool, best: Point, failed: Points, plies: i32) {
        let killers = &mut self.killers[position.stone_count()];
        if killers[0] != Some(best) {
            *killers = [Some(best), killers[0]];
        }
        if let Some(last) = position.recent(0) {
            self.counters[position.turn() as usize][last.index()] = Some(best);
        }
        let history = &mut self.history[position.turn() as usize][usize::from(is_defence)];
        let step = (40 * plies + 20).min(500);
        let mut adjust = |point: Point, step: i32| {
            let old = i32::from(history[point.index()]);
            history[point.index()] = (old + step - old * step.abs() / MAX_HISTORY) as i16;
        };
        adjust(best, step);
        // `for_each` goes through `Points::fold`, which is quicker than the `next` that a loop would call.
        failed.for_each(|point| adjust(point, -step));
    }
}

/// The moves that have yet to be tried. Each is one number, with its weight in the high bits and its point in the low
/// ones.
pub(super) struct MoveQueue {
    moves: [i32; INDICES],
    length: usize,
    /// The logarithm of the sum of all the moves' chances.
    total: i32,
}

/// Approximates the chance for a weight that is not above zero, by writing the exponent bits of a float.
fn rough_exp(weight: i32) -> f32 {
    f32::from_bits(((127 << 23) + weight.max(-20 * NAT) * FLOAT_BITS_PER_WEIGHT) as u32)
}

/// Approximates the weight for a chance. This is the inverse of [`rough_exp`].
fn rough_log(chance: f32) -> i32 {
    (chance.to_bits() as i32 - (127 << 23)) / FLOAT_BITS_PER_WEIGHT
}

const FLOAT_BITS_PER_WEIGHT: i32 = ((1 << 23) as f32 * std::f32::consts::LOG2_E) as i32 / NAT;

impl MoveQueue {
    #[inline]
    pub fn new(
        position: &Position,
        moves: Points,
        is_defence: bool,
        evaluation: &mut Evaluation,
        hints: &MoveHints,
    ) -> Self {
        let mut queue = Self { moves: [0; INDICES], length: 0, total: 0 };
        let history = &hints.history[position.turn() as usize][usize::from(is_defence)];
        let [killer, older] = hints.killers[position.stone_count()];
        let counter = position.recent(0).and_then(|last| hints.counters[position.turn() as usize][last.index()]);
        evaluation.weigh(position, moves, |point, weight| {
            let recent_bonus = i32::from(killer == Some(point)) * KILLER_WEIGHTS[0]
                + i32::from(older == Some(point)) * KILLER_WEIGHTS[1]
                + i32::from(counter == Some(point)) * COUNTER_WEIGHT;
            let weight = weight + recent_bonus + i32::from(history[point.index()]) * HISTORY_WEIGHT / MAX_HISTORY;
            queue.moves[queue.length] = weight << POINT_BITS | point.index() as i32;
            queue.length += 1;
        });
        let moves = &queue.moves[..queue.length];
        let top = moves.iter().fold(i32::MIN, |top, &it| top.max(it)) >> POINT_BITS;
        queue.total = top + rough_log(moves.iter().fold(0.0, |sum, it| sum + rough_exp((it >> POINT_BITS) - top)));
        queue
    }
}

impl Iterator for MoveQueue {
    /// Each move comes with its surprise, which is the logarithm of one over its chance.
    type Item = (Point, i32);

    #[inline]
    fn next(&mut self) -> Option<(Point, i32)> {
        let moves = &mut self.moves[..self.length];
        let best = moves.iter().fold(i32::MIN, |top, &it| top.max(it));
        let last = *moves.last()?;
        moves.iter_mut().for_each(|it| *it = if *it == best { last } else { *it });
        self.length -= 1;
        Some((Point::at_index(best as u16 % SLOTS as u16), self.total - (best >> POINT_BITS)))
    }
}
