use tessera_core::DAY_MS;
use tessera_core::record::Body;
use tessera_core::sync::client::Mailbox;
use tessera_core::together::{Act, Action, Item};
use tessera_gomoku::correspondence::{CorrespondenceGame, Plan, Seat, Step, Terms, View};
use tessera_gomoku::format::moves;
use tessera_gomoku::{Point, Refusal, Rule, Stone};

use super::listed::{ListedGame, Standing};
use super::scratch::{Choice, Effect, Event, ScratchBoard};
use crate::kit::model::Model;

fn point(name: &str) -> Point {
    Point::named(name).unwrap()
}

fn first_move(name: &str) -> Step {
    Step::Move { ply: 0, point: point(name), position: Some(Vec::new()) }
}

/// The player is Black in a new game, whose first move is due after five days.
fn listed(unsent: &[Step]) -> ListedGame {
    let seats = ["ada", "bo"].map(|name| Seat { account: name.into(), username: name.into(), rating: 1500 });
    let game = CorrespondenceGame::new("g".into(), Terms { days_per_move: Some(5), ..Terms::default() }, seats, 0);
    let view = View { game, own: Stone::Black, deadline: Some(5 * DAY_MS), plan: Plan::default(), rating_change: None };
    let item = Item {
        id: "game/g".into(),
        version: "".into(),
        body: Body::encode(&view),
        seal: "".into(),
        awaits_player: true,
    };
    let act = |step| Act::new("a".into(), &Action::Play { game: "g".into(), step: Body::encode(step) });
    let mailbox = Mailbox { items: vec![item], unsent: unsent.iter().map(act).collect(), ..Mailbox::default() };
    ListedGame::find(&mailbox, "g", 0).unwrap()
}

#[test]
fn an_undelivered_move_shows_as_made_and_warns_near_its_deadline() {
    assert_eq!(listed(&[]).standing(0), Standing::OwnTurn);
    let made = listed(&[first_move("h8"), first_move("a1")]);
    assert_eq!(made.view.game.moves(), [point("h8")]);
    assert_eq!(made.standing(4 * DAY_MS - 1), Standing::Made { is_endangered: false });
    assert_eq!(made.standing(4 * DAY_MS), Standing::Made { is_endangered: true });
}

fn load(board: &mut ScratchBoard, played: &str) {
    let position = moves::read(played, Rule::Freestyle).unwrap_or_default();
    let plan = Plan { position: position.moves().to_vec(), ..Plan::default() };
    board.update(Event::Loaded { position: position.into(), own: Stone::Black, plan, is_running: true });
}

fn studying(played: &str, stones: &[&str]) -> ScratchBoard {
    let mut board = ScratchBoard::default();
    load(&mut board, played);
    for stone in stones {
        board.update(Event::PointChosen(point(stone)));
    }
    board
}

#[test]
fn only_the_first_stone_is_sent_and_the_rest_can_become_conditional_moves() {
    let mut board = studying("", &["h8", "h9", "i9", "i9", "g7"]);
    assert_eq!(board.update(Event::Confirm), [Effect::Take(first_move("h8"))]);
    load(&mut board, "h8");
    assert_eq!(board.choice(), Some(Choice::KeepLine));
    let plan = Plan { position: vec![point("h8")], lines: vec![vec![point("h9"), point("i9")]], at: 0 };
    assert_eq!(board.update(Event::Confirm), [Effect::Take(Step::Plan(plan))]);
    assert_eq!(board.update(Event::Confirm), []);
}

#[test]
fn the_stones_go_when_the_game_takes_another_way() {
    let mut board = studying("h8", &["h9", "i9", "h9"]);
    assert_eq!(board.refusal, Some(Refusal::Occupied));
    load(&mut board, "h8 h9");
    assert_eq!(board.choice(), Some(Choice::Send(point("i9"))));
    load(&mut board, "h8 a1");
    assert_eq!((board.stones.len(), board.choice()), (0, None));
}

#[test]
fn the_stones_of_an_earlier_visit_come_back() {
    let mut board = ScratchBoard::resuming(studying("h8", &["h9", "i9"]).studied());
    load(&mut board, "h8 h9");
    assert_eq!(board.stones, [point("i9")]);
}
