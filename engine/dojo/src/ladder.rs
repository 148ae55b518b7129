//! Games between the app's levels.

use std::time::Instant;

use tessera_core::random::Random;
use tessera_gomoku::job::TABLE_BYTES;
use tessera_gomoku::search::{Engine, Position};
use tessera_gomoku::{Game, Level, Stone};

use crate::tally::{Tally, points};

/// A level with an engine of its own, so that it shares no transposition table with its opponent.
pub struct Entrant(Level, Engine);

impl Entrant {
    pub fn new(level: Level) -> Self {
        Self(level, Engine::new(if level == Level::STRONGEST { TABLE_BYTES } else { 1 << 21 }))
    }
}

/// Plays a game to its end. The first entrant plays the colour `first_colour`.
pub fn play_to_the_end(mut game: Game, entrants: &mut [Entrant; 2], first_colour: Stone, random: &mut Random) -> Game {
    while game.outcome().is_none() {
        let Entrant(level, engine) = &mut entrants[usize::from(game.turn() != first_colour)];
        let start = Instant::now();
        let clock = || start.elapsed().as_millis() as u32;
        let point = level.choose(engine, &mut Position::of(&game), random.next_u64(), &clock, &mut |_| {});
        point.and_then(|point| game.play(point).ok()).expect("every level makes a legal move");
    }
    game
}

/// Returns the score of the first level against the second.
pub fn run(levels: [Level; 2], openings: &[Game], games: usize) -> Tally {
    let mut entrants = levels.map(Entrant::new);
    let mut random = Random::new(1);
    let pair = |opening: &Game| {
        Stone::BOTH.map(|own| points(play_to_the_end(opening.clone(), &mut entrants, own, &mut random).outcome(), own))
    };
    Tally(openings.iter().cycle().take(games.div_ceil(2)).map(pair).collect())
}
