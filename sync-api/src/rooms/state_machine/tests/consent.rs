//! Tests that nobody is put into a game, or rated for one, that they did not play.

use super::*;

#[test]
fn a_stranger_who_sits_down_after_a_quick_match_waits_for_the_other_players_consent() {
    let mut rooms = TestRooms::new(1);
    let [stayer, leaver, stranger] = [1, 2, 3].map(|number| rooms.account(number, 1_500));
    rooms.ask(stayer, "match");
    let is_leaver_black = rooms.ask(leaver, "match").contains("you are black");
    rooms.play(if is_leaver_black { [leaver, stayer] } else { [stayer, leaver] }, FIVE);
    // A request for a rematch was meant for the last opponent only.
    rooms.ask(stayer, "start");
    rooms.ask(leaver, "leave");
    rooms.received(stayer);
    assert!(rooms.ask(stranger, "enter 11").ends_with("waiting for the other player to agree"));
    assert_eq!(rooms.received(stayer), "joined: [1500] user3\ntype start to play");
    rooms.ask(stranger, "start");
    rooms.drop_out(stayer);
    rooms.account(1, 1_500);
    rooms.wait(3_600_000);
    assert!(!rooms.received(stayer).contains("you are") && rooms.finished_games.len() == 1);
    assert_contains(rooms.ask(stayer, "start"), "you are ");
}

#[test]
fn a_request_for_a_rematch_lapses_when_its_player_drops_out() {
    let (mut rooms, [black, white]) = TestRooms::game("create invite");
    rooms.play([black, white], FIVE);
    rooms.ask(black, "start");
    rooms.drop_out(black);
    rooms.wait(3_600_000);
    rooms.ask(white, "start");
    let (_, told) = rooms.resume(&rooms.resume_code(black));
    assert!(told.contains("the last game was won by black") && told.ends_with("type start to play"), "{told}");
}

#[test]
fn a_game_with_no_moves_is_aborted_however_it_ends() {
    let endings: [fn(&mut TestRooms, [MemberId; 2]); 7] = [
        |rooms, _| rooms.wait(300_000),
        |rooms, [black, _]| _ = rooms.ask(black, "resign"),
        |rooms, [black, _]| _ = rooms.ask(black, "quit"),
        |rooms, [_, white]| _ = rooms.ask(white, "abort"),
        |rooms, players| _ = players.map(|player| rooms.ask(player, "draw")),
        |rooms, [black, _]| {
            rooms.drop_out(black);
            rooms.wait(GRACE_MS);
        },
        |rooms, [black, white]| {
            for (player, line) in [(black, "put h8"), (black, "takeback"), (white, "accept"), (black, "leave")] {
                rooms.ask(player, line);
            }
        },
    ];
    for (index, end) in endings.into_iter().enumerate() {
        let (mut rooms, players) = TestRooms::rated_game("create 5+5");
        let watcher = rooms.guest("cy");
        rooms.ask(watcher, "watch 11");
        end(&mut rooms, players);
        assert_contains(rooms.received(watcher), "game over: aborted, so it does not count\ndraw");
        let [FinishedGame { round, .. }] = &rooms.finished_games[..] else { panic!("ending {index}") };
        assert!(!round.counts_for_ratings() && !round.leaves_a_record(), "ending {index}");
    }
}
