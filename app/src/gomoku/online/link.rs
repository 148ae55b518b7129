//! The line to the rooms, and all that it has told. It is open while the online screen is, and for as long after that
//! as the player is in a room or waits for a match.

use std::cell::RefCell;
use std::sync::Arc;

use dioxus::core::{Task, spawn_forever};
use dioxus::prelude::*;
use tessera_app::platform::memo::Memo;
use tessera_app::platform::socket::{Sender, Socket};
use tessera_app::platform::{page, random_bytes, sleep};
use tessera_engine::gomoku::Level;
use tessera_engine::gomoku::online::{
    Cause, Event, Hello, Line, Listing, PULSE_MS, Person, Problem, Request, Sight, Standing,
};
use tessera_engine::record::Key;
use tessera_engine::record::gomoku::{self, RESULT};
use tessera_engine::sync::client::{Draft, Login};

use super::words;
use crate::gomoku::{coach, session};
use crate::records::actions;
use crate::shell::state::LOGIN;
use crate::shell::{Route, go};
use crate::text::msg;
use crate::ui::sound::{self, Sound};
use crate::ui::toast;

/// For this tab, so that a reload goes on as the same guest, and another tab can be another.
const RESUME_MEMO: &str = "online-resume";
/// Set while the player is in a room.
const SEATED_MEMO: &str = "online-seated";
const INVITE_MEMO: &str = "online-invite";
/// The last game whose end was dealt with.
const ENDED_MEMO: &str = "online-ended";
const NICKNAME_MEMO: &str = "online-nickname";
const MAX_CHAT_LINES: usize = 200;

#[derive(Clone, Default, PartialEq)]
pub enum Status {
    #[default]
    Connecting,
    /// A guest has yet to give a name. With why the last one was refused.
    Nameless(Option<String>),
    Connected,
    /// It keeps trying.
    Lost,
    /// By the same person elsewhere. It does not try again by itself, or the two would take turns for ever.
    Replaced,
}

#[derive(Clone, Default, PartialEq)]
pub enum Place {
    #[default]
    Lobby,
    /// With the level that is offered instead.
    Queue(Option<Level>),
    /// With when it was heard, on the page's clock.
    Room(Sight, f64),
}

#[derive(Default)]
pub struct Online {
    pub status: Status,
    pub you: Option<Person>,
    pub place: Place,
    /// With how many more there are.
    pub rooms: (Arc<Vec<Listing>>, usize),
    pub chat: Vec<Line>,
    pub unread: usize,
    pub is_muted: bool,
    /// Before and after the game that has just ended.
    pub rated: Option<(i32, i32)>,
    /// A room that was asked for and is full.
    pub full_room: Option<String>,
}

pub static ONLINE: GlobalSignal<Online> = Signal::global(Online::default);

#[derive(Default)]
struct Connection {
    task: Option<Task>,
    sender: Option<Sender>,
    /// What it was opened with: the login, and the count of network changes.
    basis: (Option<Login>, u32),
    nickname: Option<String>,
    is_code_typed: bool,
    wanted_room: Option<String>,
    is_watched: bool,
}

thread_local!(static CONNECTION: RefCell<Connection> = RefCell::default());

pub fn send(request: Request) {
    if let Request::Enter { room } = &request {
        CONNECTION.with_borrow_mut(|it| it.wanted_room = Some(room.clone()));
    }
    match CONNECTION.with_borrow(|it| it.sender.clone()) {
        Some(sender) => sender.send(&request),
        None => toast::failure(msg::online_reconnecting()).show(),
    }
}

pub fn invite(room: &str) {
    Memo::Tab.set(INVITE_MEMO, Some(room));
}

pub fn resume_code() -> Option<String> {
    Memo::Tab.get(RESUME_MEMO)
}

pub fn last_nickname() -> String {
    Memo::Device.get(NICKNAME_MEMO).unwrap_or_default()
}

/// As in the text protocol, `resume CODE` goes on as a guest from elsewhere.
pub fn introduce(typed: &str) {
    let code = typed.trim().strip_prefix("resume ");
    Memo::Tab.set(RESUME_MEMO, code);
    CONNECTION
        .with_borrow_mut(|it| (it.nickname, it.is_code_typed) = (code.is_none().then(|| typed.into()), code.is_some()));
    restart();
}

fn stop() {
    let (_, task) = CONNECTION.with_borrow_mut(|it| (it.sender.take(), it.task.take()));
    task.into_iter().for_each(Task::cancel);
}

pub fn restart() {
    stop();
    ONLINE.write().status = Status::Connecting;
    let task = spawn_forever(stay_connected());
    CONNECTION.with_borrow_mut(|it| it.task = Some(task));
}

/// The online screen is open, with this login and after so many changes of the network.
pub fn attend(basis: (Option<Login>, u32)) {
    let (before, is_running) = CONNECTION.with_borrow_mut(|it| {
        it.is_watched = true;
        (std::mem::replace(&mut it.basis, basis.clone()), it.task.is_some())
    });
    if before.0 != basis.0 {
        *ONLINE.write() = Online::default();
    }
    if !is_running || before != basis && ONLINE.peek().status != Status::Replaced {
        restart();
    } else if ONLINE.peek().status == Status::Connected {
        take_invitation();
    }
}

/// After a reload, on whatever screen, a player who was in a room goes back to it.
pub fn resume() {
    if Memo::Tab.get(SEATED_MEMO).is_some() && CONNECTION.with_borrow(|it| it.task.is_none()) {
        CONNECTION.with_borrow_mut(|it| it.basis.0 = LOGIN.peek().clone());
        restart();
    }
}

pub fn look_away() {
    CONNECTION.with_borrow_mut(|it| it.is_watched = false);
    if ONLINE.peek().place == Place::Lobby {
        stop();
    }
}

/// At a logout.
pub fn forget() {
    stop();
    CONNECTION.with_borrow_mut(|it| (it.basis.0, it.nickname) = (None, None));
    [ENDED_MEMO, INVITE_MEMO, RESUME_MEMO, SEATED_MEMO].into_iter().for_each(|name| Memo::Tab.set(name, None));
    *ONLINE.write() = Online::default();
}

fn take_invitation() {
    Memo::Tab.take(INVITE_MEMO).into_iter().for_each(|room| send(Request::Enter { room }));
}

/// An account whose login has expired plays as a guest.
fn hello() -> Option<Hello> {
    let login = LOGIN.peek().clone().filter(|login| login.standing == tessera_engine::sync::client::Standing::Active);
    let nickname = || CONNECTION.with_borrow(|it| it.nickname.clone()).map(Hello::Nickname);
    login.map(|login| Hello::Token(login.token)).or(resume_code().map(Hello::Resume)).or_else(nickname)
}

async fn stay_connected() {
    let mut failures = 0;
    loop {
        let socket = if page::is_online() { Socket::open("/gomoku/live", 5 * PULSE_MS / 2).await } else { None };
        let end = match socket {
            Some(socket) => converse(socket).await,
            None => Status::Lost,
        };
        CONNECTION.with_borrow_mut(|it| it.sender = None);
        let before = std::mem::replace(&mut ONLINE.write().status, end.clone());
        failures = if before == Status::Connected { 0 } else { 5.min(failures + 1) };
        match end {
            Status::Connecting => {}
            // A seat is waiting, so the pauses stay short.
            Status::Lost => sleep(500 * failures + u32::from(random_bytes::<1>()[0])).await,
            _ => return,
        }
    }
}

/// Gives the status that it ends in.
async fn converse(mut socket: Socket) -> Status {
    let Some(hello) = hello() else { return Status::Nameless(None) };
    socket.sender().send(&hello);
    while let Some(text) = socket.next().await {
        let is_welcome = ONLINE.peek().status == Status::Connected;
        match serde_json::from_str(&text).unwrap_or(Event::Unknown) {
            Event::Welcome { you, resume } => {
                if let Hello::Nickname(name) = &hello {
                    Memo::Device.set(NICKNAME_MEMO, Some(name));
                }
                Memo::Tab.set(RESUME_MEMO, resume.as_deref());
                CONNECTION.with_borrow_mut(|it| (it.sender, it.is_code_typed) = (Some(socket.sender()), false));
                ONLINE.with_mut(|it| (it.status, it.you, it.is_muted) = (Status::Connected, Some(you), false));
                send(Request::List { follow: true });
                if matches!(ONLINE.peek().place, Place::Queue(_)) {
                    send(Request::Match);
                }
                take_invitation();
            }
            Event::Error { code: Problem::BadResume, .. } => {
                Memo::Tab.set(RESUME_MEMO, None);
                if CONNECTION.with_borrow(|it| it.is_code_typed) {
                    return Status::Nameless(Some(msg::online_bad_resume().into()));
                }
                // The guest goes on under the name that they had. If they had a seat, it is gone.
                CONNECTION.with_borrow_mut(|it| it.nickname = Memo::Device.get(NICKNAME_MEMO));
                return Status::Connecting;
            }
            Event::Error { code: Problem::Crowded, .. } if !is_welcome => break,
            Event::Error { code, message } if !is_welcome || code == Problem::Unauthorized => {
                crate::shell::state::sync_now();
                return Status::Nameless(Some(words::problem(code, message)));
            }
            Event::Bye { replaced: true } => return Status::Replaced,
            event => hear(event),
        }
    }
    Status::Lost
}

fn hear(event: Event) {
    match event {
        Event::Lobby { rooms, more } => ONLINE.write().rooms = (rooms, more),
        Event::Outside => move_to(Place::Lobby),
        Event::Searching { engine } => move_to(Place::Queue(engine)),
        Event::Room(sight) => {
            react(&sight);
            move_to(Place::Room(sight, page::clock()));
        }
        Event::Chat(line) => ONLINE.with_mut(|it| {
            it.unread += usize::from(it.you.as_ref().is_none_or(|you| you.name != line.from.name));
            it.chat.push(line);
            it.chat.drain(..it.chat.len().saturating_sub(MAX_CHAT_LINES));
        }),
        Event::Muted { on } => ONLINE.write().is_muted = on,
        Event::Rated { before, after } => ONLINE.with_mut(|it| {
            it.rated = Some((before, after));
            it.you.iter_mut().for_each(|you| you.standing = Standing::Rated(after));
        }),
        Event::Error { code: Problem::RoomFull, .. } => {
            ONLINE.write().full_room = CONNECTION.with_borrow(|it| it.wanted_room.clone())
        }
        Event::Error { code, message } => {
            toast::failure(words::problem(code, message)).show();
            // A stone that was shown at once must go again.
            if code == Problem::IllegalMove {
                send(Request::Look);
            }
        }
        _ => {}
    }
}

/// A guest whose seat has gone keeps the game as far as it got.
fn move_to(place: Place) {
    Memo::Tab.set(SEATED_MEMO, matches!(place, Place::Room(..)).then_some("1"));
    let before = std::mem::replace(&mut ONLINE.write().place, place.clone());
    if let (Place::Room(sight, _), Place::Lobby) = (before, place)
        && sight.running().is_some()
        && keep(&sight)
    {
        toast::notice(msg::online_seat_lost()).show();
    }
}

fn react(sight: &Sight) {
    let own_sheet = sight.room.round.as_ref().zip(sight.colour()).map(|(round, own)| round.sheet(own));
    match sight.cause {
        // The room's last lines follow.
        Cause::Looked => ONLINE.with_mut(|it| (it.chat, it.unread, it.full_room) = (Vec::new(), 0, None)),
        Cause::Started => {
            ONLINE.write().rated = None;
            sound::play(Sound::Go);
        }
        Cause::Moved | Cause::Ended => sound::play(own_sheet.as_ref().map_or(Sound::Stone, session::sound_of)),
        _ => {}
    }
    let is_called =
        matches!(sight.cause, Cause::Looked | Cause::Started) && own_sheet.is_some() && sight.running().is_some();
    if is_called && !CONNECTION.with_borrow(|it| it.is_watched) {
        toast::notice(msg::online_started()).offering(msg::play(), || go(Route::GomokuOnline {})).show();
    }
    if let Some(sheet) = own_sheet.filter(|sheet| sheet.game.outcome().is_some())
        && keep(sight)
    {
        coach::study(&sheet, true);
    }
}

/// Saves a guest's game; an account gets its record from the server. Returns whether this was a game of the player's
/// own that had not been dealt with.
fn keep(sight: &Sight) -> bool {
    let own = sight
        .room
        .round
        .as_ref()
        .zip(sight.colour())
        .filter(|(round, _)| Memo::Tab.get(ENDED_MEMO).as_ref() != Some(&round.id));
    let Some((round, own)) = own else { return false };
    Memo::Tab.set(ENDED_MEMO, Some(&round.id));
    if round.players[own as usize].standing == Standing::Guest {
        let (key, body) =
            (Key { kind: RESULT.id.into(), name: round.record_name(own) }, gomoku::encode(&round.sheet(own)));
        let draft = Draft { key, body, visibility: None, title: Some(round.title()), loaded: None };
        spawn_forever(async { drop(actions::store(draft).await) });
    }
    true
}
