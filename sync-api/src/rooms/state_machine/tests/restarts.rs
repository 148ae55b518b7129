//! Tests what is left of the rooms after a restart.

use tessera_engine::DAY_MS;

use super::*;

#[test]
fn after_a_restart_the_clocks_wait_for_both_and_nobody_loses_if_neither_comes() {
    let (mut before, players) = TestRooms::rated_game("create 1+0");
    before.wait(10_000);
    before.play(players, "h8 i9");
    let [mut both, mut one, mut neither] = [(); 3].map(|()| before.restarted(1_000));
    let first = both.account(1, 1_500);
    both.wait(2 * GRACE_MS);
    both.account(2, 1_500);
    both.wait(5_000);
    assert_contains(both.ask(first, "board"), "clocks: black 0:45, white 1:00");
    let cy = both.guest("cy");
    assert_contains(both.ask(cy, "create"), "room 12");

    // The one who came back and went again still wins.
    let returned = one.account(1, 1_500);
    let own = if one.received(returned).contains("you are black") { Stone::Black } else { Stone::White };
    one.drop_out(returned);
    one.wait(2 * GRACE_MS);
    one.wait(5 * GRACE_MS);
    neither.wait(5 * GRACE_MS);
    assert_eq!(one.finished_outcomes(), [Some(Outcome::Forfeit(own))]);
    assert!(neither.finished_outcomes().len() == 1 && neither.finished_games[0].round.aborted);
}

#[test]
fn closing_keeps_the_clocks_as_they_stand() {
    let (mut rooms, _) = TestRooms::game("create 1+0");
    rooms.machine.close(7_000);
    assert_eq!(rooms.stored_rooms()[0].round.as_ref().unwrap().clocks_ms, Some([53_000, 60_000]));
}

#[test]
fn guests_go_on_with_their_codes_which_are_not_stored_and_keep_their_names() {
    let (mut before, players) = TestRooms::game("enter 9");
    before.play(players, "h8 a1 i8 a2");
    let codes = players.map(|player| before.resume_code(player));
    let mut rooms = before.restarted(3_600_000);
    assert!(!before.disk["9"].contains(&codes[0]));
    let namesake = rooms.guest("ann");
    assert_contains(rooms.received(namesake), "ann #2");
    let (black, told) = rooms.resume(&codes[0]);
    assert!(told.contains(&format!("resume {}", codes[0])) && told.contains("you are black\nyour move"), "{told}");
    let (white, _) = rooms.resume(&codes[1]);
    rooms.play([black, white], "j8 a3 k8 a4 l8");
    assert_eq!(rooms.finished_outcomes(), [Some(Outcome::Five(Stone::Black))]);
}

#[test]
fn the_computer_comes_back_to_its_game() {
    let mut before = TestRooms::new(1);
    let ann = before.guest("ann");
    before.ask(ann, "engine");
    let mut rooms = before.restarted(0);
    rooms.collect();
    let [Effect::RunComputer(computer, _)] = rooms.effects[..] else { panic!("{:?}", rooms.effects) };
    rooms.connect(Identity::Computer(computer));
    let (_, told) = rooms.resume(&before.resume_code(ann));
    assert!(told.contains("[computer] Level 3") && !told.contains("away: [computer]"), "{told}");
}

#[test]
fn restarts_neither_end_an_invitation_nor_make_it_last_longer() {
    let mut rooms = TestRooms::new(1);
    let ann = rooms.guest("ann");
    let [id, watch_code] = rooms.invite(ann, "create renju invite");
    let mut rooms = rooms.restarted(0).restarted(DAY_MS / 2).restarted(DAY_MS / 4);
    rooms.wait(DAY_MS / 4 - 1);
    let bob = rooms.guest("bob");
    assert_contains(rooms.ask(bob, &format!("watch {watch_code}")), "renju\nwaiting for a second player\naway: ");
    rooms.ask(bob, "leave");
    rooms.wait(1);
    assert_eq!(rooms.ask(bob, &format!("enter {id}")), "error: there is no such room");
    assert!(rooms.stored_rooms().is_empty());
}
