use std::collections::BTreeSet;

use tessera_core::random::Random;
use tessera_core::record::Body;
use tessera_gomoku::format::{FileError, Format, GameFile, read_text};
use tessera_gomoku::puzzle::Puzzle;
use tessera_gomoku::record::{self, Player, StoredGame};
use tessera_gomoku::search::{Limits, Position, Threat};
use tessera_gomoku::{Game, Outcome, Point, Refusal, Rule, Size, Stone};

use crate::{engine, game, point};

/// Makes an unfinished game of random moves that crowd one of the corners.
fn corner_game(rule: Rule, size: Size, random: &mut Random) -> Game {
    let mut game = Game::on_board(rule, size);
    let symmetry = random.below(8) as u8;
    for _ in 0..20 + random.below(30) {
        let point = size.point(random.below(8) as i32, random.below(8) as i32).unwrap();
        let _ = game.play(size.mirrored(point, symmetry));
    }
    game.after(game.moves().len() - 1)
}

#[test]
fn every_point_has_its_own_index_and_keeps_its_name() {
    let points: Vec<Point> = Size::LARGEST.points().collect();
    assert_eq!(points.iter().map(|it| it.index()).collect::<BTreeSet<_>>().len(), 400);
    assert!(points.iter().all(|&it| point(&it.to_string()) == it));
    assert_eq!([points[0], points[399]], [point("a20"), point("t1")]);
}

#[test]
fn the_edge_of_a_small_board_refuses_stones_and_closes_a_three() {
    assert_eq!(game(Rule::Freestyle, "9x9 i9").check(point("j9")), Err(Refusal::OffBoard));
    let foul_on = |size: &str| game(Rule::Renju, &format!("{size} g5a1h5a3i4a5i6a7")).forbidden().len();
    assert_eq!([foul_on("9x9"), foul_on("11x11")], [0, 1]);
}

#[test]
fn the_search_agrees_with_the_rules_in_every_corner_of_every_board() {
    let mut random = Random::new(3);
    let mut engine = engine();
    for (round, size) in Size::all().flat_map(|size| [size; 12]).enumerate() {
        let game = corner_game(Rule::ALL[round % 3], size, &mut random);
        let (board, mut position) = (game.board(), Position::of(&game));
        for stone in Stone::BOTH {
            let fives = size.points().filter(|&it| board.is_free(it) && board.makes_five(game.rule(), it, stone));
            assert_eq!(position.points(stone, Threat::Five).collect::<BTreeSet<_>>(), fives.collect());
            assert!(position.points(stone, Threat::ClosedTwo).all(|it| board.is_free(it)));
        }
        let best = engine.think(&mut position, Limits::nodes(500), &|| 0, &mut |_| {}).unwrap().best;
        assert_eq!(game.check(best), Ok(()), "round {round}");
    }
}

#[test]
fn stones_far_from_the_edge_have_the_same_value_on_any_board() {
    let mut engine = engine();
    let values = ["19x19 j10k11j11", "20x20 k10l11k11", "20x20 j11k12j12", "19x19 j10k11j11"].map(|text| {
        let mut position = Position::of(&game(Rule::Freestyle, text));
        engine.think(&mut position, Limits { depth: 0, ..Limits::NONE }, &|| 0, &mut |_| {}).unwrap().score
    });
    assert!(values.iter().all(|&it| it == values[0]) && values[0] != 0, "{values:?}");
}

#[test]
fn the_largest_board_can_be_filled_and_searched_to_its_end() {
    let size = Size::LARGEST;
    let (black, white): (Vec<_>, Vec<_>) = size.points().partition(|it| (it.column() / 2 + it.number()) % 2 == 0);
    let mut game = Game::on_board(Rule::Freestyle, size);
    for ply in 0..400 {
        if ply % 57 == 0 || ply > 396 {
            assert_eq!(game.check(crate::think(&game, 300).best), Ok(()));
        }
        game.play([&black, &white][ply % 2][ply / 2]).unwrap();
    }
    assert_eq!(game.outcome(), Some(Outcome::Full));
}

#[test]
fn every_format_keeps_the_size() {
    let mut random = Random::new(4);
    for (size, format) in Size::all().flat_map(|size| Format::ALL.map(|it| (size, it))) {
        let file = GameFile { game: corner_game(Rule::Freestyle, size, &mut random), ..GameFile::default() };
        assert_eq!(read_text(&format.write(&file), None).unwrap().file, file);
    }
    let moves = |text| read_text(text, None).map(|it| it.file.game.moves().to_vec());
    assert_eq!(moves("(;GM[4]SZ[20];B[tt])"), Ok(vec![point("t1")]));
    assert_eq!(moves("[GameType \"61,19\"]\n1. s19"), Ok(vec![point("s19")]));
    assert_eq!(moves("２０×２０: T20"), Ok(vec![point("t20")]));
    assert_eq!(moves("8x8 a1"), Err(FileError::Size("8x8".into())));
    assert!(matches!(moves("(;SZ[19];B[pd];W[dp])"), Err(FileError::OtherGame(_))));
}

#[test]
fn only_a_game_that_an_old_app_would_misread_is_stored_as_version_2() {
    let sheet = |text| {
        let players = [Player::Person, Player::Person];
        StoredGame { id: "a".into(), game: game(Rule::Exact, text), players, steps: 1, helped: false }
    };
    assert_eq!(["h8", "9x9 h8"].map(|text| record::encode(&sheet(text)).version()), [Ok(1), Ok(2)]);
    let stored =
        r#"{"v":2,"id":"a","game":{"rule":"exact","size":9,"moves":"h8"},"players":["person","person"],"steps":1}"#;
    let decode = |json: &str| record::decode(&Body::from_json(json.into()).unwrap());
    assert_eq!(decode(stored), Ok(sheet("9x9 h8")));
    for (good, bad) in [("\"v\":2", "\"v\":1"), ("h8", "j8"), (":9", ":21"), ("h8", "9x9 h8")] {
        assert!(decode(&stored.replace(good, bad)).is_err(), "{bad}");
    }
    let id = |text| Puzzle { game: game(Rule::Exact, text), length: 2 }.id();
    assert_ne!(id("h8"), id("9x9 h8"));
}
