use std::cell::Cell;

use tessera_core::random::Random;
use tessera_gomoku::search::score::{WIN, is_win};
use tessera_gomoku::search::{ForcedReply, Limits, Position, Threat};
use tessera_gomoku::{Board, Game, Rule, Size, Stone};

use crate::{crowded_game, drawn_game, engine, game, game_from_sides, point, think};

fn fives(board: &Board, rule: Rule, stone: Stone) -> usize {
    Size::STANDARD.points().filter(|&it| board.get(it).is_none() && board.makes_five(rule, it, stone)).count()
}

#[test]
fn the_tables_agree_with_the_rules_after_any_moves_and_undos() {
    let mut random = Random::new(1);
    for round in 0..150 {
        let rule = Rule::ALL[round % 3];
        let mut game = crowded_game(Rule::ALL[round % 3], &mut random);
        let mut position = Position::of(&game);
        for _ in 0..random.below(5) {
            position.undo();
            game = game.after(game.moves().len() - 1);
        }
        assert_eq!((position.board(), position.key()), (game.board(), Position::of(&game).key()));
        for stone in Stone::BOTH.into_iter().filter(|&stone| fives(game.board(), rule, stone) == 0) {
            for point in position.empty_points().filter(|&it| !position.is_forbidden(stone, it)) {
                let mut board = game.board().clone();
                board.set(point, Some(stone));
                let threat = position.threat(stone, point);
                let expected = usize::from(threat >= Threat::Four) + usize::from(threat == Threat::OpenFour);
                assert_eq!(fives(&board, rule, stone).min(2), expected, "round {round}, {point}");
            }
        }
        for (stone, point) in position.empty_points().flat_map(|it| Stone::BOTH.map(|stone| (stone, it))) {
            assert_eq!(position.threat(stone, point) == Threat::Five, game.board().makes_five(rule, point, stone));
        }
    }
}

#[test]
fn the_defences_to_a_three_are_all_the_moves_that_stop_it() {
    let mut random = Random::new(2);
    let mut seen = 0;
    for round in 0..400 {
        let mut position = Position::of(&crowded_game(Rule::ALL[round % 2], &mut random));
        let ([own, other], ForcedReply::Defend(defences)) = (position.sides(), position.forced_reply()) else {
            continue;
        };
        seen += 1;
        for point in position.empty_points() {
            let helps = position.threat(own, point) >= Threat::Four
                || position.after(point, |it| it.best_threat(other) < Threat::OpenFour);
            assert_eq!(defences.contains(point), helps, "round {round}, {point}");
        }
    }
    assert!(seen > 50, "{seen}");
}

#[test]
fn the_evaluation_depends_on_the_position_alone() {
    let mut random = Random::new(3);
    let mut used = engine();
    let no_search = Limits { depth: 0, ..Limits::NONE };
    for round in 0..60 {
        let game = crowded_game(Rule::Freestyle, &mut random);
        // The twin has the same stones, mirrored and with the colours exchanged. A new engine evaluates it.
        let stones = game
            .moves()
            .iter()
            .enumerate()
            .map(|(ply, it)| (Size::STANDARD.mirrored(*it, round % 8), !Stone::after(ply)));
        let mut twin = Position::arranged(Rule::Freestyle, Size::STANDARD, stones, !game.turn());
        let own = used.think(&mut Position::of(&game), no_search, &|| 0, &mut |_| {}).unwrap();
        assert_eq!(own.score, engine().think(&mut twin, no_search, &|| 0, &mut |_| {}).unwrap().score, "round {round}");
        used.think(&mut Position::of(&game), Limits::nodes(300), &|| 0, &mut |_| {});
    }
}

#[test]
fn it_wins_and_blocks() {
    let idle = "a1 c2 e1 g2 i1 k2";
    let five = think(&game_from_sides(Rule::Freestyle, "d8 e8 f8 g8", "c8 a12 b12 c12"), 100);
    assert_eq!((five.best, five.score), (point("h8"), WIN - 1));
    assert_eq!(think(&game_from_sides(Rule::Freestyle, "d8 e8 f8 g8", "c8 a1 c1"), 100).best, point("h8"));
    assert!(
        [point("e8"), point("i8")].contains(&think(&game_from_sides(Rule::Freestyle, "f8 g8 h8", "a1 c1"), 2_000).best)
    );
    let double_three = think(&game_from_sides(Rule::Freestyle, "f8 g8 h6 h7", idle), 2_000);
    assert_eq!(double_three.score, WIN - 5);
}

#[test]
fn white_wins_under_renju_with_a_four_that_black_may_not_block() {
    let (black, white) = ("g8 i8 h7 h9 c3", "d4 e5 f6 o15");
    let searched = think(&game_from_sides(Rule::Renju, black, white), 2_000);
    assert_eq!((searched.best, searched.score), (point("g7"), WIN - 3));
    assert!(!is_win(think(&game_from_sides(Rule::Freestyle, black, white), 2_000).score));
}

#[test]
fn the_move_is_legal_in_any_position_and_with_any_time() {
    let mut random = Random::new(4);
    let corners = ["", "a1", "o15", "a1a2", "a1b1a2b2", "h8g6f6g5f7g4h7g3g2a1"];
    let mut games: Vec<Game> = Rule::ALL.into_iter().flat_map(|rule| corners.map(|text| game(rule, text))).collect();
    games.extend((0..150).map(|round| crowded_game(Rule::ALL[round % 3], &mut random)));
    games.extend(Rule::ALL.into_iter().flat_map(|rule| [200, 223, 224].map(|moves| drawn_game(rule).after(moves))));
    for game in games {
        for (limits, now_ms) in [(Limits::nodes(1_500), 0), (Limits::ms(0), 5)] {
            let mut position = Position::of(&game);
            let mut reported_moves = Vec::new();
            let searched = engine()
                .think(&mut position, limits, &|| now_ms, &mut |progress| reported_moves.push(progress.best))
                .unwrap();
            assert!(reported_moves.iter().all(|&progress| game.check(progress).is_ok()), "{game:?}");
            let mut line = game.clone();
            for &point in [searched.best].iter().chain(&searched.continuation) {
                line.play(point).unwrap();
            }
            assert_eq!(position.board(), game.board());
        }
    }
}

#[test]
fn it_stops_when_its_clock_says_so() {
    let readings = Cell::new(0);
    let mut position = Position::of(&game(Rule::Freestyle, "c3e4d6"));
    let clock = || readings.replace(readings.get() + 1);
    let searched = engine().think(&mut position, Limits::ms(40), &clock, &mut |_| {}).unwrap();
    assert!((40..46).contains(&readings.get()), "{}", readings.get());
    assert!(searched.nodes < 40_000 && searched.depth > 2, "{searched:?}");
}
