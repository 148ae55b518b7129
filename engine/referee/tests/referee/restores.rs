//! What becomes of a game when the server goes back to a backup.

use tessera_core::DAY_MS;
use tessera_core::record::Body;
use tessera_core::sync::client::Setback;
use tessera_core::sync::mail::Exchange;
use tessera_core::together::{Action, Item, ItemKind, Refusal};
use tessera_gomoku::correspondence::{Deed, Plan, Step};
use tessera_gomoku::{Outcome, Stone};
use tessera_referee::Registry;

use crate::device::Device;
use crate::server::{Data, Server, point};

/// The backup has two moves, and the server four.
fn after_backup() -> (Server, String, Data) {
    let (mut server, game) = Server::with_game();
    server.play(&game, "h8 h9");
    let backup = server.data.clone();
    server.play(&game, "i8 i9");
    (server, game, backup)
}

fn overruled(server: &Server, game: &str) -> Vec<Deed> {
    server.view("ada", game).game.overruled.iter().map(|turn| turn.deed).collect()
}

#[test]
fn one_device_brings_back_both_players_moves_before_its_own_next_one() {
    let (mut server, game, _) = after_backup();
    let device = Device::synced("ada", &mut server);
    device.make_move(&mut server, "j8");
    server.restore(&Data::default(), false);
    device.sync(&mut server);
    assert_eq!((server.moves(&game).as_str(), device.refusals()), ("h8 h9 i8 i9 j8", vec![]));
    assert_eq!(server.read().friend_accounts("bo").unwrap(), ["ada"]);
}

#[test]
fn the_replaced_database_brings_back_everything_if_it_can_be_read() {
    let (mut server, game, backup) = after_backup();
    server.act("bo", &Action::Block { username: "ada".into() }).unwrap();
    server.restore(&backup, true);
    assert_eq!(server.moves(&game), "h8 h9 i8 i9");
    assert_eq!(server.step("ada", &game, &Step::Say("hi".into())), Err(Refusal::NotFriends));
}

#[test]
fn nobody_can_make_up_a_move_or_use_the_opponents_copy() {
    let (mut server, game, backup) = after_backup();
    let [own, theirs] = ["ada", "bo"].map(|it| Device::synced(it, &mut server).mailbox().items.remove(0));
    server.restore(&backup, false);
    let forged = Item { body: Body::from_json(own.body.json().replace("i9", "a1")).unwrap(), ..own };
    for offer in [forged, theirs] {
        let reply = server.exchange("ada", &Exchange { offers: vec![offer], ..Exchange::default() });
        assert_eq!((reply.lost, server.moves(&game)), (vec![ItemKind::Game.item_id(&game)], "h8 h9".into()));
    }
}

#[test]
fn a_game_that_the_server_cannot_take_back_stays_on_the_device_as_a_notice() {
    let (mut server, _, _) = after_backup();
    let device = Device::synced("ada", &mut server);
    for row in device.disk.rows.borrow_mut().values_mut() {
        *row = row.replace(r#""seal":""#, r#""seal":"0"#);
    }
    let held = device.mailbox().items.remove(0);
    server.restore(&Data::default(), false);
    device.sync(&mut server);
    assert_eq!((device.mailbox().notices.remove(0).setback, device.views()), (Setback::Lost(held), vec![]));
}

#[test]
fn the_course_that_was_played_first_overrules_a_later_one_and_its_rating() {
    let (mut server, game, backup) = after_backup();
    let device = Device::synced("bo", &mut server);
    server.restore(&backup, false);
    server.play(&game, "a1");
    server.run_for(4 * DAY_MS);
    assert_eq!(server.view("ada", &game).rating_change, Some(10));
    let late_copy = Device::synced("ada", &mut server);
    for device in [&device, &late_copy] {
        device.sync(&mut server);
        assert_eq!((server.moves(&game).as_str(), server.data.rating("ada").unwrap()), ("h8 h9 i8 i9", 1500));
        assert!(server.data.records.is_empty());
        assert_eq!(overruled(&server, &game), [Deed::Move(point("a1")), Deed::End(Outcome::Time(Stone::Black))]);
    }
    assert!(server.view("ada", &game).deadline.unwrap() > server.now + 2 * DAY_MS);
}

#[test]
fn a_player_who_has_played_on_cannot_use_an_old_copy_to_take_moves_back() {
    let (mut server, game, backup) = after_backup();
    let device = Device::synced("bo", &mut server);
    server.restore(&backup, false);
    server.play(&game, "a1 a2");
    device.sync(&mut server);
    assert_eq!(server.moves(&game), "h8 h9 a1 a2");
    assert_eq!(overruled(&server, &game), [Deed::Move(point("i8")), Deed::Move(point("i9"))]);
}

#[test]
fn conditional_moves_come_back_from_the_device_and_never_from_the_backup() {
    let (mut server, game) = Server::with_game();
    server.play(&game, "h8");
    let plan =
        |reply| Step::Plan(Plan { position: vec![point("h8")], lines: vec![vec![point("h9"), point(reply)]], at: 0 });
    server.step("ada", &game, &plan("a1")).unwrap();
    let backup = server.data.clone();
    server.step("ada", &game, &plan("i9")).unwrap();
    let device = Device::synced("ada", &mut server);
    server.restore(&backup, false);
    assert_eq!(server.view("ada", &game).plan, Plan::default());
    device.sync(&mut server);
    server.play(&game, "h9");
    assert_eq!(server.moves(&game), "h8 h9 i9");
}

#[test]
fn the_clock_of_a_restored_game_waits_until_a_player_has_been_heard() {
    let (mut server, game) = Server::with_game();
    server.play(&game, "h8 h9");
    server.step("bo", &game, &Step::OfferDraw { ply: 2 }).unwrap();
    let device = Device::synced("bo", &mut server);
    server.restore(&server.data.clone(), false);
    server.run_for(4 * DAY_MS);
    let view = server.view("ada", &game);
    assert_eq!((view.game.ending(), view.game.draw_offer, view.deadline), (None, None, None));
    device.sync(&mut server);
    assert_eq!(device.views()[0].deadline, Some(server.now + 3 * DAY_MS));
}

#[test]
fn games_that_come_back_are_rated_in_the_order_in_which_they_ended() {
    for keeps_replaced in [true, false] {
        let (mut server, first) = Server::with_game();
        let backup = server.data.clone();
        let games = [server.start_game("ada", "bo"), first];
        for game in &games {
            server.play(game, "h8 h9");
            server.step("ada", game, &Step::Resign).unwrap();
        }
        let device = Device::synced("ada", &mut server);
        server.restore(&backup, keeps_replaced);
        device.sync(&mut server);
        assert_eq!(server.data.rated, games);
    }
}
