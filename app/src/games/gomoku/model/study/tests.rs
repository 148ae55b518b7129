use super::super::testing::{game, point};
use super::*;

fn points(names: &str) -> Vec<Point> {
    names.split_whitespace().map(point).collect()
}

fn tap(board: &mut StudyBoard, names: &str) -> Vec<Effect> {
    points(names).into_iter().flat_map(|point| board.update(Event::PointChosen(point))).collect()
}

fn open_board() -> StudyBoard {
    let mut board = StudyBoard::default();
    board.update(Event::ScreenOpened);
    board
}

fn latest_job(effects: &[Effect]) -> JobId {
    effects.iter().rev().find_map(|it| if let Effect::Run(job, ..) = it { Some(*job) } else { None }).unwrap()
}

fn found(name: &str) -> Vec<SearchResult> {
    vec![SearchResult { best: point(name), continuation: Vec::new(), score: 3_000, depth: 1, nodes: 1 }]
}

#[test]
fn another_move_makes_a_variation_and_forward_returns_along_the_line_that_was_left() {
    let mut board = open_board();
    tap(&mut board, "h8 h9 h10");
    board.update(Event::GoToPly(1));
    tap(&mut board, "i9 j10");
    board.update(Event::GoToPly(0));
    board.update(Event::GoToPly(usize::MAX));
    assert_eq!((board.path(), board.is_on_main_line()), (&points("h8 i9 j10")[..], false));
    assert_eq!(board.listed_moves().iter().map(|it| it.has_alternatives).collect::<Vec<_>>(), [false, true, false]);
    board.update(Event::Promote);
    assert!(board.is_on_main_line());
}

#[test]
fn undo_brings_back_a_removed_variation_with_its_comment_and_takes_typing_back_at_once() {
    let mut board = open_board();
    tap(&mut board, "h8 h9");
    for text in ["g", "go", "good"] {
        board.update(Event::Type(TextField::Comment, text.into()));
    }
    board.update(Event::RemoveMove);
    assert_eq!(board.line(), points("h8"));
    board.update(Event::Undo);
    assert_eq!((board.path(), board.comment()), (&points("h8 h9")[..], "good"));
    board.update(Event::Undo);
    assert_eq!((board.path().len(), board.comment()), (2, ""));
    board.update(Event::Redo);
    assert_eq!(board.comment(), "good");
}

#[test]
fn a_double_tap_and_a_move_that_is_there_already_add_nothing() {
    let mut board = open_board();
    tap(&mut board, "h8 h8");
    assert_eq!(board.remark, Some(Remark::Refused(Refusal::Occupied)));
    board.update(Event::GoToPly(0));
    tap(&mut board, "h8");
    board.update(Event::Undo);
    assert!(!board.is_edited() && !board.can_undo());
}

#[test]
fn stones_are_set_up_only_where_no_move_would_be_lost() {
    let mut board = open_board();
    tap(&mut board, "h8 h9");
    board.update(Event::ChooseTool(Tool::Stone(Stone::White)));
    tap(&mut board, "a1");
    assert_eq!((board.remark.clone(), board.study().move_count()), (Some(Remark::HasMoves), 2));
    board.update(Event::Type(TextField::Comment, "key".into()));
    board.update(Event::StartHere);
    assert_eq!(board.comment(), "key");
    tap(&mut board, "a1 h9 h8");
    board.update(Event::SetTurn(Stone::White));
    let stones: Vec<_> = board.game().board().stones().collect();
    assert_eq!(
        (stones, board.game().turn()),
        (vec![(point("h8"), Stone::White), (point("a1"), Stone::White)], Stone::White)
    );
}

#[test]
fn marks_belong_to_one_position_and_a_second_tap_takes_them_off() {
    let mut board = open_board();
    tap(&mut board, "h8");
    board.update(Event::ChooseTool(Tool::Letter));
    tap(&mut board, "a1 a2 a1 a3");
    let label = |text: &str| Mark::Label(text.into());
    assert_eq!(board.scene(false).annotations.marks, [(point("a2"), label("B")), (point("a3"), label("A"))].into());
    board.update(Event::GoToPly(0));
    assert!(board.scene(false).annotations.marks.is_empty());
}

#[test]
fn the_engine_follows_the_position_and_rests_when_it_is_off_or_the_screen_is_closed() {
    let mut board = open_board();
    let old = latest_job(&tap(&mut board, "h8"));
    board.update(Event::LinesFound(old, found("a1")));
    let job = latest_job(&tap(&mut board, "h9"));
    board.update(Event::LinesFound(old, found("a1")));
    assert_eq!(board.lines, []);
    board.update(Event::LinesFound(job, found("i9")));
    assert_eq!(board.scene(false).annotations.chances, [(point("i9"), 99)]);
    assert_eq!(board.update(Event::Type(TextField::Comment, "a".into())), [Effect::KeepDraft]);
    assert_eq!(board.update(Event::SwitchEngine(false)), [Effect::StopEngine]);
    board.update(Event::Solve(AttackWith::Fours));
    assert_eq!(board.update(Event::ScreenClosed), [Effect::StopEngine]);
}

#[test]
fn a_proof_becomes_variations_unless_the_player_has_gone_elsewhere() {
    let proof = || Solution::Win { length: 2, lines: vec![points("a1 a2 a3"), points("a1 b2 b3")], is_whole: true };
    let mut board = open_board();
    tap(&mut board, "h8 h9");
    board.update(Event::GoToPly(1));
    let job = latest_job(&board.update(Event::Solve(AttackWith::Fours)));
    board.update(Event::GoToPly(0));
    board.update(Event::Solved(job, AttackWith::Fours, proof()));
    assert_eq!(board.study().move_count(), 2);

    board.update(Event::GoToPly(1));
    let job = latest_job(&board.update(Event::Solve(AttackWith::Fours)));
    board.update(Event::Solved(job, AttackWith::Fours, proof()));
    assert_eq!((board.line(), board.study().move_count()), (points("h8 a1 a2 a3"), 7));
    assert_eq!(board.remark, Some(Remark::Proved { length: 2, lines: 2, is_whole: true }));
    board.update(Event::Undo);
    assert_eq!(board.line(), points("h8 h9"));
}

#[test]
fn a_game_that_is_only_looked_at_is_not_the_players_work() {
    let mut board = open_board();
    let study = Box::new(Study::of(&game("h8h9"), Default::default()));
    board.update(Event::Open { study: study.clone(), path: points("h8 a1"), is_own_work: false });
    assert_eq!((board.path(), board.is_edited()), (&points("h8")[..], false));
    tap(&mut board, "a1");
    assert!(board.is_edited());
    board.update(Event::Open { study, path: Vec::new(), is_own_work: true });
    assert!(board.is_edited() && !board.can_undo());
}
