//! Positions from self-play, as the network sees them, with what it should have said.

use tessera_gomoku::search::features::{PATTERN, nearness};
use tessera_gomoku::search::score::expectation;
use tessera_gomoku::search::{Duty, Position};
use tessera_gomoku::{Point, Rule, Stone};

use crate::selfplay::Note;

/// A position's value is its own score, mixed with later ones. Each ply further on counts this much of the last.
const FORESIGHT: f32 = 0.8;

/// Each pair is the mover's and then the opponent's.
pub struct Move {
    pub threats: [u8; 2],
    pub nearness: [u8; 2],
}

pub struct Sample {
    /// Of each empty point, as the mover sees them. The first ones are those of `moves`.
    pub patterns: Box<[[u16; 4]]>,
    pub moves: Box<[Move]>,
    pub best_move: Option<usize>,
    pub best_threats: [usize; 2],
    pub urgency: usize,
    pub value: f32,
}

/// Black's expectation before each move.
fn values(notes: &[Note]) -> Vec<f32> {
    let mut later = None;
    let value = |(ply, note): (usize, &Note)| {
        let (best, score) = note.thought.unwrap_or((note.played, 0));
        let own = expectation(if Stone::after(ply) == Stone::Black { score } else { -score });
        // What followed a stray move says nothing of this position.
        *later.insert(later.filter(|_| best == note.played).map_or(own, |later: f32| own + FORESIGHT * (later - own)))
    };
    let mut values: Vec<f32> = notes.iter().enumerate().rev().map(value).collect();
    values.reverse();
    values
}

fn sample(position: &mut Position, best: Point, blacks_value: f32) -> Option<Sample> {
    // The search never asks the network about these.
    let moves = match position.duty() {
        _ if position.plain_win().or_else(|| position.win_by_fours(8, None, &mut 0)).is_some() => return None,
        Duty::None => position.candidates(),
        Duty::Defend(points) => points,
        Duty::Block(_) | Duty::Lost => return None,
    };
    let is_black = position.turn() == Stone::Black;
    let seen = |point| position.patterns(point).map(|it| if is_black { it } else { PATTERN.swapped(it.into()) as u16 });
    let value = if is_black { blacks_value } else { 1.0 - blacks_value };
    let described = |point| Move {
        threats: position.sides().map(|stone| position.threat(stone, point) as u8),
        nearness: [0, 1].map(|age| nearness(point, position.recent(age)) as u8),
    };
    Some(Sample {
        patterns: moves.chain(position.empty_points() - moves).map(seen).collect(),
        moves: moves.map(described).collect(),
        // In a lost position the best move only puts off the end.
        best_move: moves.into_iter().position(|point| point == best).filter(|_| value > 0.01),
        best_threats: position.sides().map(|stone| position.best(stone) as usize),
        urgency: position.urgency(),
        value,
    })
}

pub fn samples(notes: &[Note]) -> Vec<Sample> {
    let (mut position, mut samples) = (Position::new(Rule::Freestyle), Vec::new());
    for (note, value) in notes.iter().zip(values(notes)) {
        samples.extend(note.thought.and_then(|(best, _)| sample(&mut position, best, value)));
        position.play(note.played);
    }
    samples
}
