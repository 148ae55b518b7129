//! Challenges in the solo games.

use tessera_core::record::Body;
use tessera_core::together::{Action, ChallengeState, Refusal};

use crate::device::Device;
use crate::server::Server;

fn lap(course: &str, time: u32, play: u64) -> Body {
    Body::encode(&(course, time, play))
}

fn dare(run: Body) -> Action {
    Action::SoloChallenge { username: "bo".into(), kind: "lap".into(), run }
}

#[test]
fn the_run_reaches_the_friend_and_the_best_answer_comes_back() {
    let mut server = Server::new();
    assert_eq!(server.act("ada", &dare(lap("a", 50, 1))), Err(Refusal::NotFriends));
    server.befriend("ada", "bo");
    assert_eq!(server.act("ada", &dare(Body::encode(&"no lap"))), Err(Refusal::InvalidRun));
    let id = server.act("ada", &dare(lap("a", 50, 1))).unwrap();
    assert_eq!(Device::synced("bo", &mut server).mailbox().items.last().unwrap().body, lap("a", 50, 1));

    let mut answer = |account, run| {
        server.act(account, &Action::Answer { challenge: id.clone(), kind: "lap".into(), run }).map(drop)
    };
    assert_eq!(answer("ada", lap("a", 1, 2)), Err(Refusal::NotFound));
    assert_eq!([answer("bo", lap("b", 1, 2)), answer("bo", lap("a", 49, 1))], [Err(Refusal::OtherRun); 2]);
    [60, 40, 45].into_iter().try_for_each(|time| answer("bo", lap("a", time, time.into()))).unwrap();
    let ChallengeState::Answered(answer) = server.read().challenges("ada").unwrap().remove(0).state else { panic!() };
    assert_eq!((answer.best.figure, answer.tries), (Some(40), 3));
}

#[test]
fn a_withdrawn_run_leaves_the_server_and_the_friends_device() {
    let mut server = Server::new();
    server.befriend("ada", "bo");
    let id = server.act("ada", &dare(lap("a", 50, 1))).unwrap();
    let device = Device::synced("bo", &mut server);
    server.act("ada", &Action::Decline { challenge: id }).unwrap();
    device.sync(&mut server);
    assert!(
        !device
            .mailbox()
            .items
            .iter()
            .map(|item| &item.id)
            .chain(server.data.rows.keys())
            .any(|id| id.starts_with("run/"))
    );
}

#[test]
fn large_runs_arrive_in_several_replies_and_one_friend_cannot_send_without_end() {
    let mut server = Server::new();
    server.befriend("ada", "bo");
    let large = Body::from_json(format!(r#"["a",50,{}1]"#, " ".repeat(600_000))).unwrap();
    (0..10).try_for_each(|_| server.act("ada", &dare(large.clone())).map(drop)).unwrap();
    assert_eq!(server.act("ada", &dare(large)), Err(Refusal::TooMany));
    let device = Device::new("bo");
    assert_eq!((device.sync(&mut server), device.mailbox().items.len()), (6, 21));
    server.restore(&Default::default(), false);
    device.sync(&mut server);
    assert_eq!(Device::synced("ada", &mut server).mailbox().items.len(), 21);
}

#[test]
fn a_run_that_a_proxy_refuses_holds_up_no_move() {
    let (mut server, game) = Server::with_game();
    let device = Device::synced("ada", &mut server);
    server.proxy_bytes = 50_000;
    device.act(&mut server, &dare(lap(&"a".repeat(60_000), 50, 1)));
    device.make_move(&mut server, "h8");
    device.sync(&mut server);
    assert_eq!((server.moves(&game).as_str(), device.refusals()), ("h8", vec![Refusal::TooLarge]));
}
