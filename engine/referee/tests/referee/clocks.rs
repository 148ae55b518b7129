//! Deadlines, and what it costs to keep them.

use tessera_core::DAY_MS;
use tessera_core::sync::mail::Exchange;
use tessera_core::together::Refusal;
use tessera_gomoku::correspondence::{Deed, Step};
use tessera_gomoku::{Outcome, Stone};
use tessera_referee::News;

use crate::server::{Server, point};

const HOUR_MS: u64 = DAY_MS / 24;

#[test]
fn a_reminder_comes_first_and_downtime_does_not_count() {
    let (mut server, game) = Server::with_game();
    server.play(&game, "h8 h9");
    let deadline = server.view("ada", &game).deadline.unwrap();
    assert_eq!(deadline, server.now + 3 * DAY_MS);
    server.alerts.clear();
    server.run_for(57 * HOUR_MS);
    server.restart_after(60_000);
    assert_eq!(server.view("ada", &game).deadline, Some(deadline + 60_000));
    // The machine sleeps, and the server does not start anew.
    server.now += 10 * DAY_MS;
    assert!(server.alerts.is_empty());
    server.run_for(14 * HOUR_MS);
    assert_eq!(
        Vec::from_iter(server.alerts.drain(..).map(|it| (it.account, it.news))),
        [("ada".into(), News::Deadline)]
    );
    assert_eq!(server.view("ada", &game).game.outcome(), None);
    server.run_for(2 * HOUR_MS);
    assert_eq!(server.view("ada", &game).game.outcome(), Some(Outcome::Time(Stone::White)));
    assert!(server.alerts.len() == 2 && !server.read().has_deadlines().unwrap());
}

#[test]
fn a_late_move_is_refused_even_before_the_server_has_looked_and_a_game_that_has_not_begun_is_aborted() {
    let (mut server, game) = Server::with_game();
    server.play(&game, "h8");
    server.run_for(3 * DAY_MS - 10);
    server.now += 10;
    assert_eq!(
        server.step("bo", &game, &Step::Move { ply: 1, point: point("h9"), position: None }),
        Err(Refusal::GameOver)
    );
    let view = server.view("bo", &game);
    assert_eq!((view.game.ending().map(|turn| turn.deed), view.rating_change), (Some(Deed::Abort), None));
}

#[test]
fn other_peoples_games_add_nothing_to_the_cost_of_a_move_a_list_or_a_look_at_the_deadlines() {
    let reads = [10, 1_000].map(|others| {
        let (mut server, game) = Server::with_game();
        for pair in 0..others {
            let (black, white) = (format!("b{pair}"), format!("w{pair}"));
            server.befriend(&black, &white);
            server.start_game(&black, &white);
        }
        server.data.reads.set(0);
        server.play(&game, "h8");
        server.exchange("ada", &Exchange::default());
        server.run_for(1);
        server.data.reads.get()
    });
    assert_eq!(reads[0], reads[1]);
}
