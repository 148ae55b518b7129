//! The connection to the server's rooms, and all that it has told. It opens with the online screen, and stays open when
//! that screen closes if the player is in a room or waits for a match.

mod server_events;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use tessera_core::sync::client::{Login, LoginStatus};
use tessera_gomoku::online::{Departure, Event as ServerEvent, Hello, Person, Problem, Request, RoomListing};
use tessera_gomoku::record::StoredGame;
use tessera_gomoku::{Level, Rule};

use super::chat::Chat;
use super::notes::{Invitation, Notes};
use super::room::{self, RatingChange, RoomDialog, RoomState};
use crate::games::gomoku::model::job_slot::{JobId, JobSlot};
use crate::games::gomoku::model::sound::GameSound;
use crate::kit::model::Model;

/// A seat may be waiting, so the pause between two attempts to connect stays short.
const PAUSE_PER_FAILURE_MS: u32 = 500;
const MAX_COUNTED_FAILURES: u32 = 5;

#[derive(Clone, Debug, PartialEq)]
pub enum Rejection {
    /// The server has refused something with this code and in these words.
    ByServer(Problem, String),
    UnknownResumeCode,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Status {
    #[default]
    Connecting,
    /// A guest has yet to give a name, or the last one was rejected.
    NeedsName(Option<Rejection>),
    Connected,
    /// The connection keeps trying to come back.
    Lost,
    /// The same person has connected elsewhere. This tab does not try again by itself, or the two would take turns for
    /// ever.
    Replaced,
}

#[derive(Clone, Default, PartialEq)]
pub enum Place {
    #[default]
    Lobby,
    /// The server offers its engine once nobody has come for a while.
    Queue {
        offered_engine: Option<Level>,
        rule: Rule,
    },
    Room(RoomState),
}

/// This is what the server has told one person. It is forgotten when the player becomes someone else.
#[derive(Default)]
pub struct Session {
    pub status: Status,
    pub you: Option<Person>,
    pub place: Place,
    pub rooms: Arc<Vec<RoomListing>>,
    pub unlisted_room_count: usize,
    pub chat: Chat,
    /// This is the change from the game that has just ended.
    pub rating_change: Option<RatingChange>,
    /// The player has asked for a seat in this room and found it full.
    pub full_room: Option<String>,
    /// The player is in the lobby for this reason, and not by choice.
    pub departure: Option<Departure>,
    /// The guest with this resume code has a seat, and is connected in another tab.
    pub guest_in_other_tab: Option<String>,
}

/// The answer that must come before it is known where the player is.
#[derive(Clone, Copy, PartialEq)]
enum AwaitedAnswer {
    /// The server has welcomed the player, and says next where they are.
    Whereabouts,
    /// The server had forgotten the player, and has been asked to put them back.
    Return,
    Invitation,
}

#[derive(Debug, PartialEq)]
pub enum Notice {
    Reconnecting,
    Rejected(Rejection),
    /// A game of the player's is running while they look at another screen.
    GameInProgress,
    /// This person wants a game, and the player is looking at another screen.
    GameWantedBy(Person),
    Departed(Departure),
}

pub enum Event {
    /// The page has loaded, on whatever screen.
    PageLoaded {
        login: Option<Login>,
        notes: Notes,
    },
    /// The online screen has opened, or the login or the network has changed while it is open.
    ScreenShown {
        login: Option<Login>,
        network_changes: u32,
        notes: Notes,
    },
    ScreenClosed,
    NameEntered(String),
    Reconnect,
    /// The player wants to go on here as the guest who is connected in another tab.
    GuestTakenOver,
    Request(Request),
    Room(room::Event),
    FullRoomDismissed,
    /// The login comes with the socket's events, because it may change while the online screen is closed.
    SocketOpened {
        socket: JobId,
        login: Option<Login>,
    },
    Heard {
        socket: JobId,
        event: ServerEvent,
        page_clock: f64,
        login: Option<Login>,
    },
    /// The socket has closed or fallen silent, or could not be opened.
    SocketClosed(JobId),
}

pub enum Effect {
    /// Closes the socket, and opens another: at once, or after the pause and a little more at random.
    Connect {
        socket: JobId,
        pause_ms: Option<u32>,
    },
    Disconnect,
    SendHello(Hello),
    Send(Request),
    /// Stores the notes that differ from what they were before.
    StoreNotes {
        before: Box<Notes>,
        after: Box<Notes>,
    },
    /// Tells the other tabs that a game is running here at this moment, or that it no longer is.
    AnnounceLiveGame(bool),
    /// Only a guest's game is saved here. An account gets its record from the server.
    SaveGame {
        name: String,
        title: String,
        sheet: Box<StoredGame>,
    },
    Analyse(Box<StoredGame>),
    /// Has the sync driver find out whether the login is still good.
    CheckLogin,
    Notify(Notice),
    Sound(GameSound),
}

#[derive(Default)]
pub struct Connection {
    pub session: Session,
    pub notes: Notes,
    is_screen_open: bool,
    /// This stays true while the connection waits for the player, as it does for a name or after being replaced.
    is_started: bool,
    socket: JobSlot,
    failures_in_a_row: u32,
    /// The screen last told of this login and of this many changes of the network. A new value makes it reconnect.
    login: Option<Login>,
    network_changes: u32,
    nickname: Option<String>,
    /// The player has typed the resume code, and the server has yet to accept it.
    is_resume_code_typed: bool,
    /// These are the resume codes of seats that closed tabs may have left. The last is tried first.
    seats_to_reclaim: Vec<String>,
    hello: Option<Hello>,
    awaited_answer: Option<AwaitedAnswer>,
    /// The server has yet to answer this request of the player's, so a second tap does not send it again.
    unanswered: Option<Request>,
    last_requested_room: Option<String>,
    /// The effects of the event in hand are gathered here.
    effects: Vec<Effect>,
}

/// An account whose login has ended plays as a guest.
fn active_token(login: Option<Login>) -> Option<String> {
    login.filter(|login| login.standing == LoginStatus::Active).map(|login| login.token)
}

impl Model for Connection {
    type Event = Event;
    type Effect = Effect;

    fn update(&mut self, event: Event) -> Vec<Effect> {
        if let Event::PageLoaded { notes, .. } | Event::ScreenShown { notes, .. } = &event {
            self.notes = notes.clone();
        }
        let notes_before = self.notes.clone();
        self.handle(event);
        if self.notes != notes_before {
            self.effects.push(Effect::StoreNotes { before: notes_before.into(), after: self.notes.clone().into() });
        }
        std::mem::take(&mut self.effects)
    }
}

/// These methods open and close the socket, and take the player's requests.
impl Connection {
    pub fn is_connected(&self) -> bool {
        self.session.status == Status::Connected && self.socket.is_running()
    }

    /// While this is true the lobby is not shown, because the player may be about to find themselves in a room.
    pub fn is_place_unknown(&self) -> bool {
        self.awaited_answer.is_some()
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::PageLoaded { login, .. } => {
                if (self.notes.presence.is_some() || !self.notes.guest_seats.is_empty()) && !self.is_started {
                    self.login = login;
                    self.find_seats_to_reclaim();
                    self.start();
                }
            }
            Event::ScreenShown { login, network_changes, .. } => self.show_screen(login, network_changes),
            Event::ScreenClosed => {
                self.is_screen_open = false;
                self.close_room_dialog();
                self.session.departure = None;
                if self.session.place == Place::Lobby {
                    self.stop();
                }
            }
            Event::NameEntered(text) => {
                // As in the text protocol, `resume CODE` continues as a guest from another device.
                self.notes.resume_code = text.trim().strip_prefix("resume ").map(String::from);
                self.seats_to_reclaim.clear();
                self.is_resume_code_typed = self.notes.resume_code.is_some();
                self.nickname = (!self.is_resume_code_typed).then_some(text);
                self.start();
            }
            Event::Reconnect => self.start(),
            Event::GuestTakenOver => {
                self.notes.resume_code = self.session.guest_in_other_tab.take();
                self.start();
            }
            Event::Request(request) => self.send_once(request),
            Event::Room(event) => self.update_room(event),
            Event::FullRoomDismissed => self.session.full_room = None,
            Event::SocketOpened { socket, login } if self.socket.holds(socket) => self.greet(active_token(login)),
            Event::Heard { socket, event, page_clock, login } if self.socket.holds(socket) => {
                self.hear(event, page_clock, active_token(login).is_some());
                if self.socket.holds(socket) && self.notes.is_playing() {
                    self.effects.push(Effect::AnnounceLiveGame(true));
                }
            }
            Event::SocketClosed(socket) if self.socket.holds(socket) => self.retry_after_pause(),
            // These come from a socket that has been given up.
            Event::SocketOpened { .. } | Event::Heard { .. } | Event::SocketClosed(_) => {}
        }
    }

    fn show_screen(&mut self, login: Option<Login>, network_changes: u32) {
        let has_login_changed = self.login != login;
        let has_changed = has_login_changed || self.network_changes != network_changes;
        self.login = login;
        self.network_changes = network_changes;
        self.is_screen_open = true;
        if has_login_changed && !self.notes.is_seated_as_guest() {
            self.session = Session::default();
        }
        if !self.is_started {
            self.find_seats_to_reclaim();
        }
        if !self.is_started || has_changed && self.session.status != Status::Replaced {
            self.start();
        } else if self.is_connected() && !self.is_place_unknown() {
            self.follow_invitation();
        }
    }

    /// Only a tab that is in no room looks for the seats of other tabs, and only when it first connects.
    fn find_seats_to_reclaim(&mut self) {
        let codes = self.notes.guest_seats.keys().filter(|_| self.notes.presence.is_none());
        self.seats_to_reclaim = codes.cloned().collect();
        self.session.guest_in_other_tab = None;
    }

    fn stop(&mut self) {
        self.is_started = false;
        self.disconnect();
    }

    fn start(&mut self) {
        self.is_started = true;
        self.failures_in_a_row = 0;
        self.session.status = Status::Connecting;
        self.effects.push(Effect::Connect { socket: self.socket.start(), pause_ms: None });
    }

    fn retry_after_pause(&mut self) {
        let was_connected = self.session.status == Status::Connected;
        self.failures_in_a_row = if was_connected { 0 } else { MAX_COUNTED_FAILURES.min(self.failures_in_a_row + 1) };
        self.session.status = Status::Lost;
        let pause_ms = Some(PAUSE_PER_FAILURE_MS * self.failures_in_a_row);
        self.effects.push(Effect::Connect { socket: self.socket.start(), pause_ms });
    }

    fn disconnect(&mut self) {
        self.socket.stop();
        self.effects.push(Effect::Disconnect);
    }

    /// Only the player can start the connection again from these states.
    fn wait_for_player(&mut self, status: Status) {
        self.session.status = status;
        self.close_room_dialog();
        self.disconnect();
    }

    fn greet(&mut self, token: Option<String>) {
        let as_account = token.filter(|_| !self.notes.is_seated_as_guest()).map(Hello::Token);
        // The page may have been reloaded after the server refused the guest's old code, and before it gave a new one.
        let name_in_room = self.notes.nickname.clone().filter(|_| self.notes.presence.is_some());
        let by_name = self.nickname.clone().or(name_in_room).map(Hello::Nickname);
        let as_guest = self.notes.resume_code.clone().map(Hello::Resume).or(by_name);
        self.hello = self.seats_to_reclaim.last().cloned().map(Hello::Reclaim).or(as_account).or(as_guest);
        match self.hello.clone() {
            Some(hello) => self.effects.push(Effect::SendHello(hello)),
            None => self.wait_for_player(Status::NeedsName(None)),
        }
    }

    fn send(&mut self, request: Request) {
        if let Request::Enter { room } = &request {
            self.last_requested_room = Some(room.clone());
        }
        let effect = if self.is_connected() { Effect::Send(request) } else { Effect::Notify(Notice::Reconnecting) };
        self.effects.push(effect);
    }

    fn send_once(&mut self, request: Request) {
        if !self.is_connected() || self.unanswered.replace(request.clone()).as_ref() != Some(&request) {
            self.send(request);
        }
    }

    fn follow_invitation(&mut self) {
        let Some(invitation) = self.notes.invitation.clone() else { return };
        let own_room = if let Place::Room(state) = &self.session.place { Some(&state.view.room) } else { None };
        let request = match invitation {
            // A player who tries their own link for watchers keeps their seat.
            Invitation::ToWatch(room) if own_room.is_some_and(|own| own.watch_code == room || own.id == room) => {
                self.notes.invitation = None;
                return;
            }
            Invitation::ToWatch(room) => Request::Watch { room },
            Invitation::ToPlay(room) => Request::Enter { room },
        };
        self.awaited_answer = Some(AwaitedAnswer::Invitation);
        self.send(request);
    }

    fn update_room(&mut self, event: room::Event) {
        if event.is_move() && !self.is_connected() {
            return;
        }
        let Place::Room(room) = &mut self.session.place else { return };
        if room.dialog == Some(RoomDialog::Chat) {
            self.session.chat.unread_count = 0;
        }
        for request in room.update(event) {
            self.send_once(request);
        }
    }

    fn close_room_dialog(&mut self) {
        if let Place::Room(room) = &mut self.session.place {
            room.dialog = None;
        }
    }
}
