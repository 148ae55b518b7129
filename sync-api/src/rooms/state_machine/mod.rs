//! Holds all rooms and everyone in them. Each call takes the time, changes the state, and leaves [`Effect`]s behind.

mod chat;
mod desertion;
mod guest_names;
mod invitations;
mod match_queue;
mod presence;
mod requests;
mod restarts;
mod room;
mod round;
mod seat;
mod seating;
#[cfg(test)]
mod tests;
mod unattended;

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::sync::Arc;

use sha2::{Digest, Sha256};
use tessera_engine::gomoku::online::{Cause, Departure, Event, FIRST_RATING, Person, PersonKind, Setup};
use tessera_engine::gomoku::{Level, Outcome};
use tessera_engine::random::Random;

use self::guest_names::GuestNames;
use self::match_queue::MatchQueue;
use self::room::Room;
use crate::rate_limit::RateLimiter;
use crate::store::{AccountId, FinishedGame, PlayerKey, StoredRoom};

pub const FIXED_ROOMS: u64 = 10;
const MAX_LISTED_ROOMS: usize = 200;
/// The lobby is sent again at most this often.
const LOBBY_PAUSE_MS: u64 = 250;

/// A moment is a number of milliseconds since 1970, on a clock that never goes back while the server runs.
pub type Moment = u64;

/// A member is a person who is connected, or whose place in a room is being kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemberId(u64);

/// An identity says who a connection has proved to be.
pub enum Identity {
    Guest(String),
    Resume(String),
    /// This is a resume code that must not take over from another connection.
    Reclaim(String),
    Account(AccountId, Person),
    Computer(MemberId),
}

/// The caller must carry out effects in the order in which they are given.
#[derive(Debug)]
pub enum Effect {
    Send(MemberId, Event),
    /// The events that follow are sent only once this change is on disk.
    Store(Box<RoomChange>),
    /// The computer is to connect as this member, who has a seat, and play at this level.
    RunComputer(MemberId, Level),
    RoomCreated(String),
    RoomRemoved(String),
}

#[derive(Debug)]
pub struct RoomChange {
    pub id: String,
    /// This is `None` once nobody has a seat in the room.
    pub room: Option<StoredRoom>,
    /// This game has ended with the change.
    pub finished_game: Option<FinishedGame>,
    /// The room had this id until now. It is removed in the same write, so that a crash never leaves a game in two.
    pub former_id: Option<String>,
}

struct Member {
    key: PlayerKey,
    /// The store has only a hash of a guest's code, so after a restart this is unknown until the guest gives it.
    resume_code: Option<String>,
    /// The member's latest connection came from this address.
    address: Option<IpAddr>,
    person: Person,
    room: Option<String>,
    /// This many lines had been said in the room when the member came in. The member is never sent those.
    lines_before_entering: usize,
    is_connected: bool,
    follows_lobby: bool,
    is_muted: bool,
    /// The member keeps a game open for an opponent who stays away.
    waits: bool,
    chat_limiter: RateLimiter,
}

pub struct RoomsStateMachine {
    grace_ms: u64,
    rooms: BTreeMap<String, Room>,
    members: HashMap<MemberId, Member>,
    by_key: HashMap<PlayerKey, MemberId>,
    /// Each room's id is here under its watch code.
    watch_codes: HashMap<String, String>,
    /// These accounts have lost a seat while they were away, and have yet to be told.
    departures: HashMap<AccountId, Departure>,
    guest_names: GuestNames,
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
    /// A guest is paired as a new account would be.
    fn rating(&self) -> i32 {
        if let PersonKind::Rated(rating) = self.person.standing { rating } else { FIRST_RATING }
    }
}

impl RoomsStateMachine {
    /// `grace_ms` is how long a player who drops out has to come back.
    pub fn new(grace_ms: u64, seed: u64, secret: [u8; 32]) -> Self {
        let mut machine = Self {
            grace_ms,
            rooms: BTreeMap::new(),
            members: HashMap::new(),
            by_key: HashMap::new(),
            watch_codes: HashMap::new(),
            departures: HashMap::new(),
            guest_names: GuestNames::default(),
            queue: MatchQueue::default(),
            last_member: 0,
            last_room: FIXED_ROOMS,
            random: Random::new(seed),
            secret,
            lobby_sent_at: 0,
            has_lobby_changed: false,
            effects: Vec::new(),
        };
        for number in 1..=FIXED_ROOMS {
            machine.insert_room(&number.to_string(), Room::new(Setup::default()));
        }
        machine
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// Lets time pass: clocks run out, kept seats are lost, and those who wait are paired.
    pub fn tick(&mut self, now: Moment) {
        let due = self.rooms.iter().filter(|(_, room)| room.needs_tick(now));
        for id in due.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            self.check_clock(&id, now);
            self.judge_desertion(&id, now);
            self.end_absences(&id, now);
            if self.rooms.get_mut(&id).is_some_and(|room| std::mem::take(&mut room.have_watchers_changed)) {
                self.announce(&id, Cause::Other, now);
            }
        }
        self.close_surplus_rooms(now);
        self.pair_waiting_players(now);
        for (member, level) in self.queue.take_engine_offers(now) {
            let rule = self.queue.rule_of(member).unwrap_or_default();
            self.tell(member, Event::Searching { engine: Some(level), rule });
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

    /// Tells an account, and everyone in the room where it is seated, of its new rating.
    pub fn set_rating(&mut self, account: AccountId, before: i32, after: i32, now: Moment) {
        let Some(&id) = self.by_key.get(&PlayerKey::Account(account)) else { return };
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

    /// Returns the address from which a member's opponent last connected.
    pub fn opponents_address(&self, member: MemberId) -> Option<IpAddr> {
        let room = self.rooms.get(self.members.get(&member)?.room.as_ref()?)?;
        self.members.get(&room.seated().find(|seat| seat.member != member)?.member)?.address
    }

    fn tell(&mut self, member: MemberId, event: Event) {
        self.effects.push(Effect::Send(member, event));
    }

    /// Lists the fixed rooms, then those with a free seat, and then the rest. Each group is in order of number.
    fn lobby(&self) -> Event {
        let mut listed: Vec<_> = self.rooms.iter().filter(|(_, room)| room.is_listed()).collect();
        listed.sort_by_key(|(id, room)| (!is_fixed(id) && room.seated().count() == 2, id.len(), *id));
        let rooms = Arc::new(listed.iter().take(MAX_LISTED_ROOMS).map(|(id, room)| room.listing(id)).collect());
        Event::Lobby { rooms, more: listed.len().saturating_sub(MAX_LISTED_ROOMS) }
    }

    fn check_clock(&mut self, id: &str, now: Moment) {
        let Some(round) = self.rooms.get_mut(id).and_then(|room| room.round.as_mut()) else { return };
        if let Some(loser) = round.out_of_time(now) {
            let cause = round.end(Outcome::Time(!loser), now);
            self.announce(id, cause, now);
        } else if round.has_just_stalled(now) {
            round.mark_stalled();
            self.announce(id, Cause::Other, now);
        }
    }

    /// Tells everyone in a room of a change. The effect that stores it comes first.
    fn announce(&mut self, id: &str, cause: Cause, now: Moment) {
        if cause != Cause::Other {
            self.store(id, cause == Cause::Ended, now);
        }
        let Some(room) = self.rooms.get(id) else { return };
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
