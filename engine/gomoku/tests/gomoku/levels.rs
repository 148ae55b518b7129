use std::collections::BTreeSet;

use tessera_core::random::Random;
use tessera_gomoku::search::{Engine, Position};
use tessera_gomoku::{Game, Level, Point, Rule, Stone};

use crate::{crowded_game, engine, game, game_from_sides, point};

/// The clock counts its own readings, so that the top level finishes soon, and the same way on every machine.
fn choose(engine: &mut Engine, level: u8, game: &Game, seed: u64) -> Point {
    let readings = std::cell::Cell::new(0);
    let clock = || 100 * readings.replace(readings.get() + 1);
    Level::try_from(level).unwrap().choose(engine, &mut Position::of(game), seed, &clock, &mut |_| {}).unwrap()
}

fn play_to_the_end(mut game: Game, levels: [u8; 2], seed: u64) -> Game {
    let mut engine = engine();
    let mut random = Random::new(seed);
    while game.outcome().is_none() {
        game.play(choose(&mut engine, levels[game.turn() as usize], &game, random.next_u64())).unwrap();
    }
    game
}

#[test]
fn every_level_moves_legally_and_takes_a_five() {
    let mut random = Random::new(6);
    let mut engine = engine();
    for level in Level::all().map(Level::number) {
        let fixed = ["", "a1", "h8g6f6g5f7g4h7g3g2a1"].map(|text| game(Rule::Renju, text));
        for game in fixed.into_iter().chain((0..20).map(|_| crowded_game(Rule::Renju, &mut random))) {
            assert_eq!(game.check(choose(&mut engine, level, &game, 1)), Ok(()), "level {level}");
        }
        assert_eq!(
            choose(&mut engine, level, &game_from_sides(Rule::Exact, "d8 e8 f8 g8", "c8 a12 b12 c12"), 1),
            point("h8")
        );
    }
}

/// `cargo xtask bench gomoku` measures all the steps, with margins.
#[test]
fn each_of_the_quick_levels_beats_the_one_below() {
    for upper in 2..=6 {
        let wins = (0..40).filter(|&seed| {
            let own = Stone::after(seed);
            let opening = game(Rule::Freestyle, ["c3e4d6", "k14l12j12", "f6d5d2e6"][seed / 2 % 3]);
            let levels = Stone::BOTH.map(|stone| upper - u8::from(stone != own));
            play_to_the_end(opening, levels, seed as u64).outcome().and_then(|it| it.winner()) == Some(own)
        });
        let wins = wins.count();
        assert!(wins > 24, "level {upper} won {wins} of 40");
    }
}

#[test]
fn a_weak_level_overlooks_slanting_threes_most_and_builds_its_own_line_meanwhile() {
    let mut engine = engine();
    let mut misses = |level, black: &str, blocks: &str| {
        let game = game_from_sides(Rule::Freestyle, black, "j7 k7");
        let blocks = blocks.split(' ').map(point).collect::<Vec<_>>();
        let moves = (0..300).map(|seed| choose(&mut engine, level, &game, seed)).filter(|it| !blocks.contains(it));
        let moves: Vec<Point> = moves.collect();
        for point in &moves {
            assert!(game.moves().iter().any(|stone| stone.distance(*point) <= 2), "{point} is far from the play");
        }
        moves.len()
    };
    let straight = misses(1, "f9 g9 h9", "e9 i9");
    let slanting = misses(1, "f7 g8 h9", "e6 i10");
    assert!(straight > 60 && slanting > straight + 30 && slanting < 270, "{straight} and {slanting}");
    assert!(misses(2, "f9 g9 h9", "e9 i9") < straight / 2);
    assert_eq!(misses(4, "f7 g8 h9", "e6 i10"), 0);
}

#[test]
fn games_vary_at_every_level() {
    let mut engine = engine();
    for level in Level::all().map(Level::number) {
        let opening = |seed: u64| {
            let mut game = Game::new(Rule::Freestyle);
            for ply in 0..5 {
                game.play(choose(&mut engine, level, &game, 10 * seed + ply)).unwrap();
            }
            game.moves().to_vec()
        };
        let openings: BTreeSet<_> = (0..8).map(opening).collect();
        assert!(openings.len() >= 5, "level {level}: {openings:?}");
    }
}
