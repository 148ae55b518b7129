//! The hall on a clock of the tests' own, spoken to in the text protocol.
#![allow(clippy::unwrap_used)]

use std::collections::{BTreeSet, HashMap};

use tessera_engine::gomoku::online::{Event, Person, PersonKind, Problem};
use tessera_engine::gomoku::{Outcome, Stone};
use tessera_engine::random::Random;

use super::hall::{Effect, Hall, Identity};
use super::{MemberId, Moment, text};
use crate::store::LiveGame;

const GRACE_MS: u64 = 60_000;

struct Club {
    hall: Hall,
    now: Moment,
    heard: HashMap<MemberId, Vec<String>>,
    /// All but what people were told.
    effects: Vec<Effect>,
}

impl Club {
    fn new(seed: u64) -> Self {
        Self { hall: Hall::new(GRACE_MS, seed, [seed as u8; 32]), now: 0, heard: HashMap::new(), effects: Vec::new() }
    }

    fn collect(&mut self) {
        for effect in self.hall.take_effects() {
            match effect {
                Effect::Tell(member, event) => self.heard.entry(member).or_default().extend(text::describe(&event)),
                other => self.effects.push(other),
            }
        }
    }

    /// What a member has been told since this was last asked.
    fn news(&mut self, member: MemberId) -> String {
        self.collect();
        self.heard.remove(&member).unwrap_or_default().join("\n")
    }

    fn connect(&mut self, identity: Identity) -> MemberId {
        let member = self.hall.identify(identity).unwrap();
        self.hall.greet(member, self.now);
        member
    }

    fn guest(&mut self, name: &str) -> MemberId {
        self.connect(Identity::Guest(name.into()))
    }

    fn account(&mut self, number: u8, rating: i32) -> MemberId {
        let person = Person { name: format!("user{number}"), standing: PersonKind::Rated(rating) };
        self.connect(Identity::Account(format!("{number:032x}").parse().unwrap(), person))
    }

    /// The answer to a command.
    fn ask(&mut self, member: MemberId, line: &str) -> String {
        self.news(member);
        self.hall.handle(member, text::command(line).unwrap(), self.now);
        self.news(member)
    }

    fn wait(&mut self, ms: u64) {
        self.now += ms;
        self.hall.tick(self.now);
    }

    /// Seats two in the room that a command leads to. Gives Black and White.
    fn seat(&mut self, [first, second]: [MemberId; 2], command: &str) -> [MemberId; 2] {
        let answer = self.ask(first, command);
        let room = answer.split(['\n', ':']).find_map(|it| it.strip_prefix("seated in room ")).unwrap();
        let is_black = self.ask(second, &format!("enter {room}")).contains("you are black");
        self.news(first);
        if is_black { [second, first] } else { [first, second] }
    }

    fn game(command: &str) -> (Self, [MemberId; 2]) {
        let mut club = Self::new(1);
        let guests = [club.guest("ann"), club.guest("bob")];
        let players = club.seat(guests, command);
        (club, players)
    }

    fn rated_game(command: &str) -> (Self, [MemberId; 2]) {
        let mut club = Self::new(1);
        let accounts = [club.account(1, 1_500), club.account(2, 1_500)];
        let players = club.seat(accounts, command);
        (club, players)
    }

    fn play(&mut self, players: [MemberId; 2], moves: &str) {
        for (ply, name) in moves.split(' ').enumerate() {
            let answer = self.ask(players[ply % 2], &format!("put {name}"));
            assert!(!answer.contains("error"), "{name}: {answer}");
        }
    }

    fn settled(&mut self) -> Vec<Option<Outcome>> {
        self.collect();
        self.effects
            .iter()
            .filter_map(|it| if let Effect::Settle(game) = it { Some(game.round.game.outcome()) } else { None })
            .collect()
    }

    fn kept(&mut self) -> Option<LiveGame> {
        self.collect();
        self.effects.iter().rev().find_map(|it| if let Effect::Keep(game) = it { Some(game.clone()) } else { None })
    }
}

#[track_caller]
fn has(text: String, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

const FIVE: &str = "h8 a1 i8 a2 j8 a3 k8 a4 l8";

#[test]
fn the_second_to_sit_starts_a_game_with_colours_drawn_at_random() {
    let first_is_black = |seed| {
        let mut club = Club::new(seed);
        let guests = [club.guest("ann"), club.guest("bob")];
        club.seat(guests, "enter room 3") == guests
    };
    assert!((30..70).contains(&(0..100).filter(|&seed| first_is_black(seed)).count()));
}

#[test]
fn a_third_is_told_the_room_is_full_and_watches_every_move() {
    let (mut club, players) = Club::game("enter 1");
    let cy = club.guest("cy");
    assert_eq!(club.ask(cy, "enter 1"), "error: the room is full; you may watch");
    has(club.ask(cy, "watch 1"), "watching room 1");
    has(
        club.ask(cy, "ls"),
        "room 1: 2/2, playing, freestyle, [guest] ann, [guest] bob, 1 watching\nroom 2: 0/2, empty",
    );
    assert_eq!(club.ask(cy, "put 0 0"), "error: you are only watching");
    club.play(players, FIVE);
    let news = club.news(cy);
    assert!(
        news.starts_with("black put 7 7\nwhite to move")
            && news.ends_with("black put 7 11\ngame over: five in a row\nblack wins"),
        "{news}"
    );
}

#[test]
fn every_move_is_checked_and_a_refused_one_tells_nobody_else() {
    let (mut club, [black, white]) = Club::game("create renju");
    club.play([black, white], "g8 a1 i8 c2 h7 e1 h9 g2");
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
        club.news(other);
        assert_eq!((club.ask(player, line), club.news(other)), (format!("error: {error}"), String::new()));
    }
    club.ask(black, "resign");
    assert_eq!(club.ask(white, "put 5 5"), "error: no game is in progress");
}

#[test]
fn the_next_game_needs_both_and_swaps_the_colours() {
    let (mut club, [black, white]) = Club::game("enter 1");
    club.play([black, white], FIVE);
    assert!(!club.ask(black, "start").contains("you are"));
    has(club.ask(white, "START"), "you are black\nyour move");
    has(club.news(black), "you are white");
}

#[test]
fn a_draw_and_a_take_back_need_the_opponents_consent_and_lapse_with_a_move() {
    let (mut club, [black, white]) = Club::game("enter 1");
    has(club.ask(white, "takeback"), "error: you have no move");
    club.play([black, white], "h8 i9");
    club.ask(black, "takeback");
    has(club.ask(black, "draw"), "error: you have made an offer already");
    has(club.ask(black, "accept"), "error: nothing");
    has(club.ask(white, "accept"), "the move was taken back\nblack to move");
    club.play([black, white], "i9");

    club.ask(black, "draw");
    has(club.news(white), "black offers a tie; type accept or decline");
    club.ask(white, "decline");
    has(club.ask(black, "draw"), "error: you have made an offer already");
    club.ask(white, "draw");
    club.ask(white, "put h8");
    has(club.ask(black, "accept"), "error: nothing");
    club.ask(black, "draw");
    assert_eq!(club.ask(white, "draw"), "game over: both agreed\ndraw");
}

#[test]
fn clocks_count_the_mover_add_the_increment_and_end_the_game() {
    let (mut club, [black, white]) = Club::game("create 1+5");
    club.wait(20_000);
    has(club.ask(black, "put h8"), "clocks: black 0:45, white 1:00");
    club.wait(59_999);
    has(club.ask(white, "put i9"), "clocks: black 0:45, white 0:06");
    // No tick has noticed yet.
    club.now += 45_000;
    assert_eq!(
        club.ask(black, "put a1"),
        "game over: black ran out of time\nwhite wins\nerror: no game is in progress"
    );
    has(club.ask(black, "create 0+5"), "error: a clock has");

    let (mut club, [_, white]) = Club::game("enter 1");
    club.wait(599_999);
    assert_eq!(club.news(white), "");
    club.wait(1);
    has(club.news(white), "white wins");
}

#[test]
fn a_dropped_guest_resumes_by_code_or_loses_when_the_countdown_ends() {
    let mut club = Club::new(1);
    let [ann, bob] = [club.guest("ann"), club.guest("bob")];
    let code = club.news(ann).split("resume ").nth(1).unwrap()[..16].to_owned();
    let players = club.seat([ann, bob], "create");
    club.play(players, "h8 i9");
    club.ask(bob, "say hello");
    club.hall.disconnect(ann, club.now);
    assert_eq!(club.news(bob), "away: [guest] ann has 60 seconds to come back");
    club.wait(GRACE_MS - 1);
    club.news(ann);
    assert_eq!(club.connect(Identity::Resume(code.clone())), ann);
    let news = club.news(ann);
    assert!(
        news.contains("seated in room 11") && news.contains("you are") && news.ends_with("chat [guest] bob: hello"),
        "{news}"
    );
    assert_eq!(club.news(bob), "back: [guest] ann");

    club.hall.disconnect(ann, club.now);
    club.wait(GRACE_MS);
    has(
        club.news(bob),
        if players[0] == bob { "black wins\nleft: [guest] ann" } else { "white wins\nleft: [guest] ann" },
    );
    assert_eq!(club.hall.identify(Identity::Resume(code)), Err(Problem::BadResume));
}

#[test]
fn leaving_forfeits_and_frees_the_seat_and_an_empty_room_goes_unless_it_is_one_of_the_ten() {
    for (command, is_removed) in [("create exact", true), ("enter 10", false)] {
        let (mut club, [black, white]) = Club::game(command);
        has(club.ask(black, "leave"), "game over: black left the game\nwhite wins\nin the lobby");
        let room = if is_removed { 11 } else { 10 };
        let cy = club.guest("cy");
        has(club.ask(cy, &format!("enter {room}")), "you are ");
        [white, cy].into_iter().for_each(|member| drop(club.ask(member, "quit")));
        assert_eq!(club.ask(black, "ls").lines().filter(|line| line.contains(": 0/2, empty")).count(), 10);
        assert_eq!(
            matches!(&club.effects[..], [Effect::Created(made), Effect::Removed(gone)] if made == "11" && gone == "11"),
            is_removed
        );
        has(club.ask(black, "create"), &format!("seated in room {}", room + 1));
    }
}

#[test]
fn between_games_an_absent_player_gives_way() {
    let (mut club, [black, white]) = Club::game("enter 1");
    club.hall.disconnect(white, 0);
    let cy = club.guest("cy");
    has(club.ask(cy, "enter 1"), "full");
    club.ask(black, "resign");
    has(club.ask(cy, "enter 1"), "you are ");
}

#[test]
fn an_invitation_room_is_not_listed_and_the_lobby_follows_the_rest() {
    let (mut club, _) = Club::game("create invite");
    let [cy, di] = [club.guest("cy"), club.guest("cy")];
    club.hall.handle(cy, tessera_engine::gomoku::online::Request::List { follow: true }, 0);
    assert_eq!(club.news(cy).matches("\nroom ").count(), 10);
    club.ask(di, "create renju 5+3");
    club.wait(1_000);
    has(club.news(cy), "room 11: 1/2, waiting, renju 5+3, [guest] cy #2");
}

#[test]
fn chat_is_inert_limited_and_can_be_muted() {
    let (mut club, [black, white]) = Club::game("enter 1");
    club.ask(black, "say <b>\u{1b}[2J\u{9b}\u{202e}x\u{2028}error: y");
    assert!(club.news(white).ends_with(": <b>\u{fffd}[2J\u{fffd}\u{fffd}x error: y"));
    has(club.ask(black, &format!("say {}", "棋".repeat(501))), "error: a chat line has 1 to 500");
    assert_eq!((0..9).filter(|_| !club.ask(black, "say hi").contains("too fast")).count(), 4);
    club.wait(2_000);
    club.ask(white, "mute");
    has(club.ask(black, "say again"), "again");
    assert_eq!(club.news(white), "");
    assert!(!club.ask(white, "board").contains("chat"));
}

#[test]
fn a_newcomer_is_not_sent_what_was_said_before_they_came() {
    let (mut club, [black, white]) = Club::game("enter 1");
    club.ask(black, "say my address is");
    club.ask(black, "leave");
    let [sitter, watcher] = [club.guest("cy"), club.guest("di")];
    assert!(!club.ask(sitter, "enter 1").contains("address") && !club.ask(watcher, "watch 1").contains("address"));
    club.ask(white, "say welcome");
    club.news(sitter);
    let again = club.ask(sitter, "enter 1");
    assert!(again.contains("welcome") && !again.contains("address"), "{again}");
}

#[test]
fn a_quick_match_pairs_near_ratings_first_and_far_ones_after_a_wait() {
    let mut club = Club::new(1);
    let [low, high, middle, near] =
        [(1, 1_200), (2, 2_100), (3, 1_500), (4, 1_550)].map(|(number, rating)| club.account(number, rating));
    for member in [low, high, middle] {
        has(club.ask(member, "match"), "looking for");
    }
    has(club.ask(near, "match"), "[1500] user3");
    club.wait(14_999);
    assert_eq!(club.news(high), "");
    club.wait(1);
    has(club.news(high), "type engine to play the computer at level 6");
    club.wait(11_000);
    assert!(!club.news(low).contains("you are"));
    club.wait(1_000);
    has(club.news(low), "[2100] user2");

    let cy = club.guest("cy");
    club.ask(cy, "engine");
    assert!(matches!(club.effects.last(), Some(Effect::Summon(_, level)) if level.number() == 3));
}

#[test]
fn a_game_is_settled_once_however_it_is_ended_twice() {
    let (mut club, [black, white]) = Club::rated_game("create 1+0");
    club.play([black, white], FIVE);
    ["resign", "draw", "leave"].into_iter().for_each(|line| drop(club.ask(white, line)));
    club.hall.disconnect(black, 0);
    club.wait(10 * GRACE_MS);
    assert_eq!(club.settled(), [Some(Outcome::Five(Stone::Black))]);

    let (mut club, players) = Club::game("enter 1");
    club.play(players, FIVE);
    assert!(club.settled().is_empty() && club.kept().is_none());
}

#[test]
fn after_a_restart_the_clocks_wait_for_both_and_nobody_loses_if_neither_comes() {
    let (mut before, players) = Club::rated_game("create 1+0");
    before.wait(10_000);
    before.play(players, "h8 i9");
    let restored = || {
        let mut club = Club::new(2);
        club.hall.restore(serde_json::from_str(&serde_json::to_string(&before.kept().unwrap()).unwrap()).unwrap(), 0);
        club
    };
    let [mut both, mut one, mut neither] = [(); 3].map({
        let mut restored = restored;
        move |()| restored()
    });
    let first = both.account(1, 1_500);
    both.wait(2 * GRACE_MS);
    both.account(2, 1_500);
    both.wait(5_000);
    has(both.ask(first, "board"), "clocks: black 0:45, white 1:00");
    let cy = both.guest("cy");
    has(both.ask(cy, "create"), "room 12");

    // The one who came back and went again still wins.
    let returned = one.account(1, 1_500);
    let own = if one.news(returned).contains("you are black") { Stone::Black } else { Stone::White };
    one.hall.disconnect(returned, 0);
    one.wait(2 * GRACE_MS);
    [&mut one, &mut neither].into_iter().for_each(|club| club.wait(5 * GRACE_MS));
    assert_eq!(one.settled(), [Some(Outcome::Forfeit(own))]);
    assert_eq!(neither.settled(), [None]);
}

#[test]
fn a_restless_watcher_costs_the_players_one_event_a_tick() {
    let (mut club, [black, _]) = Club::game("enter 1");
    let cy = club.guest("cy");
    (0..50).for_each(|_| {
        ["watch 1", "watch 1", "leave"]
            .into_iter()
            .for_each(|line| club.hall.handle(cy, text::command(line).unwrap(), 0))
    });
    club.wait(50);
    assert_eq!(
        club.hall.take_effects().iter().filter(|it| matches!(it, Effect::Tell(to, _) if *to == black)).count(),
        1
    );
}

#[test]
fn closing_keeps_a_rated_games_clocks_and_gives_an_account_its_game_with_a_guest() {
    let (mut club, _) = Club::rated_game("create 1+0");
    let mixed = [club.account(3, 1_500), club.guest("cy")];
    club.seat(mixed, "enter 1");
    club.hall.close(7_000);
    assert_eq!((club.kept().unwrap().round.clocks_ms, club.settled()), (Some([53_000, 60_000]), vec![None]));
}

#[test]
fn any_commands_in_any_order_are_answered_and_leave_nothing_behind() {
    let lines = "ls;enter 1;enter 2;enter 11;watch 1;watch 12;create;create 0.2+1 renju;leave;start;start;resign;draw;takeback;accept;decline;say x;match;board;help";
    let lines: Vec<&str> = lines.split(';').collect();
    for seed in 0..40 {
        let (mut club, mut random) = (Club::new(seed), Random::new(seed));
        let mut members: Vec<MemberId> =
            (0..6).map(|number| club.account(number, 1_400 + 50 * i32::from(number))).collect();
        for _ in 0..600 {
            let who = random.below(6) as usize;
            match random.below(20) {
                0 => club.wait(random.below(40_000)),
                1 => {
                    club.hall.disconnect(members[who], club.now);
                    club.wait(random.below(2 * GRACE_MS));
                    members[who] = club.account(who as u8, 1_500);
                }
                2..10 => {
                    assert_ne!(club.ask(members[who], &format!("put {} {}", random.below(3), random.below(6))), "")
                }
                _ => {
                    let line = random.pick(&lines).unwrap();
                    assert_ne!(club.ask(members[who], line), "", "seed {seed}: {line}");
                }
            }
        }
        members.into_iter().for_each(|member| club.hall.disconnect(member, club.now));
        club.wait(2 * GRACE_MS);
        let last = club.guest("last");
        assert!(
            club.ask(last, "ls")
                .lines()
                .map(|line| line.contains("0/2, empty, freestyle") && !line.contains("watching"))
                .eq([true; 10]),
            "seed {seed}"
        );
        let ids = |pick: fn(&Effect) -> Option<&LiveGame>| {
            club.effects.iter().filter_map(pick).map(|it| &it.round.id).collect::<Vec<_>>()
        };
        let (begun, mut settled) = (
            ids(|it| if let Effect::Keep(game) = it { Some(game) } else { None }),
            ids(|it| if let Effect::Settle(game) = it { Some(game) } else { None }),
        );
        settled.sort();
        assert!(
            !settled.is_empty() && BTreeSet::from_iter(begun).into_iter().eq(settled),
            "seed {seed}: each game is settled once"
        );
    }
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
