//! Runs the hall: gives it the time, and carries out its effects. Nothing here waits while it holds the lock.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use tessera_engine::gomoku::online::{Event, Problem, Request};
use tokio::sync::mpsc;

use super::hall::{Effect, Hall, Identity};
use super::keeper::{GameWriter, Ticket};
use super::{MemberId, Moment, engine};
use crate::http::App;
use crate::store::{AccountId, LiveGame};
use crate::system;

/// A connection with so many events waiting is not reading, and is dropped.
const MAX_WAITING: usize = 256;
const TICK: Duration = Duration::from_millis(50);

pub struct Rooms {
    state: Mutex<State>,
    pub(super) keeper: GameWriter,
    started: Instant,
}

struct State {
    hall: Hall,
    /// Each member's one connection, by its number.
    outboxes: HashMap<MemberId, (u64, mpsc::Sender<(Event, Ticket)>)>,
    last_connection: u64,
}

/// A member's connection to the hall. Dropping it is dropping out.
pub(super) struct Link {
    rooms: Arc<Rooms>,
    member: MemberId,
    number: u64,
    events: mpsc::Receiver<(Event, Ticket)>,
    /// An event that waits for a write.
    held: Option<(Event, Ticket)>,
}

impl Rooms {
    pub fn new(grace: Duration) -> Arc<Self> {
        let hall = Hall::new(grace.as_millis() as u64, u64::from_le_bytes(system::random()), system::random());
        let state = Mutex::new(State { hall, outboxes: HashMap::new(), last_connection: 0 });
        Arc::new(Self { state, keeper: GameWriter::default(), started: Instant::now() })
    }

    /// Puts back the games that were in progress, and lets time run until the server stops.
    pub fn start(app: &Arc<App>, games: Vec<LiveGame>) {
        app.rooms.act(|state, now| games.into_iter().for_each(|game| state.hall.restore(game, now)));
        let app = app.clone();
        tokio::spawn(GameWriter::write(app.clone()));
        tokio::spawn(async move {
            while tokio::time::timeout(TICK, app.stopped()).await.is_err() {
                app.rooms.act(|state, now| state.hall.tick(now));
            }
        });
    }

    /// For when the server stops, and all connections have gone.
    pub async fn close(self: &Arc<Self>) {
        self.act(|state, now| state.hall.close(now));
        self.keeper.flush().await;
    }

    pub(super) fn now(&self) -> Moment {
        self.started.elapsed().as_millis() as Moment
    }

    fn act<T>(self: &Arc<Self>, work: impl FnOnce(&mut State, Moment) -> T) -> T {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        // Read under the lock, so that the hall never sees time go back.
        let now = self.now();
        let (result, mut ticket) = (work(&mut state, now), Ticket::default());
        while let effects = state.hall.take_effects()
            && !effects.is_empty()
        {
            for effect in effects {
                match effect {
                    Effect::Tell(member, event) => {
                        if state
                            .outboxes
                            .get(&member)
                            .is_some_and(|(_, outbox)| outbox.try_send((event, ticket)).is_err())
                        {
                            state.outboxes.remove(&member);
                            state.hall.disconnect(member, now);
                        }
                    }
                    Effect::Keep(game) => ticket = self.keeper.submit(game, false),
                    Effect::Settle(game) => ticket = self.keeper.submit(game, true),
                    Effect::Summon(room, level) => drop(tokio::spawn(engine::play(self.clone(), room, level))),
                    Effect::Created(id) => tracing::info!(room = public(&id), "created a room"),
                    Effect::Removed(id) => tracing::info!(room = public(&id), "removed a room"),
                }
            }
        }
        result
    }

    pub(super) fn rate(self: &Arc<Self>, account: AccountId, before: i32, after: i32) {
        self.act(|state, now| state.hall.rate(account, before, after, now));
    }

    /// A member's earlier connection is told that it has been replaced.
    pub(super) fn connect(self: &Arc<Self>, identity: Identity) -> Result<Link, Problem> {
        self.act(|state, now| {
            let (member, (outbox, events)) = (state.hall.identify(identity)?, mpsc::channel(MAX_WAITING));
            state.last_connection += 1;
            if let Some((_, earlier)) = state.outboxes.insert(member, (state.last_connection, outbox)) {
                let _ = earlier.try_send((Event::Bye { replaced: true }, Ticket::default()));
            }
            state.hall.greet(member, now);
            Ok(Link { rooms: self.clone(), member, number: state.last_connection, events, held: None })
        })
    }
}

/// An invitation is its room's id, so a log gets only the start of it.
fn public(room: &str) -> &str {
    room.get(..if room.len() == 16 { 6 } else { room.len() }).unwrap_or_default()
}

impl Link {
    fn if_current(&self, work: impl FnOnce(&mut State, Moment)) {
        self.rooms.act(|state, now| {
            state.outboxes.get(&self.member).is_some_and(|it| it.0 == self.number).then(|| work(state, now))
        });
    }

    pub fn send(&self, request: Request) {
        self.if_current(|state, now| state.hall.handle(self.member, request, now));
    }

    /// Whether an event has come that has not been taken yet.
    pub fn is_behind(&self) -> bool {
        self.held.is_some() || !self.events.is_empty()
    }

    /// `None` once the hall has dropped this connection. Nothing is lost if the wait is cancelled.
    pub async fn next(&mut self) -> Option<Event> {
        if self.held.is_none() {
            self.held = self.events.recv().await;
        }
        self.rooms.keeper.written(self.held.as_ref()?.1).await;
        Some(self.held.take()?.0)
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.if_current(|state, now| {
            state.outboxes.remove(&self.member);
            state.hall.disconnect(self.member, now);
        });
    }
}
