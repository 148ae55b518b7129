//! Tests the state machine on a simulated clock, through the commands and answers of the text protocol.
#![allow(clippy::unwrap_used)]

mod consent;
mod invitations;
mod random_play;
mod restarts;

use std::collections::{BTreeMap, HashMap};

use tessera_engine::gomoku::online::{Event, Person, PersonKind, Problem};
use tessera_engine::gomoku::{Outcome, Stone};
use tessera_engine::random::Random;

use super::{Effect, Identity, MemberId, Moment, RoomsStateMachine};
use crate::rooms::text;
use crate::store::{FinishedGame, StoredRoom};

const GRACE_MS: u64 = 60_000;

struct TestRooms {
    machine: RoomsStateMachine,
    now: Moment,
    inboxes: HashMap<MemberId, Vec<String>>,
    /// This has each stored room as JSON, under its id.
    disk: BTreeMap<String, String>,
    finished_games: Vec<FinishedGame>,
    /// These are all effects so far, except the events and the changes to the store.
    effects: Vec<Effect>,
}

impl TestRooms {
    fn new(seed: u64) -> Self {
        Self {
            machine: RoomsStateMachine::new(GRACE_MS, seed, [seed as u8; 32]),
            now: 0,
            inboxes: HashMap::new(),
            disk: BTreeMap::new(),
            finished_games: Vec::new(),
            effects: Vec::new(),
        }
    }

    fn collect(&mut self) {
        for effect in self.machine.take_effects() {
            match effect {
                Effect::Send(member, event) => self.inboxes.entry(member).or_default().extend(text::describe(&event)),
                Effect::Store(change) => {
                    match change.room {
                        Some(room) => self.disk.insert(change.id, serde_json::to_string(&room).unwrap()),
                        None => self.disk.remove(&change.id),
                    };
                    self.finished_games.extend(change.finished_game);
                }
                other => self.effects.push(other),
            }
        }
    }

    fn stored_rooms(&mut self) -> Vec<StoredRoom> {
        self.collect();
        self.disk.values().map(|json| serde_json::from_str(json).unwrap()).collect()
    }

    /// Returns the rooms as a server finds them that starts this long after a crash.
    fn restarted(&mut self, downtime_ms: u64) -> Self {
        let now = self.now + downtime_ms;
        let mut secret = [0xff; 32];
        secret[..8].copy_from_slice(&now.to_le_bytes());
        let mut rooms = Self { machine: RoomsStateMachine::new(GRACE_MS, now, secret), now, ..Self::new(0) };
        for room in self.stored_rooms() {
            rooms.machine.restore(room, now);
        }
        rooms.finished_games = self.finished_games.clone();
        rooms
    }

    fn drop_out(&mut self, member: MemberId) {
        self.machine.disconnect(member, self.now);
    }

    fn resume_code(&self, member: MemberId) -> String {
        self.machine.members[&member].resume_code.clone().unwrap()
    }

    /// Connects a guest again, and returns them with what they are told.
    fn resume(&mut self, code: &str) -> (MemberId, String) {
        let member = self.machine.identify(Identity::Resume(code.into())).unwrap();
        self.received(member);
        self.machine.greet(member, None, self.now);
        (member, self.received(member))
    }

    /// Has a member open a room for a friend, and returns the room's id and its watch code.
    fn invite(&mut self, host: MemberId, command: &str) -> [String; 2] {
        let answer = self.ask(host, command);
        ["types enter ", "others watch "]
            .map(|before| answer.split(before).nth(1).unwrap().split([',', ';']).next().unwrap().into())
    }

    /// Returns what a member has been told since the last call.
    fn received(&mut self, member: MemberId) -> String {
        self.collect();
        self.inboxes.remove(&member).unwrap_or_default().join("\n")
    }

    fn connect(&mut self, identity: Identity) -> MemberId {
        let member = self.machine.identify(identity).unwrap();
        self.machine.greet(member, None, self.now);
        member
    }

    fn guest(&mut self, name: &str) -> MemberId {
        self.connect(Identity::Guest(name.into()))
    }

    fn account(&mut self, number: u8, rating: i32) -> MemberId {
        let person = Person { name: format!("user{number}"), standing: PersonKind::Rated(rating) };
        self.connect(Identity::Account(format!("{number:032x}").parse().unwrap(), person))
    }

    /// Sends a command, and returns the answer.
    fn ask(&mut self, member: MemberId, line: &str) -> String {
        self.received(member);
        self.machine.handle(member, text::command(line).unwrap(), self.now);
        self.received(member)
    }

    fn wait(&mut self, ms: u64) {
        self.now += ms;
        self.machine.tick(self.now);
    }

    /// Seats two members in the room that a command leads to, and returns them as Black and White.
    fn seat(&mut self, [first, second]: [MemberId; 2], command: &str) -> [MemberId; 2] {
        let answer = self.ask(first, command);
        let room = answer.split(['\n', ':']).find_map(|part| part.strip_prefix("seated in room ")).unwrap();
        let is_black = self.ask(second, &format!("enter {room}")).contains("you are black");
        self.received(first);
        if is_black { [second, first] } else { [first, second] }
    }

    fn game(command: &str) -> (Self, [MemberId; 2]) {
        let mut rooms = Self::new(1);
        let guests = [rooms.guest("ann"), rooms.guest("bob")];
        let players = rooms.seat(guests, command);
        (rooms, players)
    }

    fn rated_game(command: &str) -> (Self, [MemberId; 2]) {
        let mut rooms = Self::new(1);
        let accounts = [rooms.account(1, 1_500), rooms.account(2, 1_500)];
        let players = rooms.seat(accounts, command);
        (rooms, players)
    }

    fn play(&mut self, players: [MemberId; 2], moves: &str) {
        for (ply, name) in moves.split(' ').enumerate() {
            let answer = self.ask(players[ply % 2], &format!("put {name}"));
            assert!(!answer.contains("error"), "{name}: {answer}");
        }
    }

    fn finished_outcomes(&mut self) -> Vec<Option<Outcome>> {
        self.collect();
        self.finished_games.iter().map(|game| game.round.game.outcome()).collect()
    }
}

#[track_caller]
fn assert_contains(text: String, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

const FIVE: &str = "h8 a1 i8 a2 j8 a3 k8 a4 l8";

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
fn a_third_is_told_the_room_is_full_and_watches_every_move() {
    let (mut rooms, players) = TestRooms::game("enter 1");
    let cy = rooms.guest("cy");
    assert_eq!(rooms.ask(cy, "enter 1"), "error: the room is full; you may watch");
    assert_contains(rooms.ask(cy, "watch 1"), "watching room 1");
    assert_contains(
        rooms.ask(cy, "ls"),
        "room 1: 2/2, playing, freestyle, [guest] ann, [guest] bob, 1 watching\nroom 2: 0/2, empty",
    );
    assert_eq!(rooms.ask(cy, "put 0 0"), "error: you are only watching");
    rooms.play(players, FIVE);
    let received = rooms.received(cy);
    assert!(
        received.starts_with("black put 7 7\nwhite to move")
            && received.ends_with("black put 7 11\ngame over: five in a row\nblack wins"),
        "{received}"
    );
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
fn a_dropped_guest_resumes_by_code_or_loses_when_the_countdown_ends() {
    let mut rooms = TestRooms::new(1);
    let [ann, bob] = [rooms.guest("ann"), rooms.guest("bob")];
    let code = rooms.received(ann).split("resume ").nth(1).unwrap()[..16].to_owned();
    let players = rooms.seat([ann, bob], "create");
    rooms.play(players, "h8 i9");
    rooms.ask(bob, "say hello");
    rooms.machine.disconnect(ann, rooms.now);
    assert_eq!(rooms.received(bob), "away: [guest] ann has 60 seconds to come back");
    rooms.wait(GRACE_MS - 1);
    rooms.received(ann);
    assert_eq!(rooms.connect(Identity::Resume(code.clone())), ann);
    let received = rooms.received(ann);
    assert!(
        received.contains("seated in room 11")
            && received.contains("you are")
            && received.ends_with("chat [guest] bob: hello"),
        "{received}"
    );
    assert_eq!(rooms.received(bob), "back: [guest] ann");

    rooms.machine.disconnect(ann, rooms.now);
    rooms.wait(GRACE_MS);
    assert_contains(
        rooms.received(bob),
        if players[0] == bob { "black wins\nleft: [guest] ann" } else { "white wins\nleft: [guest] ann" },
    );
    assert_eq!(rooms.machine.identify(Identity::Resume(code)), Err(Problem::BadResume));
}

#[test]
fn leaving_forfeits_and_frees_the_seat_and_an_empty_room_goes_unless_it_is_one_of_the_ten() {
    for (command, is_removed) in [("create exact", true), ("enter 10", false)] {
        let (mut rooms, [black, white]) = TestRooms::game(command);
        rooms.play([black, white], "h8");
        assert_contains(rooms.ask(black, "leave"), "game over: black left the game\nwhite wins\nin the lobby");
        let room = if is_removed { 11 } else { 10 };
        let cy = rooms.guest("cy");
        assert_contains(rooms.ask(cy, &format!("enter {room}")), "seated in room");
        rooms.ask(white, "quit");
        rooms.ask(cy, "quit");
        assert_eq!(rooms.ask(black, "ls").lines().filter(|line| line.contains(": 0/2, empty")).count(), 10);
        let was_created_and_removed = match &rooms.effects[..] {
            [Effect::RoomCreated(created), Effect::RoomRemoved(removed)] => created == "11" && removed == "11",
            _ => false,
        };
        assert_eq!(was_created_and_removed, is_removed);
        assert_contains(rooms.ask(black, "create"), &format!("seated in room {}", room + 1));
    }
}

#[test]
fn between_games_in_a_fixed_room_an_absent_player_gives_way() {
    let (mut rooms, [black, white]) = TestRooms::game("enter 1");
    rooms.machine.disconnect(white, 0);
    let cy = rooms.guest("cy");
    assert_contains(rooms.ask(cy, "enter 1"), "full");
    rooms.ask(black, "resign");
    assert_contains(rooms.ask(cy, "enter 1"), "seated in room 1");
}

#[test]
fn a_new_tab_reclaims_a_guests_seat_only_once_the_old_one_has_gone() {
    let (mut rooms, [black, _]) = TestRooms::game("enter 6");
    let code = rooms.resume_code(black);
    assert_eq!(rooms.machine.identify(Identity::Reclaim(code.clone())), Err(Problem::GuestConnected));
    rooms.drop_out(black);
    assert_eq!(rooms.machine.identify(Identity::Reclaim(code)), Ok(black));
}

#[test]
fn a_watcher_who_drops_out_comes_back_to_the_game_and_the_chat_and_is_not_counted_meanwhile() {
    let (mut rooms, [black, white]) = TestRooms::game("enter 4");
    let cy = rooms.guest("cy");
    let code = rooms.resume_code(cy);
    rooms.ask(cy, "watch 4");
    rooms.drop_out(cy);
    rooms.ask(white, "say missed this?");
    rooms.wait(GRACE_MS - 1);
    assert!(!rooms.ask(black, "ls").contains("watching"));
    let (_, told) = rooms.resume(&code);
    assert!(told.contains("watching room 4") && told.ends_with("missed this?"), "{told}");
    rooms.wait(GRACE_MS);
    assert_contains(rooms.ask(black, "ls"), "1 watching");
    rooms.drop_out(cy);
    rooms.wait(GRACE_MS);
    assert_eq!(rooms.machine.identify(Identity::Resume(code)), Err(Problem::BadResume));
}

#[test]
fn an_account_that_has_lost_its_seat_is_told_why_once() {
    let (mut rooms, players) = TestRooms::rated_game("create 15+0");
    rooms.play(players, "h8 i9");
    let waiting = rooms.account(3, 1_500);
    rooms.ask(waiting, "enter 8");
    for member in [players[0], players[1], waiting] {
        rooms.drop_out(member);
    }
    rooms.wait(2 * GRACE_MS);
    for (number, ending) in [
        (1, "your game ended while you were away\nin the lobby"),
        (3, "your seat was given up while you were away\nin the lobby"),
        (3, "for the commands\nin the lobby"),
    ] {
        let member = rooms.account(number, 1_500);
        assert_contains(rooms.received(member), ending);
    }
}

#[test]
fn the_seat_of_an_account_that_is_gone_is_given_up_and_its_game_aborted() {
    let (mut rooms, [black, white]) = TestRooms::rated_game("create invite");
    rooms.play([black, white], "h8 i9");
    rooms.drop_out(white);
    let [absent] = rooms.machine.absent_accounts()[..] else { panic!("one account is away") };
    rooms.machine.remove_account(absent, 0);
    assert_contains(rooms.received(black), "game over: aborted, so it does not count\ndraw\nleft: ");
}

#[test]
fn a_direction_override_in_a_name_never_reaches_a_terminal() {
    let mut rooms = TestRooms::new(1);
    let person = Person { name: "eve\u{202e}\u{2066}gnp".into(), standing: PersonKind::Rated(1_500) };
    let eve = rooms.connect(Identity::Account("0".repeat(32).parse().unwrap(), person));
    let ann = rooms.guest("ann");
    rooms.ask(ann, "enter 2");
    rooms.ask(eve, "enter 2");
    rooms.ask(eve, "say hello");
    let told = rooms.received(ann) + &rooms.ask(ann, "ls");
    assert!(told.matches("eve\u{fffd}\u{fffd}gnp").count() == 4 && !told.contains(['\u{202e}', '\u{2066}']), "{told}");
}

#[test]
fn an_invitation_room_is_not_listed_and_the_lobby_follows_the_rest() {
    let (mut rooms, _) = TestRooms::game("create invite");
    let [cy, di] = [rooms.guest("cy"), rooms.guest("cy")];
    rooms.machine.handle(cy, tessera_engine::gomoku::online::Request::List { follow: true }, 0);
    assert_eq!(rooms.received(cy).matches("\nroom ").count(), 10);
    rooms.ask(di, "create renju 5+3");
    rooms.wait(1_000);
    assert_contains(rooms.received(cy), "room 11: 1/2, waiting, renju 5+3, [guest] cy #2");
}

#[test]
fn chat_is_inert_limited_and_can_be_muted() {
    let (mut rooms, [black, white]) = TestRooms::game("enter 1");
    rooms.ask(black, "say <b>\u{1b}[2J\u{9b}\u{202e}x\u{2028}error: y");
    assert!(rooms.received(white).ends_with(": <b>\u{fffd}[2J\u{fffd}\u{fffd}x error: y"));
    assert_contains(rooms.ask(black, &format!("say {}", "棋".repeat(501))), "error: a chat line has 1 to 500");
    assert_eq!((0..9).filter(|_| !rooms.ask(black, "say hi").contains("too fast")).count(), 4);
    rooms.wait(2_000);
    rooms.ask(white, "mute");
    assert_contains(rooms.ask(black, "say again"), "again");
    assert_eq!(rooms.received(white), "");
    assert!(!rooms.ask(white, "board").contains("chat"));
}

#[test]
fn a_newcomer_is_not_sent_what_was_said_before_they_came() {
    let (mut rooms, [black, white]) = TestRooms::game("enter 1");
    rooms.ask(black, "say my address is");
    rooms.ask(black, "leave");
    let [sitter, watcher] = [rooms.guest("cy"), rooms.guest("di")];
    assert!(!rooms.ask(sitter, "enter 1").contains("address") && !rooms.ask(watcher, "watch 1").contains("address"));
    rooms.ask(white, "say welcome");
    rooms.received(sitter);
    let again = rooms.ask(sitter, "enter 1");
    assert!(again.contains("welcome") && !again.contains("address"), "{again}");
}

#[test]
fn a_quick_match_pairs_near_ratings_first_and_far_ones_after_a_wait() {
    let mut rooms = TestRooms::new(1);
    let [low, high, middle, near] =
        [(1, 1_200), (2, 2_100), (3, 1_500), (4, 1_550)].map(|(number, rating)| rooms.account(number, rating));
    for member in [low, high, middle] {
        assert_contains(rooms.ask(member, "match"), "looking for");
    }
    assert_contains(rooms.ask(near, "match"), "[1500] user3");
    rooms.wait(14_999);
    assert_eq!(rooms.received(high), "");
    rooms.wait(1);
    assert_contains(rooms.received(high), "type engine to play the computer at level 6");
    rooms.wait(11_000);
    assert!(!rooms.received(low).contains("you are"));
    rooms.wait(1_000);
    assert_contains(rooms.received(low), "[2100] user2");

    let cy = rooms.guest("cy");
    rooms.ask(cy, "engine");
    assert!(matches!(rooms.effects.last(), Some(Effect::RunComputer(_, level)) if level.number() == 3));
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
fn a_restless_watcher_costs_the_players_one_event_a_tick() {
    let (mut rooms, [black, _]) = TestRooms::game("enter 1");
    let cy = rooms.guest("cy");
    for _ in 0..50 {
        for line in ["watch 1", "watch 1", "leave"] {
            rooms.machine.handle(cy, text::command(line).unwrap(), 0);
        }
    }
    rooms.wait(50);
    let effects = rooms.machine.take_effects();
    assert_eq!(effects.iter().filter(|effect| matches!(effect, Effect::Send(to, _) if *to == black)).count(), 1);
}

#[test]
fn commands_are_read_as_people_type_them() {
    for (typed, plain) in [
        ("  PUT   7  7\r\n", "put 7 7"),
        ("put H8", "put 7 7"),
        ("ｐｕｔ ７，７", "put 7 7"),
        ("Enter Room 2", "enter 2"),
        ("LS ROOMS", "ls"),
    ] {
        assert_eq!(text::command(typed).unwrap(), text::command(plain).unwrap());
    }
    let mut random = Random::new(1);
    let words =
        ["put", "abc", "-1", "99999999999", "enter", "room", "create", "1e99+1", "nan", "\u{1b}[2J", "棋", "+", ""];
    for _ in 0..2_000 {
        let line = [(); 3].map(|()| *random.pick(&words).unwrap()).join(" ");
        let lines =
            text::command(&line).err().map(|message| text::describe(&Event::Error { code: Problem::Invalid, message }));
        assert!(lines.is_none_or(|lines| lines.len() == 1
            && lines[0].starts_with("error: ")
            && !lines[0].contains(char::is_control)));
    }
}
