//! All the rooms and everyone in them. Each call takes the time, changes the state, and leaves [`Effect`]s behind.

mod presence;
mod requests;
mod seating;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use sha2::{Digest, Sha256};
use tessera_engine::gomoku::online::{Cause, Event, FIRST_RATING, Person, PersonKind, Setup};
use tessera_engine::gomoku::{Level, Outcome};
use tessera_engine::random::Random;

use super::queue::Queue;
use super::room::Room;
use super::{MemberId, Moment};
use crate::allowance::Allowance;
use crate::store::{AccountId, LiveGame};

pub const FIXED_ROOMS: u64 = 10;
const MAX_LISTED: usize = 200;
/// The lobby is sent again at most this often.
const LOBBY_PAUSE_MS: u64 = 250;

/// Who a connection has proved to be.
pub enum Identity {
    Guest(String),
    Resume(String),
    Account(AccountId, Person),
    Engine(Level),
}

/// What the hall wants done, in this order.
#[derive(Debug)]
pub enum Effect {
    Tell(MemberId, Event),
    /// A game between accounts has changed. What follows is told only once that is durable.
    Keep(LiveGame),
    /// A game with an account in it is over, or has been abandoned by both.
    Settle(LiveGame),
    /// The engine is wanted in a room.
    Summon(String, Level),
    Created(String),
    Removed(String),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Account(AccountId),
    ResumeCode(String),
}

struct Member {
    key: Key,
    person: Person,
    room: Option<String>,
    /// How many lines had been said in the room when this member came in. Those were not meant for them.
    lines_before_entering: usize,
    is_connected: bool,
    follows_lobby: bool,
    is_muted: bool,
    chat: Allowance,
}

pub struct Hall {
    grace_ms: u64,
    rooms: BTreeMap<String, Room>,
    members: HashMap<MemberId, Member>,
    by_key: HashMap<Key, MemberId>,
    guest_names: HashSet<String>,
    queue: Queue,
    last_member: u64,
    last_room: u64,
    /// For colours. What must not be guessed comes from `secret`.
    random: Random,
    secret: [u8; 32],
    /// When the lobby was last sent, and whether it has changed since.
    lobby: (Moment, bool),
    effects: Vec<Effect>,
}

/// Steps a chain of hashes, and shows a part of another hash of it.
fn draw_code(secret: &mut [u8; 32]) -> String {
    *secret = Sha256::digest(*secret).into();
    hex::encode(&Sha256::digest([&secret[..], b"code"].concat())[..8])
}

impl Member {
    fn account(&self) -> Option<AccountId> {
        if let Key::Account(account) = self.key { Some(account) } else { None }
    }

    /// A guest is paired as a new account would be.
    fn rating(&self) -> i32 {
        if let PersonKind::Rated(rating) = self.person.standing { rating } else { FIRST_RATING }
    }
}

impl Hall {
    /// `grace_ms` is how long a player who drops out of a game keeps the seat.
    pub fn new(grace_ms: u64, seed: u64, secret: [u8; 32]) -> Self {
        Self {
            grace_ms,
            rooms: (1..=FIXED_ROOMS).map(|id| (id.to_string(), Room::new(Setup::default()))).collect(),
            members: HashMap::new(),
            by_key: HashMap::new(),
            guest_names: HashSet::new(),
            queue: Queue::default(),
            last_member: 0,
            last_room: FIXED_ROOMS,
            random: Random::new(seed),
            secret,
            lobby: (0, false),
            effects: Vec::new(),
        }
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// Lets time pass: clocks run out, kept seats are lost, and those who wait are paired.
    pub fn tick(&mut self, now: Moment) {
        let is_due = |room: &Room| {
            room.has_new_audience
                || room.round.as_ref().is_some_and(|round| round.flagged(now).is_some())
                || room.seated().any(|seat| seat.away_until.is_some_and(|until| until <= now))
        };
        let due: Vec<String> = self.rooms.iter().filter(|(_, room)| is_due(room)).map(|(id, _)| id.clone()).collect();
        for id in due {
            self.check_clock(&id, now);
            self.expire_seats(&id, now);
            if self.rooms.get_mut(&id).is_some_and(|room| std::mem::take(&mut room.has_new_audience)) {
                self.announce(&id, Cause::Other, now);
            }
        }
        self.pair(now);
        for (member, level) in self.queue.newly_lonely(now) {
            self.tell(member, Event::Searching { engine: Some(level) });
        }
        if self.lobby.1 && now >= self.lobby.0 + LOBBY_PAUSE_MS {
            let (lobby, readers) =
                (self.lobby(), self.members.iter().filter(|(_, it)| it.follows_lobby && it.room.is_none()));
            self.effects.extend(readers.map(|(&member, _)| Effect::Tell(member, lobby.clone())));
            self.lobby = (now, false);
        }
    }

    /// The server is stopping. Rated games are kept with their clocks as they stand, and others end with no result.
    pub fn close(&mut self, now: Moment) {
        let running = self
            .rooms
            .iter_mut()
            .filter_map(|(id, room)| room.round.take_if(|round| round.is_running())?.to_keep(id, now));
        self.effects
            .extend(running.map(|game| if game.round.is_rated() { Effect::Keep(game) } else { Effect::Settle(game) }));
    }

    /// An account has a new rating.
    pub fn rate(&mut self, account: AccountId, before: i32, after: i32, now: Moment) {
        let Some((id, member)) =
            self.by_key.get(&Key::Account(account)).and_then(|id| Some((*id, self.members.get_mut(id)?)))
        else {
            return;
        };
        member.person.standing = PersonKind::Rated(after);
        let room = member.room.clone();
        self.tell(id, Event::Rated { before, after });
        if let Some((seat, room)) = room.and_then(|room| Some((self.rooms.get_mut(&room)?.seat_of(id)?, room))) {
            seat.person.standing = PersonKind::Rated(after);
            self.announce(&room, Cause::Other, now);
        }
    }

    fn tell(&mut self, member: MemberId, event: Event) {
        self.effects.push(Effect::Tell(member, event));
    }

    /// The ten, then those with a free seat, then the rest, each by number.
    fn lobby(&self) -> Event {
        let mut listed: Vec<_> = self.rooms.iter().filter(|(_, room)| !room.setup.invite).collect();
        listed.sort_by_key(|(id, room)| (!is_fixed(id) && room.seated().count() == 2, id.len(), *id));
        let rooms = Arc::new(listed.iter().take(MAX_LISTED).map(|(id, room)| room.listing(id)).collect());
        Event::Lobby { rooms, more: listed.len().saturating_sub(MAX_LISTED) }
    }

    fn check_clock(&mut self, id: &str, now: Moment) {
        let round = self.rooms.get_mut(id).and_then(|room| room.round.as_mut());
        if let Some(cause) = round.and_then(|round| Some(round.end(Outcome::Time(!round.flagged(now)?), now))) {
            self.announce(id, cause, now);
        }
    }

    /// Tells everyone in a room of a change, and the store before them.
    fn announce(&mut self, id: &str, cause: Cause, now: Moment) {
        let Some(room) = self.rooms.get(id) else { return };
        let game = || room.round.as_ref()?.to_keep(id, now);
        self.effects.extend(match cause {
            Cause::Started | Cause::Moved | Cause::TookBack => {
                game().filter(|game| game.round.is_rated()).map(Effect::Keep)
            }
            Cause::Ended => game().map(Effect::Settle),
            _ => None,
        });
        let sight = room.sights(id, now);
        self.effects.extend(room.members().map(|member| Effect::Tell(member, sight(member, cause.clone()))));
        self.lobby.1 |= cause != Cause::Moved;
    }

    fn start_if_due(&mut self, id: &str, now: Moment) {
        if self
            .rooms
            .get_mut(id)
            .is_some_and(|room| room.start_if_due(&mut self.random, || draw_code(&mut self.secret), now))
        {
            self.announce(id, Cause::Started, now);
        }
    }
}

fn is_fixed(room: &str) -> bool {
    room.len() <= 2 && room.parse().is_ok_and(|number: u64| number <= FIXED_ROOMS)
}
