//! The engine plays itself, and notes what it thought of each position.
//!
//! Each game is written as one line of moves. An opening move is only its point, and any other is `played:best:score`.

use std::fmt::Write;
use std::sync::Arc;

use anyhow::Context;
use tessera_core::random::Random;
use tessera_gomoku::search::score::{Score, is_decided};
use tessera_gomoku::search::weights::Weights;
use tessera_gomoku::search::{Engine, Limits, Position, Threat};
use tessera_gomoku::{Point, Rule, Size};

use crate::openings;

/// A game that lasts this long has few lines left open, and teaches little more.
const MAX_MOVES: usize = 110;
/// Now and then a likely move is played in place of the best, so that mistakes and their punishment are seen too.
const RANDOM_MOVE_PERCENT: u64 = 6;
const OPENING_MARGIN: Score = 220;

pub struct AnnotatedMove {
    pub played: Point,
    /// This is the search's best move and its score. Opening moves have none.
    pub searched: Option<(Point, Score)>,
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
        let mut game = openings::balanced(
            Rule::Freestyle,
            Size::STANDARD,
            &mut self.engine,
            self.nodes / 4,
            OPENING_MARGIN,
            &mut random,
        );
        let mut position = Position::of(&game);
        let mut line = game.moves().iter().map(|it| format!("{it} ")).collect::<String>();
        while game.outcome().is_none() && game.moves().len() < MAX_MOVES {
            let moves = position.candidates();
            let is_forced = position.best_threat(!game.turn()) == Threat::Five;
            let limits = Limits::nodes(if is_forced { self.nodes / 8 } else { self.nodes });
            let Some(searched) = self.engine.think(&mut position, limits, &|| 0, &mut |_| {}) else { break };
            let plays_random_move =
                position.urgency() < 2 && !is_decided(searched.score) && random.chance(RANDOM_MOVE_PERCENT);
            let mut played = searched.best;
            if plays_random_move
                && let Some(&(likely, _)) = self.engine.rank_moves(&position, moves).get(random.below(8) as usize)
            {
                played = likely;
            }
            let _ = write!(line, "{played}:{}:{} ", searched.best, searched.score);
            if game.play(played).is_err() {
                break;
            }
            position.play(played);
        }
        line
    }
}

pub fn read_game(line: &str) -> anyhow::Result<Vec<AnnotatedMove>> {
    let annotated = |word: &str| match *word.split(':').collect::<Vec<_>>() {
        [played] => Some(AnnotatedMove { played: Point::named(played)?, searched: None }),
        [played, best, score] => Some(AnnotatedMove {
            played: Point::named(played)?,
            searched: Some((Point::named(best)?, score.parse().ok()?)),
        }),
        _ => None,
    };
    line.split_whitespace().map(|word| annotated(word).with_context(|| format!("{word:?} is not a move"))).collect()
}
