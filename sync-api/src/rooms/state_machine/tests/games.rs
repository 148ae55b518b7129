//! Tests games: their moves, offers, clocks and ends.

use super::*;

#[test]
fn the_second_to_sit_starts_a_game_with_colours_drawn_at_random() {
    let first_is_black = |seed| {
        let mut rooms = TestRooms::new(seed);
        let guests = [rooms.guest("ann"), rooms.guest("bob")];
        rooms.seat(guests, "enter room 3") == guests
    };
    assert!((30..70).contains(&(0..100).filter(|&seed| first_is_black(seed)).count()));
}

#[test]
fn every_move_is_checked_and_a_refused_one_tells_nobody_else() {
    let (mut rooms, [black, white]) = TestRooms::game("create renju");
    rooms.play([black, white], "g8 a1 i8 c2 h7 e1 h9 g2");
    let cases = [
        (white, "put 5 5", "it is the other player's turn"),
        (black, "put -1 0", "the point is off the board"),
        (black, "put 0 15", "the point is off the board"),
        (black, "put 14 0", "the point already has a stone"),
        (black, "put 7 7", "Renju forbids Black this double three"),
        (black, "start", "your game is still in progress"),
        (black, "enter 2", "your game is still in progress"),
        (black, "match", "your game is still in progress"),
        (black, "accept", "nothing has been offered to you"),
    ];
    for (player, line, error) in cases {
        let other = if player == black { white } else { black };
        rooms.received(other);
        assert_eq!((rooms.ask(player, line), rooms.received(other)), (format!("error: {error}"), String::new()));
    }
    rooms.ask(black, "resign");
    assert_eq!(rooms.ask(white, "put 5 5"), "error: no game is in progress");
}

#[test]
fn the_next_game_needs_both_and_swaps_the_colours() {
    let (mut rooms, [black, white]) = TestRooms::game("enter 1");
    rooms.play([black, white], FIVE);
    assert!(!rooms.ask(black, "start").contains("you are"));
    assert_contains(rooms.ask(white, "START"), "you are black\nyour move");
    assert_contains(rooms.received(black), "you are white");
}

#[test]
fn a_draw_and_a_take_back_need_the_opponents_consent_and_lapse_with_a_move() {
    let (mut rooms, [black, white]) = TestRooms::game("enter 1");
    assert_contains(rooms.ask(white, "takeback"), "error: you have no move");
    rooms.play([black, white], "h8 i9");
    rooms.ask(black, "takeback");
    assert_contains(rooms.ask(black, "draw"), "error: you have made an offer already");
    assert_contains(rooms.ask(black, "accept"), "error: nothing");
    assert_contains(rooms.ask(white, "accept"), "the move was taken back\nblack to move");
    rooms.play([black, white], "i9");

    rooms.ask(black, "draw");
    assert_contains(rooms.received(white), "black offers a tie; type accept or decline");
    rooms.ask(white, "decline");
    assert_contains(rooms.ask(black, "draw"), "error: you have made an offer already");
    rooms.ask(white, "draw");
    rooms.ask(white, "put h8");
    assert_contains(rooms.ask(black, "accept"), "error: nothing");
    rooms.ask(black, "draw");
    assert_eq!(rooms.ask(white, "draw"), "game over: both agreed\ndraw");
}

#[test]
fn clocks_count_the_mover_add_the_increment_and_end_the_game() {
    let (mut rooms, [black, white]) = TestRooms::game("create 1+5");
    rooms.wait(20_000);
    assert_contains(rooms.ask(black, "put h8"), "clocks: black 0:45, white 1:00");
    rooms.wait(59_999);
    assert_contains(rooms.ask(white, "put i9"), "clocks: black 0:45, white 0:06");
    // Black's time runs out, but no tick has noticed it yet.
    rooms.now += 45_000;
    assert_eq!(
        rooms.ask(black, "put a1"),
        "game over: black ran out of time\nwhite wins\nerror: no game is in progress"
    );
    assert_contains(rooms.ask(black, "create 0+5"), "error: a clock has");
}

#[test]
fn a_game_with_no_clock_is_never_lost_on_time_but_a_player_who_is_kept_waiting_may_abort_it() {
    let (mut rooms, [black, white]) = TestRooms::rated_game("enter 1");
    rooms.play([black, white], "h8 i9");
    rooms.wait(599_999);
    assert_contains(rooms.ask(white, "abort"), "error: a game can be aborted only");
    rooms.wait(1);
    assert_contains(rooms.received(white), "wait on, or type abort");
    rooms.wait(30 * 24 * 3_600_000);
    assert_contains(rooms.ask(black, "abort"), "error: a game can be aborted only");
    assert_contains(rooms.ask(black, "put a1"), "white to move");
    assert_contains(rooms.ask(black, "abort"), "error: a game can be aborted only");
    rooms.wait(600_000);
    assert_contains(rooms.ask(black, "leave"), "game over: aborted");
    let round = &rooms.finished_games[0].round;
    assert!(!round.counts_for_ratings() && round.sheet(Stone::Black).game.outcome().is_none());
}

#[test]
fn a_game_is_settled_once_however_it_is_ended_twice() {
    let (mut rooms, [black, white]) = TestRooms::rated_game("create 1+0");
    rooms.play([black, white], FIVE);
    for line in ["resign", "draw", "leave"] {
        rooms.ask(white, line);
    }
    rooms.machine.disconnect(black, 0);
    rooms.wait(10 * GRACE_MS);
    assert_eq!(rooms.finished_outcomes(), [Some(Outcome::Five(Stone::Black))]);
}

#[test]
fn the_host_has_the_chosen_colour_first_and_the_other_in_a_rematch() {
    for seed in 0..8 {
        let mut rooms = TestRooms::new(seed);
        let [host, guest] = [rooms.guest("ann"), rooms.guest("bob")];
        assert_eq!(rooms.seat([host, guest], "create white"), [guest, host]);
        rooms.play([guest, host], FIVE);
        rooms.ask(guest, "start");
        assert_contains(rooms.ask(host, "start"), "you are black");
    }
}

#[test]
fn an_unrated_room_says_so_and_changes_no_rating() {
    for (line, is_rated) in [("create", true), ("create unrated", false)] {
        let (mut rooms, players) = TestRooms::rated_game(line);
        let passer_by = rooms.guest("cy");
        assert_eq!(rooms.ask(passer_by, "ls").contains("unrated"), !is_rated);
        rooms.play(players, FIVE);
        assert_eq!(rooms.finished_games[0].round.counts_for_ratings(), is_rated);
    }
}

#[test]
fn a_quick_match_pairs_only_people_who_want_the_same_rule_and_the_computer_plays_it_too() {
    let mut rooms = TestRooms::new(1);
    let [ann, bob, cy] = ["ann", "bob", "cy"].map(|name| rooms.guest(name));
    rooms.ask(ann, "match renju");
    assert!(!rooms.ask(bob, "match exact").contains("you are"));
    assert_contains(rooms.ask(cy, "match renju"), "renju 5+5");
    assert_contains(rooms.ask(bob, "engine"), "exact");
}
