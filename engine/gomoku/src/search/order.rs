//! The order in which moves are tried, and how much of a surprise each would be.

use super::evaluation::Evaluation;
use super::points::Points;
use super::position::Position;
use super::weights::NAT;
use crate::Point;

const MAX_HISTORY: i32 = 1 << 12;
/// What experience adds to a move's weight, at most.
const KILLER_WEIGHTS: [i32; 2] = [70, 33];
const COUNTER_WEIGHT: i32 = 74;
const HISTORY_WEIGHT: i32 = 147;

/// Which moves have refuted others in this search.
pub(super) struct Experience {
    /// For each number of stones, the last two.
    killers: [[Option<Point>; 2]; 256],
    /// By colour, by whether it was a defence, and by point.
    history: [[[i16; 256]; 2]; 2],
    /// By colour, and by the move that it answered.
    counters: [[Option<Point>; 256]; 2],
}

impl Default for Experience {
    fn default() -> Self {
        Self { killers: [[None; 2]; 256], history: [[[0; 256]; 2]; 2], counters: [[None; 256]; 2] }
    }
}

impl Experience {
    pub fn reward(&mut self, position: &Position, is_defence: bool, best: Point, failed: Points, plies: i32) {
        let killers = &mut self.killers[position.stones()];
        if killers[0] != Some(best) {
            *killers = [Some(best), killers[0]];
        }
        if let Some(last) = position.recent(0) {
            self.counters[position.turn() as usize][last.index()] = Some(best);
        }
        let (history, step) =
            (&mut self.history[position.turn() as usize][usize::from(is_defence)], (40 * plies + 20).min(500));
        let mut nudge = |point: Point, step: i32| {
            let old = i32::from(history[point.index()]);
            history[point.index()] = (old + step - old * step.abs() / MAX_HISTORY) as i16;
        };
        nudge(best, step);
        failed.for_each(|point| nudge(point, -step));
    }
}

/// Moves, each with its weight above its point in one number.
pub(super) struct Queue {
    moves: [i32; 256],
    length: usize,
    /// The logarithm of the sum of all the moves' chances.
    total: i32,
}

/// Two to the power of a number that is not above zero, and its inverse, read off the bits of a float.
fn rough_exp(weight: i32) -> f32 {
    f32::from_bits(((127 << 23) + weight.max(-20 * NAT) * PER_WEIGHT) as u32)
}

fn rough_log(chance: f32) -> i32 {
    (chance.to_bits() as i32 - (127 << 23)) / PER_WEIGHT
}

const PER_WEIGHT: i32 = ((1 << 23) as f32 * std::f32::consts::LOG2_E) as i32 / NAT;

impl Queue {
    #[inline]
    pub fn new(
        position: &Position,
        moves: Points,
        is_defence: bool,
        evaluation: &mut Evaluation,
        experience: &Experience,
    ) -> Self {
        let mut queue = Self { moves: [0; 256], length: 0, total: 0 };
        let history = &experience.history[position.turn() as usize][usize::from(is_defence)];
        let [killer, older] = experience.killers[position.stones()];
        let counter = position.recent(0).and_then(|last| experience.counters[position.turn() as usize][last.index()]);
        evaluation.weigh(position, moves, |point, weight| {
            let lately = i32::from(killer == Some(point)) * KILLER_WEIGHTS[0]
                + i32::from(older == Some(point)) * KILLER_WEIGHTS[1]
                + i32::from(counter == Some(point)) * COUNTER_WEIGHT;
            let weight = weight + lately + i32::from(history[point.index()]) * HISTORY_WEIGHT / MAX_HISTORY;
            queue.moves[queue.length % 256] = weight << 8 | point.index() as i32;
            queue.length += 1;
        });
        let moves = &queue.moves[..queue.length];
        let top = moves.iter().fold(i32::MIN, |top, &it| top.max(it)) >> 8;
        queue.total = top + rough_log(moves.iter().fold(0.0, |sum, it| sum + rough_exp((it >> 8) - top)));
        queue
    }
}

impl Iterator for Queue {
    /// A move, and the logarithm of one over its chance.
    type Item = (Point, i32);

    #[inline]
    fn next(&mut self) -> Option<(Point, i32)> {
        let moves = &mut self.moves[..self.length];
        let (best, last) = (moves.iter().fold(i32::MIN, |top, &it| top.max(it)), *moves.last()?);
        moves.iter_mut().for_each(|it| *it = if *it == best { last } else { *it });
        self.length -= 1;
        Some((Point::at_index(best as u8), self.total - (best >> 8)))
    }
}
