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
use crate::fairness::{FairPool, JobPanicked, Party};
use crate::system;

/// The computer acts once nothing has happened for this long. That also bounds what one player can make the server
/// compute.
const PAUSE: Duration = Duration::from_millis(400);

/// All of the computer's games share one thread, on which their opponents' addresses take turns. However many there
/// are, they hold up nothing but each other.
pub struct SearchThread(FairPool);

impl SearchThread {
    pub fn start() -> Self {
        Self(FairPool::new(1))
    }

    async fn respond(&self, party: Party, view: RoomView, level: Level) -> Result<Option<Request>, JobPanicked> {
        self.0.run(party, move || respond(&view, level)).await
    }
}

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
        let pause = if latest.is_some() { PAUSE } else { Duration::MAX };
        match timeout(pause, channel.next_event()).await {
            Ok(Some(Event::Room(view))) => latest = Some(view),
            Ok(None | Some(Event::Outside { .. } | Event::Bye { .. })) => return,
            Ok(Some(_)) => {}
            Err(_) => {
                let Some(view) = latest.take() else { continue };
                let Ok(request) = rooms.search_thread.respond(channel.opponents_party(), view, level).await else {
                    return;
                };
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
        None if view.colour() == Some(round.game.turn()) => choose(&round.game, level)
            .map(|point| Request::Put { row: round.game.size().row(point), column: point.column() }),
        None => None,
    }
}

#[cfg(test)]
mod tests {
    use super::super::state_machine::{Effect, RoomsStateMachine};
    use super::*;

    /// Returns what Black sees when a game begins.
    fn opening_view() -> RoomView {
        let mut machine = RoomsStateMachine::new(1, 1, [1; 32]);
        let ann = machine.identify(Identity::Guest("ann".into())).unwrap();
        machine.handle(ann, Request::Engine, 0);
        let blacks_view = |effect| match effect {
            Effect::Send(_, Event::Room(view)) if view.own_seat().is_some_and(|own| view.is_to_move(own)) => Some(view),
            _ => None,
        };
        machine.take_effects().into_iter().find_map(blacks_view).unwrap()
    }

    #[test]
    fn a_search_takes_none_of_the_threads_for_short_reads() {
        let mut builder = tokio::runtime::Builder::new_current_thread();
        let (note_thread, threads) = std::sync::mpsc::channel();
        let runtime = builder.on_thread_start(move || _ = note_thread.send(())).build().unwrap();
        let level = Level::all().next().unwrap();
        let answer = runtime.block_on(SearchThread::start().respond(Party::Server, opening_view(), level));
        assert!(matches!(answer, Ok(Some(Request::Put { .. }))) && threads.try_recv().is_err());
    }
}
