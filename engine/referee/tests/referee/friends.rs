//! Friendship needs both, and nobody else gets in touch unasked.

use tessera_core::DAY_MS;
use tessera_core::record::Body;
use tessera_core::together::{Action, ChallengeState, Friends, InvitationOffer, Refusal};
use tessera_gomoku::correspondence::{Step, Terms};
use tessera_gomoku::{Outcome, Stone};

use crate::device::Device;
use crate::server::{Server, challenge};

fn friends(server: &Server, account: &str) -> Friends {
    server.read().friends(account, |_| true).unwrap()
}

fn befriend(username: &str) -> Action {
    Action::Befriend { username: username.into() }
}

#[test]
fn a_friendship_needs_both_and_so_does_its_renewal() {
    let mut server = Server::new();
    assert_eq!(server.act("ada", &befriend("nobody")), Err(Refusal::UnknownUser));
    assert_eq!(server.act("ada", &befriend("ada")), Err(Refusal::Yourself));
    server.act("ada", &befriend("bo")).unwrap();
    assert_eq!(friends(&server, "ada"), Friends { outgoing: vec!["bo".into()], rating: 1500, ..Friends::default() });
    assert_eq!(friends(&server, "bo").incoming, ["ada"]);
    assert_eq!(server.act("ada", &challenge("bo", Terms::default())), Err(Refusal::NotFriends));
    server.act("bo", &befriend("ada")).unwrap();
    assert!(friends(&server, "ada").friends[0].online);
    server.act("ada", &challenge("bo", Terms::default())).unwrap();

    server.act("bo", &Action::Unfriend { username: "ada".into() }).unwrap();
    assert_eq!(server.read().challenges("bo").unwrap()[0].state, ChallengeState::Withdrawn);
    server.act("bo", &befriend("ada")).unwrap();
    assert!(friends(&server, "bo").friends.is_empty());
}

#[test]
fn strangers_are_let_in_only_by_choice_and_a_block_beats_that_unseen() {
    let mut server = Server::new();
    server.act("bo", &Action::AllowStrangers(true)).unwrap();
    let game = server.start_game("ada", "bo");
    let hello = Step::Say("hello".into());
    assert_eq!([server.step("ada", &game, &hello), server.step("bo", &game, &hello)], [Ok(()); 2]);
    assert_eq!(server.act("bo", &challenge("ada", Terms::default())), Err(Refusal::NotFriends));
    server.act("bo", &Action::AllowStrangers(false)).unwrap();
    assert_eq!(server.step("ada", &game, &hello), Err(Refusal::NotFriends));
    server.act("bo", &Action::AllowStrangers(true)).unwrap();

    let before = Device::synced("ada", &mut server).mailbox();
    server.act("bo", &Action::Block { username: "ada".into() }).unwrap();
    assert_eq!(Device::synced("ada", &mut server).mailbox(), before);
    assert_eq!(server.step("ada", &game, &hello), Err(Refusal::NotFriends));
    assert_eq!(server.act("ada", &challenge("bo", Terms::default())), Err(Refusal::NotFriends));
    server.act("ada", &befriend("bo")).unwrap();
    assert_eq!((friends(&server, "ada").outgoing.len(), friends(&server, "bo").incoming.len()), (1, 0));
    server.play(&game, "h8 h9");
}

#[test]
fn requests_are_rate_limited() {
    let mut server = Server::new();
    let ask = |server: &mut Server, number: u32| server.act("ada", &befriend(&format!("p{number}"))).map(drop);
    (0..20).try_for_each(|number| ask(&mut server, number)).unwrap();
    assert_eq!(ask(&mut server, 20), Err(Refusal::Throttled));
    server.act("bo", &befriend("ada")).unwrap();
    server.act("ada", &befriend("bo")).unwrap();
    server.now += 180_000;
    assert_eq!([ask(&mut server, 20), ask(&mut server, 21)], [Ok(()), Err(Refusal::Throttled)]);
}

#[test]
fn an_invitation_makes_one_friend_and_starts_its_game() {
    let mut server = Server::new();
    let terms = Terms { colour: Some(Stone::White), ..Terms::default() };
    let offer =
        InvitationOffer { username: "ada".into(), game: Some("gomoku".into()), terms: Some(Body::encode(&terms)) };
    for hash in ["first", "second"] {
        server.rule(|referee| referee.invite("ada", hash, &offer)).unwrap();
    }
    assert_eq!(server.read().invitation_offer("first", None, server.now).unwrap(), offer);
    let accept = |server: &mut Server, account, hash| server.rule(|referee| referee.accept_invitation(account, hash));
    assert_eq!(accept(&mut server, "ada", "first"), Err(Refusal::Yourself));
    let game = accept(&mut server, "bo", "first").unwrap();
    assert_eq!(
        [accept(&mut server, "bo", "first"), accept(&mut server, "cy", "first")],
        [Ok(game.clone()), Err(Refusal::NotFound)]
    );
    assert_eq!((server.view("bo", &game.unwrap()).own, friends(&server, "ada").friends.len()), (Stone::Black, 1));
    server.now += 14 * DAY_MS;
    assert_eq!(accept(&mut server, "cy", "second"), Err(Refusal::NotFound));
}

#[test]
fn a_deleted_account_loses_its_games_and_leaves_no_trace() {
    let (mut server, game) = Server::with_game();
    server.play(&game, "h8 h9");
    server.step("bo", &game, &Step::Say("a secret".into())).unwrap();
    server.act("bo", &challenge("ada", Terms::default())).unwrap();
    server.act("cy", &Action::Block { username: "bo".into() }).unwrap();
    server.rule(|referee| referee.invite("bo", "hash", &InvitationOffer::default())).unwrap();
    let device = Device::synced("ada", &mut server);
    server.rule(|referee| referee.remove_account("bo")).unwrap();
    server.data.deleted.insert("bo".into());
    device.sync(&mut server);

    let view = server.view("ada", &game);
    assert_eq!((view.game.outcome(), view.rating_change), (Some(Outcome::Forfeit(Stone::Black)), Some(10)));
    assert_eq!((device.mailbox().items.len(), device.views()), (1, vec![view]));
    // Only the account's random id is left, in the seat of the game.
    let rows = format!("{:?}", server.data.rows).replace(r#"\"account\":\"bo\""#, "");
    assert!(!rows.contains("bo") && !rows.contains("secret"), "{rows}");
    server.rule(|referee| referee.remove_account("ada")).unwrap();
    assert!(!format!("{:?}", server.data.rows).contains("ada"));
}

#[test]
fn a_disabled_account_can_be_removed_and_nothing_new_starts_with_it() {
    let (mut server, _) = Server::with_game();
    let id = server.act("bo", &challenge("ada", Terms::default())).unwrap();
    server.rule(|referee| referee.invite("bo", "hash", &InvitationOffer::default())).unwrap();
    server.data.disabled.insert("bo".into());
    assert_eq!(server.rule(|referee| referee.accept_invitation("cy", "hash")), Err(Refusal::NotFound));
    for action in [Action::Accept { challenge: id }, challenge("bo", Terms::default()), befriend("bo")] {
        assert_eq!(server.act("ada", &action), Err(Refusal::UnknownUser));
    }
    server.act("ada", &Action::Unfriend { username: "bo".into() }).unwrap();
    assert!(friends(&server, "ada").friends.is_empty());
}
