//! Tests of the connection, in a simulated tab that notes what the effects would do.

use tessera_gomoku::online::{Cause, Line, PersonKind, RoomView};

use super::*;
use crate::games::gomoku::model::online::testing::{aborted_view, changed, guest, newcomer, view, waiting_view};
use crate::games::gomoku::model::testing::{BLACK_WINS, game, level, point};

const OUTSIDE: ServerEvent = ServerEvent::Outside { reason: None };

#[derive(Default)]
struct Tab {
    connection: Connection,
    login: Option<Login>,
    network_changes: u32,
    stored_notes: Notes,
    socket: Option<JobId>,
    pause_ms: Option<u32>,
    hello: Option<Hello>,
    sent: Vec<Request>,
    waits_for_opponents: bool,
    notices: Vec<Notice>,
    saved_games: Vec<(String, StoredGame)>,
    analysis_count: usize,
    is_live_game_announced: bool,
    was_login_checked: bool,
}

fn ada(standing: LoginStatus) -> Option<Login> {
    Some(Login { account: "1".into(), username: "ada".into(), token: "token".into(), standing })
}

fn enter(room: &str) -> Request {
    Request::Enter { room: room.into() }
}

impl Tab {
    fn send(&mut self, event: Event) {
        for effect in self.connection.update(event) {
            match effect {
                Effect::Connect { socket, pause_ms } => {
                    self.socket = Some(socket);
                    self.pause_ms = pause_ms;
                }
                Effect::Disconnect => self.socket = None,
                Effect::SendHello(hello) => self.hello = Some(hello),
                Effect::Send(Request::Wait) => self.waits_for_opponents = true,
                Effect::Send(request) => self.sent.push(request),
                Effect::StoreNotes { after, .. } => self.stored_notes = *after,
                Effect::AnnounceLiveGame(is_live) => self.is_live_game_announced = is_live,
                Effect::SaveGame { name, sheet, .. } => self.saved_games.push((name, *sheet)),
                Effect::Analyse(_) => self.analysis_count += 1,
                Effect::CheckLogin => self.was_login_checked = true,
                Effect::Notify(notice) => self.notices.push(notice),
                Effect::Sound(_) => {}
            }
        }
    }

    fn show_screen(&mut self) {
        let (login, notes) = (self.login.clone(), self.stored_notes.clone());
        self.send(Event::ScreenShown { login, network_changes: self.network_changes, notes });
    }

    fn open_socket(&mut self) {
        self.hello = None;
        self.sent.clear();
        self.send(Event::SocketOpened { socket: self.socket.unwrap(), login: self.login.clone() });
    }

    fn close_socket(&mut self) {
        self.send(Event::SocketClosed(self.socket.unwrap()));
    }

    fn hear(&mut self, event: ServerEvent) {
        self.send(Event::Heard { socket: self.socket.unwrap(), event, page_clock: 0.0, login: self.login.clone() });
    }

    /// Opens the socket, and has the server accept whoever says hello.
    fn connect(&mut self) {
        self.open_socket();
        let resume = (!self.greets_as_account()).then(|| "code".into());
        self.hear(ServerEvent::Welcome { you: guest("ann"), resume });
    }

    fn greets_as_account(&self) -> bool {
        self.hello == Some(Hello::Token("token".into()))
    }

    fn reloaded(&self) -> Self {
        let (login, notes) = (self.login.clone(), self.stored_notes.clone());
        let mut tab = Self { login: login.clone(), stored_notes: notes.clone(), ..Self::default() };
        tab.send(Event::PageLoaded { login, notes });
        tab
    }

    /// Returns a new tab of the same browser, which has only the device's notes.
    fn beside(&self) -> Self {
        let Notes { nickname, guest_seats, .. } = self.stored_notes.clone();
        Self { stored_notes: Notes { nickname, guest_seats, ..Notes::default() }, ..Self::default() }.reloaded()
    }

    fn departure(&self) -> Option<Departure> {
        self.connection.session.departure
    }

    fn status(&self) -> Status {
        self.connection.session.status.clone()
    }

    fn room(&self) -> &RoomState {
        let Place::Room(room) = &self.connection.session.place else { panic!("the player is in no room") };
        room
    }

    fn asked_for_name() -> Self {
        let mut tab = Self::default();
        tab.show_screen();
        tab.open_socket();
        tab
    }

    fn guest_in_lobby() -> Self {
        let mut tab = Self::asked_for_name();
        tab.send(Event::NameEntered("ann".into()));
        tab.connect();
        tab.hear(OUTSIDE);
        tab.sent.clear();
        tab
    }

    fn guest_playing() -> Self {
        let mut tab = Self::guest_in_lobby();
        tab.hear(ServerEvent::Room(view("h8a1", Cause::Moved)));
        tab
    }
}

#[test]
fn a_guest_is_asked_for_a_name_which_is_remembered_once_the_server_accepts_it() {
    let mut tab = Tab::asked_for_name();
    assert_eq!((tab.status(), tab.socket), (Status::NeedsName(None), None));
    tab.send(Event::NameEntered("ADA".into()));
    tab.open_socket();
    tab.hear(Problem::NameRegistered.into());
    assert!(matches!(tab.status(), Status::NeedsName(Some(Rejection::ByServer(Problem::NameRegistered, _)))));
    assert_eq!(tab.stored_notes.nickname, None);
    tab.send(Event::NameEntered("ann".into()));
    tab.connect();
    assert_eq!((tab.status(), tab.stored_notes.nickname.as_deref()), (Status::Connected, Some("ann")));
    assert_eq!(tab.sent, [Request::List { follow: true }]);
}

#[test]
fn the_server_is_told_to_keep_games_open_for_an_opponent_who_drops_out() {
    assert!(Tab::guest_in_lobby().waits_for_opponents);
}

#[test]
fn only_an_active_login_plays_as_its_account() {
    for (standing, is_account) in [(LoginStatus::Active, true), (LoginStatus::Expired, false)] {
        let mut tab = Tab { login: ada(standing), ..Tab::default() };
        tab.show_screen();
        tab.open_socket();
        assert_eq!(tab.greets_as_account(), is_account);
    }
}

#[test]
fn a_login_that_the_server_ends_is_checked_and_not_tried_again() {
    let mut tab = Tab { login: ada(LoginStatus::Active), ..Tab::default() };
    tab.show_screen();
    tab.connect();
    tab.hear(Problem::Unauthorized.into());
    assert!(tab.was_login_checked && tab.socket.is_none());
}

#[test]
fn pauses_grow_to_a_limit_and_start_again_after_a_success() {
    let mut tab = Tab::guest_in_lobby();
    for pause_ms in [0, 500, 1_000, 1_500, 2_000, 2_500, 2_500] {
        tab.close_socket();
        assert_eq!((tab.status(), tab.pause_ms), (Status::Lost, Some(pause_ms)));
    }
    tab.open_socket();
    tab.hear(Problem::Crowded.into());
    assert_eq!((tab.status(), tab.pause_ms), (Status::Lost, Some(2_500)));
    tab.connect();
    tab.close_socket();
    assert_eq!(tab.pause_ms, Some(0));
}

#[test]
fn a_change_of_network_reconnects_at_once_and_the_old_socket_is_no_longer_heard() {
    let mut tab = Tab::guest_playing();
    let old = tab.socket.unwrap();
    tab.network_changes += 1;
    tab.show_screen();
    assert_eq!((tab.status(), tab.pause_ms), (Status::Connecting, None));
    tab.send(Event::Heard { socket: old, event: OUTSIDE, page_clock: 0.0, login: None });
    tab.send(Event::SocketClosed(old));
    assert_eq!((tab.status(), tab.room().game()), (Status::Connecting, game("h8a1")));
}

#[test]
fn nothing_is_sent_or_shown_as_played_while_the_connection_is_down() {
    let mut tab = Tab::guest_playing();
    tab.close_socket();
    tab.send(Event::Room(room::Event::PointChosen(point("c3"))));
    tab.send(Event::Request(Request::Resign));
    assert_eq!(tab.room().game(), game("h8a1"));
    assert_eq!((tab.sent, tab.notices), (vec![], vec![Notice::Reconnecting]));
}

#[test]
fn a_move_that_the_server_refuses_is_taken_off_the_board() {
    let mut tab = Tab::guest_playing();
    tab.send(Event::Room(room::Event::PointChosen(point("c3"))));
    assert_eq!(tab.room().game(), game("h8a1c3"));
    tab.hear(Problem::IllegalMove.into());
    assert_eq!(tab.sent.last(), Some(&Request::Look));
    tab.hear(ServerEvent::Room(view("h8a1", Cause::Looked)));
    assert!(tab.room().is_own_turn());
}

#[test]
fn a_place_in_the_queue_shows_the_offer_of_the_engine_and_is_taken_again_after_a_drop() {
    let mut tab = Tab::guest_in_lobby();
    tab.hear(ServerEvent::Searching { engine: Some(level(3)), rule: Rule::Renju });
    assert!(tab.connection.session.place == Place::Queue { offered_engine: Some(level(3)), rule: Rule::Renju });
    tab.send(Event::ScreenClosed);
    tab.close_socket();
    for mut tab in [tab.reloaded(), tab] {
        tab.connect();
        tab.hear(OUTSIDE);
        assert_eq!(tab.sent, [Request::List { follow: true }, Request::Match { rule: Rule::Renju }]);
    }
}

#[test]
fn leaving_the_screen_disconnects_only_from_the_lobby() {
    for (mut tab, stays_connected) in [(Tab::guest_in_lobby(), false), (Tab::guest_playing(), true)] {
        tab.send(Event::ScreenClosed);
        assert_eq!(tab.socket.is_some(), stays_connected);
        tab.show_screen();
        assert!(tab.socket.is_some());
        assert_eq!(tab.connection.is_connected(), stays_connected);
    }
}

#[test]
fn a_reload_on_another_screen_returns_to_the_room_and_says_so() {
    assert_eq!(Tab::guest_in_lobby().reloaded().socket, None);
    let mut tab = Tab::guest_playing().reloaded();
    tab.connect();
    assert!(tab.hello == Some(Hello::Resume("code".into())));
    tab.hear(ServerEvent::Room(view("h8a1", Cause::Looked)));
    tab.hear(ServerEvent::Room(view("h8a1c3", Cause::Moved)));
    assert_eq!(tab.notices, [Notice::GameInProgress]);
}

#[test]
fn a_tab_that_was_replaced_comes_back_only_when_the_player_asks() {
    let mut tab = Tab::guest_playing();
    tab.hear(ServerEvent::Bye { replaced: true });
    tab.network_changes += 1;
    tab.show_screen();
    assert_eq!((tab.status(), tab.socket), (Status::Replaced, None));
    tab.send(Event::Reconnect);
    assert!(tab.socket.is_some());
}

#[test]
fn a_typed_resume_code_that_is_unknown_is_reported() {
    let mut tab = Tab::asked_for_name();
    tab.send(Event::NameEntered(" resume abc ".into()));
    tab.open_socket();
    assert!(tab.hello == Some(Hello::Resume("abc".into())));
    tab.hear(Problem::BadResume.into());
    assert_eq!(tab.status(), Status::NeedsName(Some(Rejection::UnknownResumeCode)));
    assert_eq!(tab.stored_notes.resume_code, None);
}

#[test]
fn a_guest_who_was_away_too_long_keeps_their_name_and_the_game_as_far_as_it_got() {
    let mut tab = Tab::guest_playing();
    tab.close_socket();
    tab.open_socket();
    tab.hear(Problem::BadResume.into());
    tab.connect();
    assert!(tab.hello == Some(Hello::Nickname("ann".into())));
    tab.hear(OUTSIDE);
    assert_eq!((tab.departure(), tab.stored_notes.guest_seats.len()), (Some(Departure::GameEnded), 0));
    assert_eq!((&tab.saved_games[0].1.game, tab.stored_notes.presence), (&game("h8a1"), None));
}

#[test]
fn a_guests_finished_game_is_saved_and_analysed_once_even_over_a_reload() {
    let mut tab = Tab::guest_playing();
    assert!(tab.is_live_game_announced);
    tab.hear(ServerEvent::Room(view(BLACK_WINS, Cause::Ended)));
    tab.hear(ServerEvent::Room(view(BLACK_WINS, Cause::Other)));
    assert_eq!((tab.saved_games.len(), tab.saved_games[0].0.as_str(), tab.analysis_count), (1, "roundb", 1));
    assert!(!tab.is_live_game_announced);
    let mut tab = tab.reloaded();
    tab.connect();
    tab.hear(ServerEvent::Room(view(BLACK_WINS, Cause::Looked)));
    assert_eq!((tab.saved_games.len(), tab.analysis_count), (0, 0));
}

#[test]
fn an_accounts_game_is_only_analysed_and_a_watched_one_is_left_alone() {
    let ended = view(BLACK_WINS, Cause::Ended);
    let rated = changed(ended.clone(), |it| it.round.as_mut().unwrap().players[0].standing = PersonKind::Rated(1_500));
    for (view, analysis_count) in [(rated, 1), (RoomView { seat: None, ..ended }, 0)] {
        let mut tab = Tab::guest_in_lobby();
        tab.hear(ServerEvent::Room(view));
        assert_eq!((tab.saved_games.len(), tab.analysis_count), (0, analysis_count));
    }
}

#[test]
fn a_guest_who_logs_in_finishes_the_game_as_that_guest_and_then_becomes_the_account() {
    let mut tab = Tab::guest_playing();
    tab.login = ada(LoginStatus::Active);
    tab.show_screen();
    assert_eq!(tab.room().game(), game("h8a1"));
    tab.connect();
    assert!(!tab.greets_as_account());
    tab.hear(ServerEvent::Room(view(BLACK_WINS, Cause::Ended)));
    tab.hear(OUTSIDE);
    tab.connect();
    tab.hear(OUTSIDE);
    assert!(tab.greets_as_account() && tab.connection.is_connected());
    assert_eq!(tab.stored_notes.resume_code, None);
}

#[test]
fn any_other_change_of_login_forgets_what_the_server_had_told() {
    let mut tab = Tab::guest_in_lobby();
    tab.login = ada(LoginStatus::Active);
    tab.show_screen();
    assert_eq!(tab.connection.session.you, None);
    tab.connect();
    assert!(tab.greets_as_account());
}

#[test]
fn an_invitation_waits_for_the_name_is_followed_once_and_offers_a_full_room_to_watch() {
    let mut tab = Tab::default();
    tab.stored_notes.invitation = Some(Invitation::ToPlay("secret".into()));
    tab.show_screen();
    tab.open_socket();
    tab.send(Event::NameEntered("cy".into()));
    tab.connect();
    tab.hear(OUTSIDE);
    // The connection drops before the answer has come.
    tab.close_socket();
    tab.connect();
    tab.hear(OUTSIDE);
    assert!(tab.sent.last() == Some(&enter("secret")) && tab.connection.is_place_unknown());
    tab.hear(Problem::RoomFull.into());
    assert!(tab.stored_notes.invitation.is_none() && !tab.connection.is_place_unknown());
    assert_eq!(tab.connection.session.full_room.as_deref(), Some("secret"));
    tab.hear(ServerEvent::Room(RoomView { seat: None, ..view("", Cause::Looked) }));
    assert_eq!(tab.connection.session.full_room, None);

    tab.send(Event::ScreenClosed);
    tab.stored_notes.invitation = Some(Invitation::ToPlay("other".into()));
    tab.show_screen();
    assert_eq!(tab.sent.last(), Some(&enter("other")));
}

#[test]
fn chat_lines_are_read_by_closing_their_dialog_and_are_not_doubled_by_a_reconnection() {
    let mut tab = Tab::guest_playing();
    let line = || ServerEvent::Chat(Line { from: guest("bob"), text: "hi".into() });
    tab.hear(line());
    tab.hear(ServerEvent::Room(view("h8a1", Cause::Looked)));
    tab.hear(line());
    tab.send(Event::Room(room::Event::ShowDialog(Some(RoomDialog::Chat))));
    tab.hear(ServerEvent::Room(view("h8a1c3", Cause::Moved)));
    assert_eq!((tab.connection.session.chat.lines.len(), tab.connection.session.chat.unread_count), (1, 1));
    tab.send(Event::Room(room::Event::ShowDialog(None)));
    assert_eq!(tab.connection.session.chat.unread_count, 0);
}

#[test]
fn a_new_rating_stays_and_its_change_is_shown_until_the_next_game() {
    let mut tab = Tab::guest_playing();
    tab.hear(ServerEvent::Rated { before: 1_500, after: 1_662 });
    assert_eq!(tab.connection.session.rating_change, Some(RatingChange { before: 1_500, after: 1_662 }));
    tab.hear(ServerEvent::Room(view("", Cause::Started)));
    let Session { you, rating_change, .. } = tab.connection.session;
    assert_eq!((you.unwrap().standing, rating_change), (PersonKind::Rated(1_662), None));
}

#[test]
fn a_new_tab_takes_back_the_seat_of_a_closed_one_on_any_screen() {
    let mut tab = Tab::guest_playing().beside();
    tab.connect();
    assert!(tab.hello == Some(Hello::Reclaim("code".into())));
    tab.hear(ServerEvent::Room(view("h8a1", Cause::Looked)));
    assert_eq!(tab.notices, [Notice::GameInProgress]);
    tab.hear(OUTSIDE);
    assert_eq!(tab.beside().socket, None);
}

#[test]
fn a_new_tab_leaves_an_open_ones_seat_alone_unless_the_player_asks_for_it() {
    let mut tab = Tab::guest_playing().beside();
    tab.open_socket();
    tab.hear(Problem::GuestConnected.into());
    assert_eq!(tab.socket, None);
    tab.show_screen();
    tab.open_socket();
    tab.hear(Problem::GuestConnected.into());
    tab.open_socket();
    assert_eq!((tab.status(), tab.stored_notes.guest_seats.len()), (Status::NeedsName(None), 1));
    tab.send(Event::GuestTakenOver);
    tab.open_socket();
    assert!(tab.hello == Some(Hello::Resume("code".into())));
}

#[test]
fn a_new_tab_says_why_the_closed_ones_seat_is_gone() {
    let mut tab = Tab::guest_playing().beside();
    tab.open_socket();
    tab.hear(Problem::BadResume.into());
    assert_eq!((&tab.notices[..], tab.socket), (&[Notice::Departed(Departure::GameEnded)][..], None));
    tab.show_screen();
    tab.connect();
    tab.hear(OUTSIDE);
    assert!(tab.hello == Some(Hello::Nickname("ann".into())));
    assert_eq!((tab.departure(), tab.stored_notes.guest_seats.len()), (Some(Departure::GameEnded), 0));
}

#[test]
fn a_watcher_whom_the_server_has_forgotten_watches_again_or_is_told_that_the_room_has_closed() {
    let mut tab = Tab::guest_in_lobby();
    tab.hear(ServerEvent::Room(RoomView { seat: None, ..view("h8", Cause::Looked) }));
    let mut reloaded = tab.reloaded();
    reloaded.show_screen();
    tab.close_socket();
    for mut tab in [reloaded, tab] {
        tab.connect();
        tab.hear(OUTSIDE);
        assert_eq!((tab.sent.last(), tab.departure()), (Some(&Request::Watch { room: "1".into() }), None));
        tab.hear(Problem::NoRoom.into());
        assert!(tab.connection.session.place == Place::Lobby && !tab.connection.is_place_unknown());
        assert_eq!((tab.departure(), tab.stored_notes.presence), (Some(Departure::RoomClosed), None));
    }
}

#[test]
fn a_watcher_who_reloads_between_a_refused_code_and_a_new_one_is_not_asked_for_a_name() {
    let mut tab = Tab::guest_in_lobby();
    tab.hear(ServerEvent::Room(RoomView { seat: None, ..view("h8", Cause::Looked) }));
    tab.close_socket();
    tab.open_socket();
    tab.hear(Problem::BadResume.into());
    let mut reloaded = tab.reloaded();
    reloaded.open_socket();
    assert!(reloaded.hello == Some(Hello::Nickname("ann".into())));
}

#[test]
fn the_lobby_has_a_reason_for_everyone_who_did_not_ask_to_be_there() {
    let mut waiting = Tab::guest_in_lobby();
    waiting.hear(ServerEvent::Room(waiting_view()));
    let mut reloaded = waiting.reloaded();
    reloaded.show_screen();
    reloaded.connect();
    reloaded.hear(OUTSIDE);
    assert_eq!((reloaded.departure(), reloaded.sent.len()), (Some(Departure::SeatReleased), 1));
    waiting.hear(OUTSIDE);
    assert_eq!(waiting.departure(), None);

    let mut invited = waiting;
    invited.stored_notes.invitation = Some(Invitation::ToWatch("old".into()));
    invited.show_screen();
    invited.hear(Problem::NoRoom.into());
    assert_eq!(invited.departure(), Some(Departure::RoomClosed));

    let mut elsewhere = Tab { login: ada(LoginStatus::Active), ..Tab::default() };
    elsewhere.show_screen();
    elsewhere.connect();
    elsewhere.hear(ServerEvent::Outside { reason: Some(Departure::GameEnded) });
    assert_eq!(elsewhere.departure(), Some(Departure::GameEnded));
}

#[test]
fn a_host_keeps_the_seat_through_logging_in_and_through_trying_their_own_watch_link() {
    let mut tab = Tab::guest_in_lobby();
    tab.hear(ServerEvent::Room(waiting_view()));
    tab.login = ada(LoginStatus::Active);
    tab.stored_notes.invitation = Some(Invitation::ToWatch("code of 1".into()));
    tab.show_screen();
    tab.connect();
    tab.hear(ServerEvent::Room(waiting_view()));
    assert!(!tab.greets_as_account());
    assert_eq!((tab.sent, tab.stored_notes.invitation), (vec![Request::List { follow: true }], None));
}

#[test]
fn a_second_tap_sends_nothing_until_the_first_has_been_answered() {
    let mut tab = Tab::guest_in_lobby();
    for _ in 0..2 {
        tab.send(Event::Request(Request::Match { rule: Rule::Renju }));
        tab.hear(ServerEvent::Pulse);
    }
    assert_eq!(tab.sent, [Request::Match { rule: Rule::Renju }]);
    tab.hear(Problem::Crowded.into());
    tab.send(Event::Request(Request::Match { rule: Rule::Renju }));
    assert_eq!(tab.sent.len(), 2);
}

#[test]
fn a_player_who_is_reviewing_their_game_hears_of_a_newcomer_and_agrees_to_nothing() {
    let mut tab = Tab::guest_playing();
    tab.hear(ServerEvent::Room(view(BLACK_WINS, Cause::Ended)));
    tab.send(Event::ScreenClosed);
    let joined = changed(view(BLACK_WINS, Cause::Sat(guest("cy"))), |room| room.seats[1] = Some(newcomer("cy")));
    tab.hear(ServerEvent::Room(joined));
    assert_eq!((tab.notices, tab.sent), (vec![Notice::GameWantedBy(guest("cy"))], vec![]));
}

#[test]
fn an_aborted_game_is_kept_without_a_result_and_only_if_it_has_moves() {
    for (moves, kept) in [("", vec![]), ("h8a1", vec![game("h8a1")])] {
        let mut tab = Tab::guest_playing();
        tab.hear(ServerEvent::Room(aborted_view(moves)));
        assert_eq!(tab.saved_games.into_iter().map(|(_, sheet)| sheet.game).collect::<Vec<_>>(), kept);
        assert_eq!(tab.analysis_count, 0);
    }
}
