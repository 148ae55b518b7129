//! Gomoku's rules, files, engine, coach and protocol.
#![allow(clippy::unwrap_used)]

mod brain;
mod coach;
mod files;
mod levels;
mod rules;
mod search;
mod solver;

use tessera_core::random::Random;
use tessera_gomoku::format::moves;
use tessera_gomoku::search::{Engine, Limits, Position, Thought};
use tessera_gomoku::{Game, Point, Rule};

fn point(name: &str) -> Point {
    Point::named(name).unwrap()
}

fn game(rule: Rule, text: &str) -> Game {
    moves::read(text, rule).unwrap()
}

/// Black's moves and White's, played in turn.
fn duel(rule: Rule, black: &str, white: &str) -> Game {
    let mut white = white.split_whitespace();
    let pairs = black.split_whitespace().map(|it| format!("{it}{}", white.next().unwrap_or_default()));
    game(rule, &pairs.collect::<String>())
}

fn engine() -> Engine {
    Engine::new(1 << 18)
}

fn think(game: &Game, nodes: u64) -> Thought {
    engine().think(&mut Position::of(game), Limits::nodes(nodes), &|| 0, &mut |_| {}).unwrap()
}

/// An unfinished game of random moves, crowded somewhere on the board so that it is full of threats.
fn crowded(rule: Rule, random: &mut Random) -> Game {
    let (mut game, side) = (Game::new(rule), 6 + random.below(6));
    let (left, top) = (random.below(16 - side), random.below(16 - side));
    for _ in 0..8 + random.below(side * side / 2) {
        let _ = game.place(game.turn(), (left + random.below(side)) as i32, (top + random.below(side)) as i32);
        if game.outcome().is_some() {
            return game.after(game.moves().len() - 1);
        }
    }
    game
}

/// All 225 moves of a game in which no line has more than two stones of a colour in a row.
fn drawn(rule: Rule) -> Game {
    let (black, white): (Vec<_>, Vec<_>) = Point::all().partition(|it| (it.column() / 2 + it.row()) % 2 == 0);
    let mut game = Game::new(rule);
    (0..225).for_each(|ply| game.play([&black, &white][ply % 2][ply / 2]).unwrap());
    game
}
