//! Plays against someone who finds no opponent. The computer has a seat and sends requests like any other member.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use tessera_engine::gomoku::online::{Event, Offer, Request, RoomView};
use tessera_engine::gomoku::search::{Engine, Position};
use tessera_engine::gomoku::{Game, Level, Point};
use tokio::time::timeout;

use super::RoomService;
use super::state_machine::{Identity, MemberId};
use crate::system;

/// The computer acts once nothing has happened for this long. That also bounds what one player can make the server
/// compute.
const PAUSE: Duration = Duration::from_millis(400);

/// The search gets a clock that stands still, because the levels that the server offers search too little to need one.
fn choose(game: &Game, level: Level) -> Option<Point> {
    thread_local!(static ENGINE: RefCell<Engine> = RefCell::new(Engine::new(1 << 18)));
    let seed = u64::from_le_bytes(system::random());
    ENGINE.with_borrow_mut(|engine| level.choose(engine, &mut Position::of(game), seed, &|| 0, &mut |_| {}))
}

pub async fn play(rooms: Arc<RoomService>, member: MemberId, level: Level) {
    let Ok(mut channel) = rooms.connect(Identity::Computer(member), None) else { return };
    channel.send(Request::Mute { on: true });
    let mut latest: Option<RoomView> = None;
    loop {
        match timeout(PAUSE, channel.next_event()).await {
            Ok(Some(Event::Room(view))) => latest = Some(view),
            Ok(None | Some(Event::Outside { .. } | Event::Bye { .. })) => return,
            Ok(Some(_)) => {}
            Err(_) => {
                let Some(view) = latest.take() else { continue };
                let Ok(request) = tokio::task::spawn_blocking(move || respond(&view, level)).await else { return };
                if let Some(request) = request {
                    channel.send(request);
                }
            }
        }
    }
}

fn respond(view: &RoomView, level: Level) -> Option<Request> {
    let Some(opponent) = view.room.seats.get(1 - view.seat?)? else { return Some(Request::Quit) };
    let Some(round) = view.running() else {
        let owes_answer = opponent.ready && view.own_seat().is_some_and(|seat| !seat.ready);
        return owes_answer.then_some(Request::Start);
    };
    match round.offer {
        Some((_, Offer::Draw)) => Some(Request::Decline),
        Some((_, Offer::TakeBack)) => Some(Request::Accept),
        None if view.colour() == Some(round.game.turn()) => {
            choose(&round.game, level).map(|point| Request::Put { row: point.row(), column: point.column() })
        }
        None => None,
    }
}
