//! The steps of a game.

use tessera_core::sync::mail::Exchange;
use tessera_core::together::{Act, Action, Refusal};
use tessera_gomoku::correspondence::{Plan, Step, Terms, rematch_id};
use tessera_gomoku::{Outcome, Rule, Stone};
use tessera_referee::News;

use crate::device::{Device, run};
use crate::server::{Server, challenge, point, step};

fn at(ply: usize, name: &str) -> Step {
    Step::Move { ply, point: point(name), position: None }
}

fn plan(position: &str, lines: &[&str]) -> Step {
    let points = |names: &str| names.split_whitespace().map(point).collect();
    Step::Plan(Plan { position: points(position), lines: lines.iter().copied().map(points).collect(), at: 0 })
}

#[test]
fn a_move_is_judged_once_by_the_games_rules() {
    let mut server = Server::new();
    server.befriend("ada", "bo");
    let terms = Terms { rule: Rule::Renju, colour: Some(Stone::Black), ..Terms::default() };
    assert_eq!(
        server.act("ada", &challenge("bo", Terms { days_per_move: Some(15), ..terms })),
        Err(Refusal::InvalidTerms)
    );
    let game = server.act("ada", &challenge("bo", terms)).unwrap();
    assert_eq!(server.act("ada", &Action::Accept { challenge: game.clone() }), Err(Refusal::NotFound));
    server.act("bo", &Action::Accept { challenge: game.clone() }).unwrap();
    server.play(&game, "h8 a1 i8 a3 j9 a5 j10 a7");
    for (account, taken, outcome) in [
        ("ada", at(0, "h8"), Ok(())),
        ("ada", at(0, "h9"), Err(Refusal::OtherMove)),
        ("bo", at(8, "b1"), Err(Refusal::OutOfTurn)),
        ("bo", at(9, "b1"), Err(Refusal::OutOfTurn)),
        ("cy", at(8, "b1"), Err(Refusal::NotFound)),
        ("ada", at(8, "a1"), Err(Refusal::Illegal)),
        ("ada", at(8, "j8"), Err(Refusal::Illegal)),
        ("ada", Step::Move { ply: 8, point: point("b1"), position: Some(vec![point("h8"); 8]) }, Err(Refusal::MovedOn)),
        ("ada", Step::Abort, Err(Refusal::MovedOn)),
    ] {
        assert_eq!(server.step(account, &game, &taken), outcome, "{taken:?}");
    }
    assert_eq!(server.view("ada", &game).game.turns.len(), 8);
}

#[test]
fn two_devices_that_move_differently_end_with_one_move_and_one_notice() {
    let (mut server, game) = Server::with_game();
    let [phone, tablet, laptop] = ["ada"; 3].map(|account| Device::synced(account, &mut server));
    for (device, name) in [(&phone, "h8"), (&phone, "h8"), (&tablet, "g7"), (&laptop, "h8")] {
        device.make_move(&mut server, name);
    }
    let space = run(phone.replica.space()).unwrap();
    assert_eq!((space.totals.pending(), space.unsynced_count(), space.has_work()), (1, 1, true));
    for device in [&phone, &tablet, &laptop] {
        device.sync(&mut server);
        assert_eq!(device.views(), [server.view("ada", &game)]);
    }
    assert_eq!(server.moves(&game), "h8");
    assert_eq!([phone.refusals(), tablet.refusals(), laptop.refusals()], [vec![], vec![Refusal::OtherMove], vec![]]);
    assert_eq!(phone.sync(&mut server), 1, "a mailbox that has not changed is not asked for");

    run(tablet.replica.log_out(&run(tablet.replica.space()).unwrap(), &[])).unwrap();
    assert!(tablet.disk.rows.borrow().is_empty());
}

#[test]
fn an_act_that_arrives_again_later_does_nothing() {
    let (mut server, game) = Server::with_game();
    server.play(&game, "h8 h9");
    let offer = Act::new(server.new_id(), &step(&game, &Step::OfferDraw { ply: 2 }));
    let request = Exchange { acts: vec![offer], ..Exchange::default() };
    server.exchange("ada", &request);
    server.step("bo", &game, &Step::DeclineDraw).unwrap();
    assert_eq!(server.exchange("ada", &request).outcomes[0].refusal, None);
    assert_eq!(server.view("bo", &game).game.draw_offer, None);
}

#[test]
fn conditional_moves_are_secret_and_are_played_at_once() {
    let (mut server, game) = Server::with_game();
    server.play(&game, "h8");
    for refused in [plan("h8", &["h9"]), plan("h8", &["h9 h8"]), plan("h8", &["h9 i9", "h9 g7"]), plan("", &["h8 h9"])]
    {
        assert_eq!(server.step("ada", &game, &refused), Err(Refusal::Illegal), "{refused:?}");
    }
    let bo = Device::synced("bo", &mut server);
    server.step("ada", &game, &plan("h8", &["h9 i9 j10 g7", "g8 i8"])).unwrap();
    assert_eq!((bo.sync(&mut server), server.view("bo", &game).plan), (1, Plan::default()));
    server.play(&game, "h9");
    assert_eq!(server.alerts.last().map(|it| (it.account.as_str(), it.news)), Some(("bo", News::YourMove)));
    server.play(&game, "g8");
    assert_eq!(server.moves(&game), "h8 h9 i9 g8");

    // A plan that was made offline may arrive after the move that it foresaw.
    server.play(&game, "a1 a2");
    server.step("ada", &game, &plan("h8 h9 i9 g8 a1", &["a2 a3"])).unwrap();
    assert_eq!(server.moves(&game), "h8 h9 i9 g8 a1 a2 a3");
    assert_eq!(server.step("ada", &game, &plan("h8", &["b1 b2"])), Err(Refusal::MovedOn));
}

#[test]
fn an_offer_of_a_draw_stands_until_the_other_player_moves() {
    let (mut server, game) = Server::with_game();
    server.play(&game, "h8 h9");
    assert_eq!(server.step("bo", &game, &Step::AcceptDraw { ply: 2 }), Err(Refusal::MovedOn));
    server.step("ada", &game, &Step::OfferDraw { ply: 2 }).unwrap();
    server.play(&game, "a1 a2");
    assert_eq!(server.step("bo", &game, &Step::AcceptDraw { ply: 4 }), Err(Refusal::MovedOn));
    server.step("ada", &game, &Step::OfferDraw { ply: 4 }).unwrap();
    server.play(&game, "a3");
    server.step("bo", &game, &Step::AcceptDraw { ply: 4 }).unwrap();
    assert_eq!(server.view("ada", &game).game.outcome(), Some(Outcome::Agreement));
}

#[test]
fn a_finished_game_is_rated_and_recorded_and_two_proposals_make_one_rematch() {
    let (mut server, game) = Server::with_game();
    let rematch = Action::Rematch { game: game.clone() };
    assert_eq!(server.act("bo", &rematch), Err(Refusal::Illegal));
    server.play(&game, "h8 a1 i8 a2 j8 a3 k8 a4 l8");
    assert_eq!(server.step("bo", &game, &Step::Resign), Err(Refusal::GameOver));
    assert_eq!(["ada", "bo"].map(|it| server.view(it, &game).rating_change), [Some(10), Some(-10)]);
    assert_eq!(Vec::from_iter(server.data.records.iter().map(|(account, _)| account)), ["ada", "bo"]);
    for account in ["ada", "ada", "bo", "bo", "ada"] {
        server.act(account, &rematch).unwrap();
    }
    assert_eq!(
        (server.read().views("ada").unwrap().len(), server.view("ada", &rematch_id(&game)).own),
        (2, Stone::White)
    );
}

#[test]
fn a_chat_line_is_made_safe_and_is_limited() {
    let (mut server, game) = Server::with_game();
    let mut say = |text: &str| server.step("ada", &game, &Step::Say(text.into()));
    assert_eq!([say(" "), say(&"x".repeat(501))], [Err(Refusal::InvalidLine); 2]);
    (0..100).try_for_each(|_| say("a\n\u{1b}b")).unwrap();
    assert_eq!(say("more"), Err(Refusal::ChatFull));
    assert_eq!(server.view("bo", &game).game.chat[0].text, "a \u{fffd}b");
}

#[test]
fn a_mailbox_keeps_only_the_latest_finished_games() {
    let (mut server, first) = Server::with_game();
    let device = Device::synced("ada", &mut server);
    server.step("ada", &first, &Step::Abort).unwrap();
    for _ in 0..20 {
        let game = server.start_game("ada", "bo");
        server.step("bo", &game, &Step::Resign).unwrap();
    }
    device.sync(&mut server);
    assert!(
        device.views().len() == 20 && device.views().iter().all(|it| it.game.id != first && it.rating_change.is_none())
    );
}
