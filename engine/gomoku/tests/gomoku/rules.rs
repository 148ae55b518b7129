use std::collections::BTreeSet;

use serde::Deserialize;
use tessera_gomoku::search::Position;
use tessera_gomoku::{Board, DIRECTIONS, Foul, Game, Outcome, Point, Refusal, Rule, Size, Stone};

use crate::{drawn_game, game, game_from_sides, point};

#[test]
fn five_wins_in_every_direction_and_at_every_place() {
    for (rule, direction) in Rule::ALL.into_iter().flat_map(|rule| DIRECTIONS.map(|it| (rule, it))) {
        for (start, end) in Size::STANDARD
            .points()
            .filter_map(|it| Some((it, it.moved(direction, 4).filter(|&end| Size::STANDARD.contains(end))?)))
        {
            let mut game = Game::new(rule);
            let mut elsewhere = Size::STANDARD.points().filter(|it| it.distance(start) > 5).step_by(7);
            for steps in [0, 4, 1, 3] {
                game.play(start.moved(direction, steps).unwrap()).unwrap();
                game.play(elsewhere.next().unwrap()).unwrap();
            }
            assert_eq!(game.outcome(), None);
            game.play(start.moved(direction, 2).unwrap()).unwrap();
            assert_eq!((game.outcome(), game.winning_lines()), (Some(Outcome::Five(Stone::Black)), vec![[start, end]]));
        }
    }
}

#[test]
fn a_line_does_not_wrap_round_the_edge() {
    assert_eq!(game_from_sides(Rule::Freestyle, "m8 n8 o8 a7 b7", "a1 c2 e1 g2").outcome(), None);
}

#[test]
fn six_in_a_row_depends_on_the_rule_and_the_colour() {
    let six = "c8 d8 e8 g8 h8";
    let idle = "a1 c2 e1 g2 i1";
    let [black_wins, white_wins] = Stone::BOTH.map(|stone| Ok(Some(Outcome::Five(stone))));
    let expected =
        [[black_wins, white_wins], [Ok(None), Ok(None)], [Err(Refusal::Forbidden(Foul::Overline)), white_wins]];
    for (rule, expected) in Rule::ALL.into_iter().zip(expected) {
        let games = [game_from_sides(rule, six, idle), game_from_sides(rule, &format!("{idle} k2"), six)];
        assert_eq!(games.map(|mut game| game.play(point("f8")).map(|()| game.outcome())), expected, "{rule:?}");
    }
}

#[test]
fn a_refused_move_changes_nothing() {
    let open = game_from_sides(Rule::Renju, "g8 i8 h7 h9", "a1 c2 e1 g2");
    let won = game_from_sides(Rule::Renju, "a8 b8 c8 d8 e8", "a1 c2 e1 g2");
    let mut resigned = open.clone();
    resigned.concede(Outcome::Resignation(Stone::White)).unwrap();
    let cases = [
        (&open, Stone::Black, (15, 0), Refusal::OffBoard),
        (&open, Stone::Black, (3, -1), Refusal::OffBoard),
        (&open, Stone::Black, (i32::MAX, i32::MIN), Refusal::OffBoard),
        (&open, Stone::Black, (0, 14), Refusal::Occupied),
        (&open, Stone::White, (0, 0), Refusal::OutOfTurn),
        (&open, Stone::Black, (7, 7), Refusal::Forbidden(Foul::DoubleThree)),
        (&won, Stone::White, (0, 0), Refusal::Over),
        (&won, Stone::Black, (0, 0), Refusal::Over),
        (&resigned, Stone::Black, (0, 0), Refusal::Over),
    ];
    for (before, stone, (column, row), refusal) in cases {
        let mut game = before.clone();
        assert_eq!(game.place(stone, column, row), Err(refusal));
        assert_eq!(&game, before);
    }
    assert_eq!(won.clone().concede(Outcome::Agreement), Err(Refusal::Over));
}

#[test]
fn a_full_board_is_a_draw() {
    for game in Rule::ALL.map(drawn_game) {
        assert_eq!((game.outcome(), game.after(224).outcome()), (Some(Outcome::Full), None));
    }
}

#[test]
fn going_back_gives_the_earlier_game() {
    let won = game_from_sides(Rule::Exact, "a8 b8 c8 d8 e8", "a1 c2 e1 g2");
    assert_eq!(won.after(3), game(Rule::Exact, "a8a1b8"));
    assert_eq!(won.after(99), won);
}

#[test]
fn each_foul_has_its_name() {
    let cases = [
        ("g8 i8 h7 h9", Some(Foul::DoubleThree)),
        ("e8 f8 g8 h5 h6 h7", Some(Foul::DoubleFour)),
        ("d8 f8 g8 j8", Some(Foul::DoubleFour)),
        ("e8 f8 g8 i8 j8", Some(Foul::Overline)),
        ("e8 f8 g8 h7 h9", None),
        ("e8 f8 g8 i8 j8 h4 h5 h6 h7", None),
    ];
    for (stones, foul) in cases {
        let mut board = Board::default();
        for name in stones.split(' ') {
            board.set(point(name), Some(Stone::Black));
        }
        assert_eq!(board.foul(point("h8")), foul, "{stones}");
    }
    let stones = ("g8 i8 h7 h9", "a1 c2 e1 g2");
    assert_eq!(game_from_sides(Rule::Renju, stones.0, stones.1).forbidden(), [(point("h8"), Foul::DoubleThree)]);
    assert_eq!(game_from_sides(Rule::Exact, stones.0, stones.1).forbidden(), []);
    assert_eq!(game_from_sides(Rule::Renju, stones.0, "a1 c1 e1").forbidden(), []);
}

/// A line of `renju.jsonl`: generated positions, with the forbidden points as the engine Rapfi gives them.
#[derive(Deserialize)]
pub struct Case {
    pub black: Vec<Point>,
    pub white: Vec<Point>,
    pub forbidden: BTreeSet<Point>,
}

pub fn cases() -> Vec<Case> {
    include_str!("renju.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn forbidden_points_agree_with_rapfi_in_the_rules_and_in_the_search() {
    assert_eq!(cases().len(), 150);
    for (line, case) in cases().iter().enumerate() {
        for symmetry in 0..8 {
            let stones = Stone::BOTH.into_iter().zip([&case.black, &case.white]);
            let stones = stones.flat_map(|(stone, points)| {
                points.iter().map(move |it| (Size::STANDARD.mirrored(*it, symmetry), stone))
            });
            let position = Position::arranged(Rule::Renju, Size::STANDARD, stones, Stone::Black);
            let expected: BTreeSet<_> =
                case.forbidden.iter().map(|it| Size::STANDARD.mirrored(*it, symmetry)).collect();
            assert_eq!(position.board().fouls().map(|it| it.0).collect::<BTreeSet<_>>(), expected, "line {}", line + 1);
            assert_eq!(
                Size::STANDARD.points().filter(|&it| position.is_forbidden(Stone::Black, it)).collect::<BTreeSet<_>>(),
                expected
            );
        }
    }
}
