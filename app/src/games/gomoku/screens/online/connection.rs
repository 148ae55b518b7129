//! Holds the model of the connection to the server's rooms, and performs its effects.

use dioxus::core::{Task, spawn_forever};
use dioxus::prelude::*;
use tessera_app::platform::socket::{Sender, Socket};
use tessera_app::platform::{page, random_bytes, sleep};
use tessera_core::record::Key;
use tessera_core::sync::client::SaveRequest;
use tessera_gomoku::online::{Event as ServerEvent, PULSE_MS, Request};
use tessera_gomoku::record::{self, RESULT};

use super::{notes, words};
use crate::games::gomoku::model::coach;
use crate::games::gomoku::model::job_slot::JobId;
use crate::games::gomoku::model::online::connection::{Connection, Effect, Event, Notice};
use crate::games::gomoku::model::online::room;
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::games::gomoku::screens::coach::COACH;
use crate::games::gomoku::screens::sound;
use crate::kit::records::actions;
use crate::kit::session::scope::Scope;
use crate::kit::session::state::{self, LOGIN};
use crate::kit::ui::{ScopedModel, go, toast};

/// A socket that has missed two of the server's pulses is taken for dead.
const LONGEST_SILENCE_MS: u32 = 5 * PULSE_MS / 2;

/// The connection outlasts a login, so that a guest who logs in keeps their seat.
pub static CONNECTION: ScopedModel<Connection> = ScopedModel::new(Scope::Player, Connection::default, perform);

/// The task owns the socket, and so cancelling it closes the socket.
#[derive(Default)]
struct OpenSocket {
    task: Option<Task>,
    sender: Option<Sender>,
}

fn with_socket<T>(work: impl FnOnce(&mut OpenSocket) -> T) -> T {
    work(&mut Scope::Player.cell().borrow_mut())
}

pub fn request(request: Request) {
    CONNECTION.send(Event::Request(request));
}

pub fn send_to_room(event: room::Event) {
    CONNECTION.send(Event::Room(event));
}

/// A player who was in a room before a reload, or as the guest of a closed tab, is connected to it again, whichever
/// screen is open.
pub fn resume() {
    let login = LOGIN.peek().clone();
    CONNECTION.send(Event::PageLoaded { login, notes: notes::read() });
}

fn perform(effect: Effect) {
    match effect {
        Effect::Connect { socket, pause_ms } => {
            disconnect();
            let task = Scope::Player.spawn(run_socket(socket, pause_ms));
            with_socket(|it| it.task = Some(task));
        }
        Effect::Disconnect => disconnect(),
        Effect::SendHello(hello) => transmit(&hello),
        Effect::Send(request) => transmit(&request),
        Effect::StoreNotes { before, after } => notes::store_changes(&before, &after),
        Effect::AnnounceLiveGame(is_live) => notes::announce_live_game(is_live),
        Effect::SaveGame { name, title, sheet } => {
            let key = Key { kind: RESULT.id.into(), name };
            let request = SaveRequest { title: Some(title), ..SaveRequest::new(key, record::encode(&sheet)) };
            spawn_forever(async { _ = actions::store(request).await });
        }
        Effect::Analyse(sheet) => COACH.send(coach::Event::GameFinished(*sheet)),
        Effect::CheckLogin => state::sync_now(),
        Effect::Notify(notice) => show_notice(notice),
        Effect::Sound(game_sound) => sound::play(game_sound),
    }
}

fn disconnect() {
    if let Some(task) = with_socket(std::mem::take).task {
        task.cancel();
    }
}

fn transmit(message: &impl serde::Serialize) {
    if let Some(sender) = with_socket(|it| it.sender.clone()) {
        sender.send(message);
    }
}

async fn run_socket(id: JobId, pause_ms: Option<u32>) {
    if let Some(pause_ms) = pause_ms {
        // The random part keeps the players of a server that has restarted from all coming back at the same moment.
        sleep(pause_ms + u32::from(random_bytes::<1>()[0])).await;
    }
    let login = || LOGIN.peek().clone();
    if page::is_online()
        && let Some(mut socket) = Socket::open("/gomoku/live", LONGEST_SILENCE_MS).await
    {
        with_socket(|it| it.sender = Some(socket.sender()));
        CONNECTION.send(Event::SocketOpened { socket: id, login: login() });
        while let Some(text) = socket.next().await {
            let event = serde_json::from_str(&text).unwrap_or(ServerEvent::Unknown);
            CONNECTION.send(Event::Heard { socket: id, event, page_clock: page::clock(), login: login() });
        }
    }
    CONNECTION.send(Event::SocketClosed(id));
}

fn show_notice(notice: Notice) {
    let toast = match notice {
        Notice::Reconnecting => toast::failure(msg::online_reconnecting()),
        Notice::Rejected(rejection) => toast::failure(words::rejection(&rejection)),
        Notice::GameInProgress => {
            toast::notice(msg::online_started()).offering(msg::play(), || go(Route::GomokuOnline))
        }
        Notice::GameWantedBy(person) => toast::notice(msg::online_wants_game(&words::name(&person)))
            .offering(msg::online_back_to_room(), || go(Route::GomokuOnline)),
        Notice::Departed(departure) => toast::notice(words::departure(departure)),
    };
    toast.show();
}
