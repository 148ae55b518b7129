//! Gomoku's rules, files, engine, coach and protocol.
#![allow(clippy::unwrap_used)]

mod brain;
mod coach;
mod files;
mod levels;
mod libraries;
mod openings;
mod other_programs;
mod rules;
mod search;
mod sizes;
mod solver;
mod studies;

use tessera_core::random::Random;
use tessera_gomoku::format::moves;
use tessera_gomoku::search::{Engine, Limits, Position, SearchResult};
use tessera_gomoku::{Game, Point, Rule, Size};

fn point(name: &str) -> Point {
    Point::named(name).unwrap()
}

fn game(rule: Rule, text: &str) -> Game {
    moves::read(text, rule).unwrap()
}

/// Makes a game from Black's moves and White's, played in turn.
fn game_from_sides(rule: Rule, black: &str, white: &str) -> Game {
    let mut white = white.split_whitespace();
    let pairs = black.split_whitespace().map(|it| format!("{it}{}", white.next().unwrap_or_default()));
    game(rule, &pairs.collect::<String>())
}

fn engine() -> Engine {
    Engine::new(1 << 18)
}

fn think(game: &Game, nodes: u64) -> SearchResult {
    engine().think(&mut Position::of(game), Limits::nodes(nodes), &|| 0, &mut |_| {}).unwrap()
}

/// Makes an unfinished game of random moves. They are crowded into one part of the board, so that it is full of
/// threats.
fn crowded_game(rule: Rule, random: &mut Random) -> Game {
    let mut game = Game::new(rule);
    let side = 6 + random.below(6);
    let (left, top) = (random.below(16 - side), random.below(16 - side));
    for _ in 0..8 + random.below(side * side / 2) {
        let _ = game.place(game.turn(), (left + random.below(side)) as i32, (top + random.below(side)) as i32);
        if game.outcome().is_some() {
            return game.after(game.moves().len() - 1);
        }
    }
    game
}

/// Makes a game of 225 moves in which no line has more than two stones of a colour in a row.
fn drawn_game(rule: Rule) -> Game {
    let (black, white): (Vec<_>, Vec<_>) =
        Size::STANDARD.points().partition(|it| (it.column() / 2 + Size::STANDARD.row(*it)) % 2 == 0);
    let mut game = Game::new(rule);
    for ply in 0..225 {
        game.play([&black, &white][ply % 2][ply / 2]).unwrap();
    }
    game
}
