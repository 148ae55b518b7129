//! The server's engine, for who finds no opponent. It takes a seat like anyone else.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use tessera_engine::gomoku::online::{Event, Offer, Problem, Request, RoomView};
use tessera_engine::gomoku::search::{Engine, Position};
use tessera_engine::gomoku::{Game, Level, Point};
use tokio::time::timeout;

use super::Rooms;
use super::hall::Identity;
use crate::system;

/// It also bounds what one player can make the server compute.
const PAUSE: Duration = Duration::from_millis(400);

/// The levels that are offered search too little to need a clock.
fn choose(game: &Game, level: Level) -> Option<Point> {
    thread_local!(static ENGINE: RefCell<Engine> = RefCell::new(Engine::new(1 << 18)));
    let seed = u64::from_le_bytes(system::random());
    ENGINE.with_borrow_mut(|engine| level.choose(engine, &mut Position::of(game), seed, &|| 0, &mut |_| {}))
}

pub async fn play(rooms: Arc<Rooms>, room: String, level: Level) -> Option<()> {
    let mut link = rooms.connect(Identity::Engine(level)).ok()?;
    link.send(Request::Mute { on: true });
    link.send(Request::Enter { room });
    let mut latest: Option<RoomView> = None;
    loop {
        // It acts on the room only as that last was, once nothing has happened for a moment.
        match timeout(PAUSE, link.next()).await {
            Ok(event) => match event? {
                Event::Room(sight) => latest = Some(sight),
                Event::Error { code: Problem::NoRoom | Problem::RoomFull, .. } | Event::Bye { .. } => return None,
                _ => {}
            },
            Err(_) => {
                let Some(sight) = latest.take() else { continue };
                let request = tokio::task::spawn_blocking(move || respond(&sight, level)).await.ok()?;
                request.into_iter().for_each(|request| link.send(request));
            }
        }
    }
}

fn respond(sight: &RoomView, level: Level) -> Option<Request> {
    let Some(other) = sight.room.seats.get(1 - sight.seat?)? else { return Some(Request::Quit) };
    let Some(round) = sight.running() else {
        return other.ready.then_some(Request::Start).filter(|_| sight.own_seat().is_some_and(|it| !it.ready));
    };
    match round.offer {
        Some((_, Offer::Draw)) => Some(Request::Decline),
        Some((_, Offer::TakeBack)) => Some(Request::Accept),
        None if sight.colour() == Some(round.game.turn()) => {
            choose(&round.game, level).map(|it| Request::Put { row: it.row(), column: it.column() })
        }
        None => None,
    }
}
