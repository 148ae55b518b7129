//! Games between the app's levels.

use std::time::Instant;

use tessera_core::random::Random;
use tessera_gomoku::job::TABLE_BYTES;
use tessera_gomoku::search::{Engine, Position};
use tessera_gomoku::{Game, Level, Stone};

use crate::tally::{Tally, points};

/// A level with a table to itself.
pub struct Entrant(Level, Engine);

impl Entrant {
    pub fn new(level: Level) -> Self {
        Self(level, Engine::new(if level == Level::STRONGEST { TABLE_BYTES } else { 1 << 21 }))
    }
}

/// Plays a game to its end. The first entrant has `first_has`.
pub fn finish(mut game: Game, entrants: &mut [Entrant; 2], first_has: Stone, random: &mut Random) -> Game {
    while game.outcome().is_none() {
        let (Entrant(level, engine), start) = (&mut entrants[usize::from(game.turn() != first_has)], Instant::now());
        let clock = || start.elapsed().as_millis() as u32;
        let point = level.choose(engine, &mut Position::of(&game), random.next_u64(), &clock, &mut |_| {});
        point.and_then(|point| game.play(point).ok()).expect("every level makes a legal move");
    }
    game
}

/// The score of the first level against the second.
pub fn run(levels: [Level; 2], openings: &[Game], games: usize) -> Tally {
    let (mut entrants, mut random) = (levels.map(Entrant::new), Random::new(1));
    let pair = |opening: &Game| {
        Stone::BOTH.map(|own| points(finish(opening.clone(), &mut entrants, own, &mut random).outcome(), own))
    };
    Tally(openings.iter().cycle().take(games.div_ceil(2)).map(pair).collect())
}
