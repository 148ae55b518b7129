//! Holds all rooms and everyone in them. Each call takes the time, changes the state, and leaves [`Effect`]s behind.

mod chat;
mod match_queue;
mod presence;
mod requests;
mod room;
mod round;
mod seating;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use sha2::{Digest, Sha256};
use tessera_engine::gomoku::online::{Cause, Event, FIRST_RATING, Person, PersonKind, Setup};
use tessera_engine::gomoku::{Level, Outcome};
use tessera_engine::random::Random;

use self::match_queue::MatchQueue;
use self::room::Room;
use crate::rate_limit::RateLimiter;
use crate::store::{AccountId, LiveGame};

pub const FIXED_ROOMS: u64 = 10;
const MAX_LISTED_ROOMS: usize = 200;
/// The lobby is sent again at most this often.
const LOBBY_PAUSE_MS: u64 = 250;

/// A moment is a number of milliseconds on a clock that never goes back. Only differences between moments have a
/// meaning.
pub type Moment = u64;

/// A member is a person who is connected or has a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemberId(u64);

/// An identity says who a connection has proved to be.
pub enum Identity {
    Guest(String),
    Resume(String),
    Account(AccountId, Person),
    Engine(Level),
}

/// The caller must carry out effects in the order in which they are given.
#[derive(Debug)]
pub enum Effect {
    Send(MemberId, Event),
    /// A game between accounts has changed. The events that follow are sent only once it is on disk.
    SaveGame(LiveGame),
    /// A game with an account in it is over, or has been abandoned by both.
    FinishGame(LiveGame),
    /// The computer is to join this room and play at this level.
    SeatComputer(String, Level),
    RoomCreated(String),
    RoomRemoved(String),
}

/// A member who connects again is recognised by this key.
#[derive(Clone, PartialEq, Eq, Hash)]
enum MemberKey {
    Account(AccountId),
    ResumeCode(String),
}

struct Member {
    key: MemberKey,
    person: Person,
    room: Option<String>,
    /// This many lines had been said in the room when the member came in. The member is never sent those.
    lines_before_entering: usize,
    is_connected: bool,
    follows_lobby: bool,
    is_muted: bool,
    chat_limiter: RateLimiter,
}

pub struct RoomsStateMachine {
    grace_ms: u64,
    rooms: BTreeMap<String, Room>,
    members: HashMap<MemberId, Member>,
    by_key: HashMap<MemberKey, MemberId>,
    guest_names: HashSet<String>,
    queue: MatchQueue,
    last_member: u64,
    last_room: u64,
    /// This draws the colours. Whatever must not be guessed comes from `secret`.
    random: Random,
    secret: [u8; 32],
    lobby_sent_at: Moment,
    has_lobby_changed: bool,
    effects: Vec<Effect>,
}

/// Makes a code that cannot be guessed. It advances a chain of hashes, and reveals only part of a second hash of the
/// new link.
fn next_secret_code(secret: &mut [u8; 32]) -> String {
    *secret = Sha256::digest(*secret).into();
    hex::encode(&Sha256::digest([&secret[..], b"code"].concat())[..8])
}

impl Member {
    fn account(&self) -> Option<AccountId> {
        if let MemberKey::Account(account) = self.key { Some(account) } else { None }
    }

    /// A guest is paired as a new account would be.
    fn rating(&self) -> i32 {
        if let PersonKind::Rated(rating) = self.person.standing { rating } else { FIRST_RATING }
    }
}

impl RoomsStateMachine {
    /// `grace_ms` is how long a player who drops out of a game keeps the seat.
    pub fn new(grace_ms: u64, seed: u64, secret: [u8; 32]) -> Self {
        Self {
            grace_ms,
            rooms: (1..=FIXED_ROOMS).map(|id| (id.to_string(), Room::new(Setup::default()))).collect(),
            members: HashMap::new(),
            by_key: HashMap::new(),
            guest_names: HashSet::new(),
            queue: MatchQueue::default(),
            last_member: 0,
            last_room: FIXED_ROOMS,
            random: Random::new(seed),
            secret,
            lobby_sent_at: 0,
            has_lobby_changed: false,
            effects: Vec::new(),
        }
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// Lets time pass: clocks run out, kept seats are lost, and those who wait are paired.
    pub fn tick(&mut self, now: Moment) {
        let is_due = |room: &Room| {
            room.have_watchers_changed
                || room.round.as_ref().is_some_and(|round| round.out_of_time(now).is_some())
                || room.seated().any(|seat| seat.away_until.is_some_and(|until| until <= now))
        };
        let due: Vec<String> = self.rooms.iter().filter(|(_, room)| is_due(room)).map(|(id, _)| id.clone()).collect();
        for id in due {
            self.check_clock(&id, now);
            self.expire_seats(&id, now);
            if self.rooms.get_mut(&id).is_some_and(|room| std::mem::take(&mut room.have_watchers_changed)) {
                self.announce(&id, Cause::Other, now);
            }
        }
        self.pair_waiting_players(now);
        for (member, level) in self.queue.take_engine_offers(now) {
            self.tell(member, Event::Searching { engine: Some(level) });
        }
        if self.has_lobby_changed && now >= self.lobby_sent_at + LOBBY_PAUSE_MS {
            let lobby = self.lobby();
            for (&id, member) in &self.members {
                if member.follows_lobby && member.room.is_none() {
                    self.effects.push(Effect::Send(id, lobby.clone()));
                }
            }
            self.lobby_sent_at = now;
            self.has_lobby_changed = false;
        }
    }

    /// Prepares for the server to stop. Rated games are saved with their clocks as they stand, and other games end with
    /// no result.
    pub fn close(&mut self, now: Moment) {
        for (id, room) in &mut self.rooms {
            if let Some(round) = room.round.take_if(|round| round.is_running())
                && let Some(game) = round.to_live_game(id, now)
            {
                self.effects.push(if game.round.is_rated() {
                    Effect::SaveGame(game)
                } else {
                    Effect::FinishGame(game)
                });
            }
        }
    }

    /// Tells an account, and everyone in the room where it is seated, of its new rating.
    pub fn set_rating(&mut self, account: AccountId, before: i32, after: i32, now: Moment) {
        let Some(&id) = self.by_key.get(&MemberKey::Account(account)) else { return };
        let Some(member) = self.members.get_mut(&id) else { return };
        member.person.standing = PersonKind::Rated(after);
        self.tell(id, Event::Rated { before, after });
        if let Ok((room_id, room)) = self.room_of(id)
            && let Some(seat) = room.seat_of(id)
        {
            seat.person.standing = PersonKind::Rated(after);
            self.announce(&room_id, Cause::Other, now);
        }
    }

    fn tell(&mut self, member: MemberId, event: Event) {
        self.effects.push(Effect::Send(member, event));
    }

    /// Lists the fixed rooms, then those with a free seat, and then the rest. Each group is in order of number.
    fn lobby(&self) -> Event {
        let mut listed: Vec<_> = self.rooms.iter().filter(|(_, room)| !room.setup.invite).collect();
        listed.sort_by_key(|(id, room)| (!is_fixed(id) && room.seated().count() == 2, id.len(), *id));
        let rooms = Arc::new(listed.iter().take(MAX_LISTED_ROOMS).map(|(id, room)| room.listing(id)).collect());
        Event::Lobby { rooms, more: listed.len().saturating_sub(MAX_LISTED_ROOMS) }
    }

    fn check_clock(&mut self, id: &str, now: Moment) {
        if let Some(round) = self.rooms.get_mut(id).and_then(|room| room.round.as_mut())
            && let Some(loser) = round.out_of_time(now)
        {
            let cause = round.end(Outcome::Time(!loser), now);
            self.announce(id, cause, now);
        }
    }

    /// Tells everyone in a room of a change. If the game must be stored, that effect comes first.
    fn announce(&mut self, id: &str, cause: Cause, now: Moment) {
        let Some(room) = self.rooms.get(id) else { return };
        let game = || room.round.as_ref()?.to_live_game(id, now);
        self.effects.extend(match cause {
            Cause::Started | Cause::Moved | Cause::TookBack => {
                game().filter(|game| game.round.is_rated()).map(Effect::SaveGame)
            }
            Cause::Ended => game().map(Effect::FinishGame),
            _ => None,
        });
        let event_for = room.event_maker(id, now);
        self.effects.extend(room.members().map(|member| Effect::Send(member, event_for(member, cause.clone()))));
        self.has_lobby_changed |= cause != Cause::Moved;
    }

    fn start_if_due(&mut self, id: &str, now: Moment) {
        let Some(room) = self.rooms.get_mut(id) else { return };
        if room.start_if_due(&mut self.random, || next_secret_code(&mut self.secret), now) {
            self.announce(id, Cause::Started, now);
        }
    }
}

fn is_fixed(room: &str) -> bool {
    room.len() <= 2 && room.parse().is_ok_and(|number: u64| number <= FIXED_ROOMS)
}
