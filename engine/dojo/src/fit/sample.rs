//! Training samples: positions from self-play as the network sees them, with the outputs that it should give.

use tessera_gomoku::search::features::{PATTERN, nearness};
use tessera_gomoku::search::score::expectation;
use tessera_gomoku::search::{ForcedReply, Position};
use tessera_gomoku::{Point, Rule, Size, Stone};

use crate::selfplay::AnnotatedMove;

/// A position's target value is its own score, blended with later ones. Each later ply counts this fraction of the one
/// before.
const LATER_VALUE_WEIGHT: f32 = 0.8;

/// The features of one move. In each pair, the first entry is for the mover and the second for the opponent.
pub struct Move {
    pub threats: [u8; 2],
    pub nearness: [u8; 2],
}

pub struct Sample {
    /// These are the patterns of each empty point, as the mover sees them. The points of `moves` come first.
    pub patterns: Box<[[u16; 4]]>,
    pub moves: Box<[Move]>,
    pub best_move: Option<usize>,
    pub best_threats: [usize; 2],
    pub urgency: usize,
    pub value: f32,
}

/// Returns the share of the point that Black can expect before each move.
fn values(annotated_moves: &[AnnotatedMove]) -> Vec<f32> {
    let mut values: Vec<f32> = Vec::with_capacity(annotated_moves.len());
    for (ply, annotated) in annotated_moves.iter().enumerate().rev() {
        let (best, score) = annotated.searched.unwrap_or((annotated.played, 0));
        let own = expectation(if Stone::after(ply) == Stone::Black { score } else { -score });
        // What followed a random move says nothing about this position.
        let later = values.last().filter(|_| best == annotated.played);
        values.push(later.map_or(own, |later| own + LATER_VALUE_WEIGHT * (later - own)));
    }
    values.reverse();
    values
}

fn sample(position: &mut Position, best: Point, blacks_value: f32) -> Option<Sample> {
    // The search never asks the network about won positions or forced blocks, so they are left out.
    let moves = match position.forced_reply() {
        _ if position.obvious_win().or_else(|| position.win_by_fours(8, None, &mut 0)).is_some() => return None,
        ForcedReply::None => position.candidates(),
        ForcedReply::Defend(points) => points,
        ForcedReply::Block(_) | ForcedReply::Lost => return None,
    };
    let is_black = position.turn() == Stone::Black;
    let patterns_for_mover =
        |point| position.patterns(point).map(|it| if is_black { it } else { PATTERN.swapped(it.into()) as u16 });
    let value = if is_black { blacks_value } else { 1.0 - blacks_value };
    let move_features = |point| Move {
        threats: position.sides().map(|stone| position.threat(stone, point) as u8),
        nearness: [0, 1].map(|age| nearness(point, position.recent(age)) as u8),
    };
    Some(Sample {
        patterns: moves.chain(position.empty_points() - moves).map(patterns_for_mover).collect(),
        moves: moves.map(move_features).collect(),
        // In a lost position the best move only puts off the end.
        best_move: moves.into_iter().position(|point| point == best).filter(|_| value > 0.01),
        best_threats: position.sides().map(|stone| position.best_threat(stone) as usize),
        urgency: position.urgency(),
        value,
    })
}

pub fn samples(annotated_moves: &[AnnotatedMove]) -> Vec<Sample> {
    let mut position = Position::new(Rule::Freestyle, Size::STANDARD);
    let mut samples = Vec::new();
    for (annotated, value) in annotated_moves.iter().zip(values(annotated_moves)) {
        samples.extend(annotated.searched.and_then(|(best, _)| sample(&mut position, best, value)));
        position.play(annotated.played);
    }
    samples
}
