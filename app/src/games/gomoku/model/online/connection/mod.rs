//! The connection to the server's rooms, and all that it has told. It opens with the online screen, and stays open when
//! that screen closes if the player is in a room or waits for a match.

use std::sync::Arc;

use tessera_core::sync::client::{Login, LoginStatus};
use tessera_gomoku::Level;
use tessera_gomoku::online::{
    Cause, Event as ServerEvent, Hello, Person, PersonKind, Problem, Request, RoomListing, RoomView,
};
use tessera_gomoku::record::StoredGame;

use super::chat::Chat;
use super::notes::{Notes, Presence};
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
}

#[derive(Debug, PartialEq)]
pub enum Notice {
    Reconnecting,
    Rejected(Rejection),
    /// A game of the player's is running while they look at another screen.
    GameInProgress,
    SeatLost,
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
    hello: Option<Hello>,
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

    fn handle(&mut self, event: Event) {
        match event {
            Event::PageLoaded { login, .. } => {
                if self.notes.presence.is_some() && !self.is_started {
                    self.login = login;
                    self.start();
                }
            }
            Event::ScreenShown { login, network_changes, .. } => self.show_screen(login, network_changes),
            Event::ScreenClosed => {
                self.is_screen_open = false;
                self.close_room_dialog();
                if self.session.place == Place::Lobby {
                    self.is_started = false;
                    self.disconnect();
                }
            }
            Event::NameEntered(text) => {
                // As in the text protocol, `resume CODE` continues as a guest from another device.
                self.notes.resume_code = text.trim().strip_prefix("resume ").map(String::from);
                self.is_resume_code_typed = self.notes.resume_code.is_some();
                self.nickname = (!self.is_resume_code_typed).then_some(text);
                self.start();
            }
            Event::Reconnect => self.start(),
            Event::Request(request) => self.send(request),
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
        if has_login_changed && !self.notes.is_playing_as_guest() {
            self.session = Session::default();
        }
        if !self.is_started || has_changed && self.session.status != Status::Replaced {
            self.start();
        } else if self.is_connected() {
            self.follow_invitation();
        }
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
        let as_account = token.filter(|_| !self.notes.is_playing_as_guest()).map(Hello::Token);
        let as_guest = self.notes.resume_code.clone().map(Hello::Resume).or(self.nickname.clone().map(Hello::Nickname));
        self.hello = as_account.or(as_guest);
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

    fn follow_invitation(&mut self) {
        if let Some(room) = self.notes.invitation.take() {
            self.send(Request::Enter { room });
        }
    }

    fn update_room(&mut self, event: room::Event) {
        if matches!(event, room::Event::PointChosen(_)) && !self.is_connected() {
            return;
        }
        let Place::Room(room) = &mut self.session.place else { return };
        if room.dialog == Some(RoomDialog::Chat) {
            self.session.chat.unread_count = 0;
        }
        for request in room.update(event) {
            self.send(request);
        }
    }

    fn close_room_dialog(&mut self) {
        if let Place::Room(room) = &mut self.session.place {
            room.dialog = None;
        }
    }
}

/// These methods take in what the server says.
impl Connection {
    fn hear(&mut self, event: ServerEvent, page_clock: f64, is_logged_in: bool) {
        match event {
            ServerEvent::Welcome { you, resume } => self.hear_welcome(you, resume),
            ServerEvent::Error { code, message } => self.hear_error(code, message),
            ServerEvent::Bye { replaced: true } => self.wait_for_player(Status::Replaced),
            ServerEvent::Lobby { rooms, more } => {
                self.session.rooms = rooms;
                self.session.unlisted_room_count = more;
            }
            ServerEvent::Outside => {
                self.move_to(Place::Lobby);
                // A guest who has logged in goes on as the account once they are out of their room.
                if is_logged_in && !matches!(self.hello, Some(Hello::Token(_))) {
                    self.start();
                }
            }
            ServerEvent::Searching { engine } => self.move_to(Place::Queue { offered_engine: engine }),
            ServerEvent::Room(view) => self.hear_room(view, page_clock),
            ServerEvent::Chat(line) => self.session.chat.add(line, self.session.you.as_ref()),
            ServerEvent::Muted { on } => self.session.chat.is_muted = on,
            ServerEvent::Rated { before, after } => {
                self.session.rating_change = Some(RatingChange { before, after });
                if let Some(you) = &mut self.session.you {
                    you.standing = PersonKind::Rated(after);
                }
            }
            _ => {}
        }
    }

    fn hear_welcome(&mut self, you: Person, resume_code: Option<String>) {
        if let Some(Hello::Nickname(name)) = &self.hello {
            self.notes.nickname = Some(name.clone());
        }
        self.notes.resume_code = resume_code;
        self.is_resume_code_typed = false;
        self.session.status = Status::Connected;
        self.session.you = Some(you);
        self.session.chat.is_muted = false;
        self.send(Request::List { follow: true });
        // The server forgets a place in the queue when the connection drops.
        if matches!(self.session.place, Place::Queue { .. }) {
            self.send(Request::Match);
        }
        self.follow_invitation();
    }

    fn hear_error(&mut self, code: Problem, message: String) {
        let (rejection, is_connected) = (Rejection::ByServer(code, message), self.is_connected());
        match code {
            Problem::BadResume => {
                self.notes.resume_code = None;
                if self.is_resume_code_typed {
                    self.wait_for_player(Status::NeedsName(Some(Rejection::UnknownResumeCode)));
                } else {
                    // The guest goes on under the name that they had. If they had a seat, it is gone.
                    self.nickname = self.notes.nickname.clone();
                    self.start();
                }
            }
            Problem::Crowded if !is_connected => self.retry_after_pause(),
            _ if !is_connected || code == Problem::Unauthorized => {
                self.effects.push(Effect::CheckLogin);
                self.wait_for_player(Status::NeedsName(Some(rejection)));
            }
            Problem::RoomFull => self.session.full_room = self.last_requested_room.clone(),
            _ => {
                self.effects.push(Effect::Notify(Notice::Rejected(rejection)));
                // A fresh view takes away the stone that was shown before the server had answered.
                if code == Problem::IllegalMove {
                    self.send(Request::Look);
                }
            }
        }
    }

    fn hear_room(&mut self, view: RoomView, page_clock: f64) {
        let own_sheet = view.room.round.as_ref().zip(view.colour()).map(|(round, own)| round.sheet(own));
        match view.cause {
            Cause::Looked => {
                // The server sends the room's latest chat lines after this view.
                self.session.chat.clear();
                self.session.full_room = None;
            }
            Cause::Started => {
                self.session.rating_change = None;
                self.effects.push(Effect::Sound(GameSound::Start));
            }
            Cause::Moved | Cause::Ended => {
                let sound = own_sheet.as_ref().map_or(GameSound::Stone, GameSound::of_latest_change);
                self.effects.push(Effect::Sound(sound));
            }
            _ => {}
        }
        if let Some(sheet) = own_sheet {
            if sheet.game.outcome().is_some() {
                if self.conclude_round(&view) {
                    self.effects.push(Effect::Analyse(sheet.into()));
                }
            } else if matches!(view.cause, Cause::Looked | Cause::Started) && !self.is_screen_open {
                self.effects.push(Effect::Notify(Notice::GameInProgress));
            }
        }
        let dialog = if let Place::Room(before) = &self.session.place { before.dialog } else { None };
        self.move_to(Place::Room(RoomState::new(view, page_clock, dialog)));
    }

    fn move_to(&mut self, place: Place) {
        if self.notes.is_playing() {
            self.effects.push(Effect::AnnounceLiveGame(false));
        }
        self.notes.presence = match &place {
            Place::Room(room) if room.is_playing() => Some(Presence::Playing),
            Place::Room(_) => Some(Presence::InRoom),
            Place::Lobby | Place::Queue { .. } => None,
        };
        let before = std::mem::replace(&mut self.session.place, place);
        // A guest whose seat has gone keeps the game as far as it got.
        if let (Place::Room(room), Place::Lobby) = (before, &self.session.place)
            && room.is_playing()
            && self.conclude_round(&room.view)
        {
            self.effects.push(Effect::Notify(Notice::SeatLost));
        }
    }

    /// Saves the round if the player took part as a guest. Returns false, and does nothing, if the round is not the
    /// player's own or has been concluded before.
    fn conclude_round(&mut self, view: &RoomView) -> bool {
        let Some((round, own)) = view.room.round.as_ref().zip(view.colour()) else { return false };
        if self.notes.last_ended_round.as_ref() == Some(&round.id) {
            return false;
        }
        self.notes.last_ended_round = Some(round.id.clone());
        if round.players[own as usize].standing == PersonKind::Guest {
            let sheet = round.sheet(own).into();
            self.effects.push(Effect::SaveGame { name: round.record_name(own), title: round.title(), sheet });
        }
        true
    }
}

#[cfg(test)]
mod tests;
