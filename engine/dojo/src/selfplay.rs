//! The engine plays itself, and notes what it thought of each position.
//!
//! A game is one line: its moves, those of the opening bare and the rest as `played:best:score`.

use std::fmt::Write;
use std::sync::Arc;

use anyhow::Context;
use tessera_core::random::Random;
use tessera_gomoku::search::score::{Score, is_decided};
use tessera_gomoku::search::weights::Weights;
use tessera_gomoku::search::{Engine, Limits, Position, Threat};
use tessera_gomoku::{Point, Rule};

use crate::openings;

/// A game that lasts this long has few lines left open, and teaches little more.
const MAX_MOVES: usize = 110;
/// Now and then a likely move is played in place of the best, so that mistakes and their punishment are seen too.
const STRAY_PERCENT: u64 = 6;
const OPENING_MARGIN: Score = 220;

pub struct Note {
    pub played: Point,
    /// The best move and its score. Opening moves have none.
    pub thought: Option<(Point, Score)>,
}

pub struct Player {
    engine: Engine,
    nodes: u64,
}

impl Player {
    pub fn new(weights: Arc<Weights>, nodes: u64) -> Self {
        Self { engine: Engine::with_weights(1 << 21, weights), nodes }
    }

    pub fn play(&mut self, seed: u64) -> String {
        let mut random = Random::new(seed);
        let mut game =
            openings::balanced(Rule::Freestyle, &mut self.engine, self.nodes / 4, OPENING_MARGIN, &mut random);
        let (mut position, mut line) =
            (Position::of(&game), game.moves().iter().map(|it| format!("{it} ")).collect::<String>());
        while game.outcome().is_none() && game.moves().len() < MAX_MOVES {
            let moves = position.candidates();
            let is_forced = position.best(!game.turn()) == Threat::Five;
            let limits = Limits::nodes(if is_forced { self.nodes / 8 } else { self.nodes });
            let Some(thought) = self.engine.think(&mut position, limits, &|| 0, &mut |_| {}) else { break };
            let may_stray = position.urgency() < 2 && !is_decided(thought.score) && random.chance(STRAY_PERCENT);
            let stray =
                may_stray.then(|| Some(self.engine.instinct(&position, moves).get(random.below(8) as usize)?.0));
            let played = stray.flatten().unwrap_or(thought.best);
            let _ = write!(line, "{played}:{}:{} ", thought.best, thought.score);
            if game.play(played).is_err() {
                break;
            }
            position.play(played);
        }
        line
    }
}

pub fn read_game(line: &str) -> anyhow::Result<Vec<Note>> {
    let note = |word: &str| match *word.split(':').collect::<Vec<_>>() {
        [played] => Some(Note { played: Point::named(played)?, thought: None }),
        [played, best, score] => {
            Some(Note { played: Point::named(played)?, thought: Some((Point::named(best)?, score.parse().ok()?)) })
        }
        _ => None,
    };
    line.split_whitespace().map(|word| note(word).with_context(|| format!("{word:?} is not a move"))).collect()
}
