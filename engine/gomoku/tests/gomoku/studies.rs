use std::collections::BTreeSet;

use tessera_core::random::Random;
use tessera_core::record::Body;
use tessera_gomoku::analysis::{Solution, best_lines, solve};
use tessera_gomoku::format::study::{read, write_library, write_sgf};
use tessera_gomoku::format::{FileError, MoveError, Warning, moves, text_of_file};
use tessera_gomoku::job::{Job, Task};
use tessera_gomoku::record::{decode_study, encode_study};
use tessera_gomoku::search::AttackWith;
use tessera_gomoku::search::score::is_win;
use tessera_gomoku::study::{Mark, StatedResult, Study};
use tessera_gomoku::{Game, Outcome, Point, Rule, Stone};

use crate::{engine, game, game_from_sides, point};

fn opened(bytes: impl AsRef<[u8]>) -> Result<(Study, Vec<Warning>), FileError> {
    read(bytes.as_ref(), &text_of_file(bytes.as_ref()), None)
}

fn path(text: &str) -> Vec<Point> {
    text.split_whitespace().map(point).collect()
}

fn random_study(random: &mut Random, comments: &[&str]) -> Study {
    let mut study = Study::of(&Game::new(Rule::Renju), Default::default());
    let mut line = Vec::new();
    for _ in 0..60 {
        line.truncate(line.len().saturating_sub(if random.chance(25) { random.below(5) as usize } else { 0 }));
        let next = Point::new(random.below(5) as i32, 1 + random.below(5) as i32).unwrap();
        if study.add_line(&[&line[..], &[next]].concat()).is_ok() {
            study.set_mark(&line, next, random.chance(20).then(|| Mark::Label("a:]".into())));
            study.set_comment(&line, (*random.pick(comments).unwrap()).into());
            line.push(next);
        }
    }
    study
}

#[test]
fn any_tree_comes_back_from_sgf_from_its_record_and_from_renlib() {
    let mut random = Random::new(2);
    for _ in 0..100 {
        let comments = ["", "", "odd", "even", "a\nb\n\nc", "黑胜", "];B[aa]\\", "x] C[y", " (; "];
        let mut study = random_study(&mut random, &comments);
        assert_eq!(opened(write_library(&study).unwrap()), Ok((study.clone(), Vec::new())));
        study.names = ["A]", "李"].map(String::from);
        study.result = *random.pick(&[StatedResult::Draw, StatedResult::Win(Stone::White)]).unwrap();
        for (name, mark) in [("o1", Mark::Circle), ("o2", Mark::Circle), ("o3", Mark::Cross), ("o4", Mark::Square)] {
            study.set_mark(&[], point(name), Some(mark));
        }
        assert_eq!(opened(write_sgf(&study)), Ok((study.clone(), Vec::new())));
        assert_eq!(decode_study(&encode_study(&study)), Ok(study));
    }
}

#[test]
fn sgf_from_elsewhere_keeps_its_position_variations_comments_and_marks() {
    let text = "(;GM[4]SZ[9]AB[aa:ca]AW[ii]PL[B]C[one\r\ntwo\u{1b}](;C[first]B[ee]TR[aa];N[named];W[ef])(;B[ff])(;B[ee];W[dd]))";
    let (study, warnings) = opened(text).unwrap();
    assert_eq!((warnings, study.start().set_up_stones().count(), study.move_count()), (Vec::new(), 4, 4));
    assert_eq!((study.root().comment.as_str(), study.line_through(&[])), ("one\ntwo", path("e5 e4")));
    let node = study.node(&path("e5")).unwrap();
    assert_eq!(
        (node.comment.as_str(), &node.marks[&point("a9")], node.moves.len()),
        ("first\nnamed", &Mark::Triangle, 2)
    );
    assert_eq!(opened(write_sgf(&study)).unwrap().0, study);
    assert_eq!(write_library(&study), None);
    let (cut_short, warnings) = opened("(;B[hh](;AW[aa][bb];W[jj])(;W[ii]))").unwrap();
    assert_eq!(cut_short.line_through(&[]), path("h8 i7"));
    assert!(matches!(warnings[..], [Warning::IllegalMoves { count: 1, flaw: MoveError::LateSetUp, .. }]));
    assert_eq!(opened("(;AB[zz])"), Err(FileError::SetUpPoint("zz".into())));
    assert_eq!(opened("h8 i9").unwrap().0.line_through(&[]), path("h8 i9"));
}

#[test]
fn an_illegal_move_cuts_its_variation_short_with_a_warning_and_makes_a_record_invalid() {
    let text = "(;B[hh](;W[hh]C[lost];B[aa](;W[bb])(;W[cc]))(;B[aa])(;W[ii]))";
    let (study, warnings) = opened(text).unwrap();
    assert_eq!(study, Study::of(&game(Rule::Freestyle, "h8i7"), Default::default()));
    assert!(matches!(&warnings[..], [Warning::IllegalMoves { count: 2, number: 2, text, .. }] if text == "W[hh]"));
    assert!(decode_study(&Body::from_json(format!(r#"{{"v":1,"sgf":"{text}"}}"#)).unwrap()).is_err());
}

#[test]
fn a_library_in_a_legacy_encoding_keeps_its_comments() {
    let gbk = b"\xba\xda\xc6\xe5\xb1\xd8\xca\xa4\xb5\xc4\xb1\xe4\xbb\xaf\xa3\xac\xb0\xd7\xc6\xe5\xce\xde\xb7\xa8\xb7\xc0\xca\xd8";
    let (study, _) = opened([b"\x78\x08", &gbk[..], b"\0\0\x68\x40"].concat()).unwrap();
    assert_eq!(study.node(&path("h8")).unwrap().comment, "黑棋必胜的变化，白棋无法防守");
}

#[test]
fn too_many_moves_deep_brackets_and_damage_are_survived() {
    assert_eq!(opened(format!("(;{})", "(;B[hh])".repeat(100_001))), Err(FileError::TooManyMoves));
    assert_eq!(opened(format!("{}B[hh]{}", "(;".repeat(50_000), ")".repeat(50_000))).unwrap().0.move_count(), 1);
    for name in ["CR", "AB"] {
        assert_eq!(opened(format!("(;{name}{})", "[aa:oo]".repeat(5_000))), Err(FileError::TooManyMoves));
    }
    let mut random = Random::new(6);
    let study = random_study(&mut random, &["", "note"]);
    for mut bytes in [write_sgf(&study).into_bytes(), write_library(&study).unwrap()].iter().cycle().take(600).cloned()
    {
        let at = random.below(bytes.len() as u64) as usize;
        bytes[at] = random.below(256) as u8;
        if let Ok((study, _)) = opened(bytes) {
            assert_eq!(decode_study(&encode_study(&study)), Ok(study));
        }
    }
}

#[test]
fn a_variation_can_become_the_main_line_or_go() {
    let mut study = Study::of(&game(Rule::Exact, "h8h9h10"), Default::default());
    for line in ["h8 i9 a1", "h8 i9 a2 a3"] {
        study.add_line(&path(line)).unwrap();
    }
    study.promote(&path("h8 i9 a2"));
    assert_eq!(study.line_through(&[]), path("h8 i9 a2 a3"));
    study.remove(&path("h8 i9"));
    assert_eq!((study.line_through(&[]), study.move_count()), (path("h8 h9 h10"), 3));
}

#[test]
fn the_engine_analyses_a_set_up_position_for_the_colour_to_move() {
    let (study, _) = opened("(;GM[4]SZ[20]AW[rt:tt][pt]AB[aa:da]PL[W])").unwrap();
    let job = Job { game: study.start().clone(), task: Task::Analyse };
    assert_eq!(serde_json::from_str::<Job>(&serde_json::to_string(&job).unwrap()).unwrap(), job);
    let lines = best_lines(&mut engine(), &job.game, 2_000);
    assert_eq!((lines[0].best, lines.iter().map(|it| it.best).collect::<BTreeSet<_>>().len()), (point("q1"), 3));
    assert!(is_win(lines[0].score) && is_win(-lines[2].score));
}

#[test]
fn a_proof_answers_every_defence_and_each_line_ends_in_five() {
    let position = game_from_sides(Rule::Freestyle, "g8 i8 h7 h9", "a1 c2 e1 o15");
    assert_eq!(solve(&position, AttackWith::Fours), Solution::NoWin);
    let Solution::Win { length: 3, lines, is_whole: true } = solve(&position, AttackWith::ThreesAndFours) else {
        panic!("no whole proof of a win in 3");
    };
    let ends = |line: &Vec<Point>| game(Rule::Freestyle, &moves::write(&[position.moves(), line].concat())).outcome();
    assert!(lines.iter().all(|line| ends(line) == Some(Outcome::Five(Stone::Black))));

    let one_three = game_from_sides(Rule::Freestyle, "h8 i9 h9 g7", "j10 a1 o1 a15");
    let Solution::Win { lines, .. } = solve(&one_three, AttackWith::ThreesAndFours) else { panic!("no win") };
    assert!(lines.len() > 1 && lines.iter().all(|line| line[0] == lines[0][0]), "{lines:?}");
}

#[test]
fn a_set_up_position_with_five_or_with_no_room_is_over() {
    let outcome = |text: &str| opened(text).unwrap().0.start().outcome();
    assert_eq!(
        [outcome("(;AW[aa:ea])"), outcome("(;RU[Standard]AW[aa:fa])")],
        [Some(Outcome::Five(Stone::White)), None]
    );
    assert_eq!(outcome("(;GM[4]SZ[9]RU[Standard]AB[aa:ii]AW[ae:ie][ea:ei])").map(Outcome::is_on_board), Some(true));
}

#[test]
fn a_typed_comment_is_stored_as_it_will_be_read() {
    let mut study = Study::default();
    study.set_comment(&[], "a\tb\u{200f}\r\nc".into());
    let body = encode_study(&study);
    assert_eq!(encode_study(&decode_study(&body).unwrap()), body);
}
