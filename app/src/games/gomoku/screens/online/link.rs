//! The line to the rooms, and all that it has told. It is open while the online screen is, and for as long after that
//! as the player is in a room or waits for a match.

use std::sync::Arc;

use dioxus::core::{Task, spawn_forever};
use dioxus::prelude::*;
use tessera_app::platform::socket::{Sender, Socket};
use tessera_app::platform::web_storage::WebStorage;
use tessera_app::platform::{now, page, random_bytes, sleep};
use tessera_core::record::Key;
use tessera_core::sync::client::{Login, SaveRequest};
use tessera_gomoku::Level;
use tessera_gomoku::online::{
    Cause, Event, Hello, Line, Listing, PULSE_MS, Person, PersonKind, Problem, Request, RoomView,
};
use tessera_gomoku::record::{self as gomoku, RESULT};

use super::words;
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::games::gomoku::screens::{coach, session};
use crate::kit::records::actions;
use crate::kit::session::scope::{Scope, Scoped};
use crate::kit::session::state::LOGIN;
use crate::kit::sound::{self, Sound};
use crate::kit::ui::{go, toast};

/// For this tab, so that a reload goes on as the same guest, and another tab can be another.
const RESUME_MEMO: &str = "online-resume";
/// Set while the player is in a room. It is [`PLAYING`] while a game of their own runs there.
const SEATED_MEMO: &str = "online-seated";
const PLAYING: &str = "playing";
/// When the account's running game was last heard of. It is for all tabs, since any of them can log out.
const LIVE_GAME_MEMO: &str = "online-live";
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
    Room(RoomView, f64),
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

pub static ONLINE: Scoped<Online> = Scoped::within(Scope::Player, Online::default);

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

fn connection<T>(work: impl FnOnce(&mut Connection) -> T) -> T {
    work(&mut Scope::Player.cell().borrow_mut())
}

fn is_playing() -> bool {
    WebStorage::Tab.get(SEATED_MEMO).as_deref() == Some(PLAYING)
}

/// The code of a guest whose game runs. They finish it as that guest, even if they log in meanwhile.
fn playing_guest() -> Option<String> {
    resume_code().filter(|_| is_playing())
}

/// Whether any tab has a live game that logging out would forfeit.
pub fn is_account_playing() -> bool {
    let heard = WebStorage::Device.get(LIVE_GAME_MEMO).and_then(|time| time.parse::<u64>().ok());
    is_playing() || heard.is_some_and(|heard| now().abs_diff(heard) < u64::from(3 * PULSE_MS))
}

pub fn send(request: Request) {
    if let Request::Enter { room } = &request {
        connection(|it| it.wanted_room = Some(room.clone()));
    }
    match connection(|it| it.sender.clone()) {
        Some(sender) => sender.send(&request),
        None => toast::failure(msg::online_reconnecting()).show(),
    }
}

pub fn invite(room: &str) {
    WebStorage::Tab.set(INVITE_MEMO, Some(room));
}

pub fn resume_code() -> Option<String> {
    WebStorage::Tab.get(RESUME_MEMO)
}

pub fn last_nickname() -> String {
    WebStorage::Device.get(NICKNAME_MEMO).unwrap_or_default()
}

/// As in the text protocol, `resume CODE` goes on as a guest from elsewhere.
pub fn introduce(typed: &str) {
    let code = typed.trim().strip_prefix("resume ");
    WebStorage::Tab.set(RESUME_MEMO, code);
    connection(|it| (it.nickname, it.is_code_typed) = (code.is_none().then(|| typed.into()), code.is_some()));
    restart();
}

fn stop() {
    let (_, task) = connection(|it| (it.sender.take(), it.task.take()));
    task.into_iter().for_each(Task::cancel);
}

pub fn restart() {
    stop();
    ONLINE.write().status = Status::Connecting;
    let task = Scope::Player.spawn(stay_connected());
    connection(|it| it.task = Some(task));
}

/// The online screen is open, with this login and after so many changes of the network.
pub fn attend(basis: (Option<Login>, u32)) {
    let (before, is_running) = connection(|it| {
        it.is_watched = true;
        (std::mem::replace(&mut it.basis, basis.clone()), it.task.is_some())
    });
    if before.0 != basis.0 && playing_guest().is_none() {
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
    if WebStorage::Tab.get(SEATED_MEMO).is_some() && connection(|it| it.task.is_none()) {
        connection(|it| it.basis.0 = LOGIN.peek().clone());
        restart();
    }
}

pub fn look_away() {
    connection(|it| it.is_watched = false);
    if ONLINE.peek().place == Place::Lobby {
        stop();
    }
}

fn take_invitation() {
    WebStorage::Tab.take(INVITE_MEMO).into_iter().for_each(|room| send(Request::Enter { room }));
}

/// An account whose login has ended plays as a guest.
fn active_login() -> Option<Login> {
    LOGIN.peek().clone().filter(|login| login.standing == tessera_core::sync::client::LoginStatus::Active)
}

fn hello() -> Option<Hello> {
    let login = active_login().filter(|_| playing_guest().is_none());
    let nickname = || connection(|it| it.nickname.clone()).map(Hello::Nickname);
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
        connection(|it| it.sender = None);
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
                    WebStorage::Device.set(NICKNAME_MEMO, Some(name));
                }
                WebStorage::Tab.set(RESUME_MEMO, resume.as_deref());
                connection(|it| (it.sender, it.is_code_typed) = (Some(socket.sender()), false));
                ONLINE.with_mut(|it| (it.status, it.you, it.is_muted) = (Status::Connected, Some(you), false));
                send(Request::List { follow: true });
                if matches!(ONLINE.peek().place, Place::Queue(_)) {
                    send(Request::Match);
                }
                take_invitation();
            }
            Event::Error { code: Problem::BadResume, .. } => {
                WebStorage::Tab.set(RESUME_MEMO, None);
                if connection(|it| it.is_code_typed) {
                    return Status::Nameless(Some(msg::online_bad_resume().into()));
                }
                // The guest goes on under the name that they had. If they had a seat, it is gone.
                connection(|it| it.nickname = WebStorage::Device.get(NICKNAME_MEMO));
                return Status::Connecting;
            }
            Event::Error { code: Problem::Crowded, .. } if !is_welcome => break,
            Event::Error { code, message } if !is_welcome || code == Problem::Unauthorized => {
                crate::kit::session::state::sync_now();
                return Status::Nameless(Some(words::problem(code, message)));
            }
            Event::Bye { replaced: true } => return Status::Replaced,
            // A guest who has logged in goes on as the account once they are out of their room.
            Event::Outside if !matches!(hello, Hello::Token(_)) && active_login().is_some() => {
                move_to(Place::Lobby);
                return Status::Connecting;
            }
            event => hear(event),
        }
        is_playing().then(|| WebStorage::Device.set(LIVE_GAME_MEMO, Some(&now().to_string())));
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
            it.you.iter_mut().for_each(|you| you.standing = PersonKind::Rated(after));
        }),
        Event::Error { code: Problem::RoomFull, .. } => {
            ONLINE.write().full_room = connection(|it| it.wanted_room.clone())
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
    is_playing().then(|| WebStorage::Device.set(LIVE_GAME_MEMO, None));
    let seat = match &place {
        Place::Room(sight, _) if sight.running().is_some() && sight.colour().is_some() => Some(PLAYING),
        Place::Room(..) => Some("1"),
        _ => None,
    };
    WebStorage::Tab.set(SEATED_MEMO, seat);
    let before = std::mem::replace(&mut ONLINE.write().place, place.clone());
    if let (Place::Room(sight, _), Place::Lobby) = (before, place)
        && sight.running().is_some()
        && keep(&sight)
    {
        toast::notice(msg::online_seat_lost()).show();
    }
}

fn react(sight: &RoomView) {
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
    if is_called && !connection(|it| it.is_watched) {
        toast::notice(msg::online_started()).offering(msg::play(), || go(Route::GomokuOnline)).show();
    }
    if let Some(sheet) = own_sheet.filter(|sheet| sheet.game.outcome().is_some())
        && keep(sight)
    {
        coach::study(&sheet, true);
    }
}

/// Saves a guest's game; an account gets its record from the server. Returns whether this was a game of the player's
/// own that had not been dealt with.
fn keep(sight: &RoomView) -> bool {
    let own = sight
        .room
        .round
        .as_ref()
        .zip(sight.colour())
        .filter(|(round, _)| WebStorage::Tab.get(ENDED_MEMO).as_ref() != Some(&round.id));
    let Some((round, own)) = own else { return false };
    WebStorage::Tab.set(ENDED_MEMO, Some(&round.id));
    if round.players[own as usize].standing == PersonKind::Guest {
        let (key, body) =
            (Key { kind: RESULT.id.into(), name: round.record_name(own) }, gomoku::encode(&round.sheet(own)));
        let request = SaveRequest { title: Some(round.title()), ..SaveRequest::new(key, body) };
        spawn_forever(async { drop(actions::store(request).await) });
    }
    true
}
