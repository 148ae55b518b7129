//! Handles members who connect, drop out and come back, also after a restart of the server.

use tessera_engine::gomoku::Stone;
use tessera_engine::gomoku::online::{Cause, Event, Person, PersonKind, Problem};

use super::room::{Room, Seat};
use super::round::Round;
use super::{Effect, Identity, Member, MemberId, MemberKey, Moment, RoomsStateMachine, next_secret_code};
use crate::rate_limit::RateLimiter;
use crate::store::LiveGame;

/// After a restart, players do not know when the server is back, so their seats are kept this many times as long.
pub const RESTART_GRACE_FACTOR: u64 = 5;

impl RoomsStateMachine {
    fn add_member(&mut self, key: MemberKey, person: Person) -> MemberId {
        self.last_member += 1;
        let id = MemberId(self.last_member);
        self.by_key.insert(key.clone(), id);
        let member = Member {
            key,
            person,
            room: None,
            lines_before_entering: 0,
            is_connected: false,
            follows_lobby: false,
            is_muted: false,
            chat_limiter: RateLimiter::default(),
        };
        self.members.insert(id, member);
        id
    }

    /// Reserves a guest's name, with a number after it if another guest already has it.
    fn reserve_guest_name(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        let mut number = 1;
        while !self.guest_names.insert(name.clone()) {
            number += 1;
            name = format!("{wanted} #{number}");
        }
        name
    }

    /// Finds or adds the member who has this identity. A call of [`Self::greet`] must follow.
    pub fn identify(&mut self, identity: Identity) -> Result<MemberId, Problem> {
        let person = match identity {
            Identity::Resume(code) => {
                return self.by_key.get(&MemberKey::ResumeCode(code)).copied().ok_or(Problem::BadResume);
            }
            Identity::Account(account, person) => {
                let key = MemberKey::Account(account);
                return Ok(match self.by_key.get(&key) {
                    Some(&id) => id,
                    None => self.add_member(key, person),
                });
            }
            Identity::Guest(wanted) => Person { name: self.reserve_guest_name(&wanted), standing: PersonKind::Guest },
            Identity::Engine(level) => {
                Person { name: format!("Level {}", level.number()), standing: PersonKind::Engine(level) }
            }
        };
        let code = next_secret_code(&mut self.secret);
        Ok(self.add_member(MemberKey::ResumeCode(code), person))
    }

    /// Welcomes a member's new connection, and tells it where the member is.
    pub fn greet(&mut self, id: MemberId, now: Moment) {
        let Some(member) = self.members.get_mut(&id) else { return };
        member.is_connected = true;
        member.follows_lobby = false;
        let resume = if let MemberKey::ResumeCode(code) = &member.key { Some(code.clone()) } else { None };
        let welcome = Event::Welcome { you: member.person.clone(), resume };
        let is_muted = member.is_muted;
        self.tell(id, welcome);
        if is_muted {
            self.tell(id, Event::Muted { on: true });
        }
        self.queue.leave(id);
        let Ok((room_id, room)) = self.room_of(id) else {
            self.tell(id, Event::Outside);
            return;
        };
        let mut returned = None;
        if let Some(seat) = room.seat_of(id)
            && seat.away_until.take().is_some()
        {
            returned = Some(seat.person.clone());
        }
        if room.seated().all(|seat| seat.away_until.is_none())
            && let Some(round) = &mut room.round
        {
            round.start_clock(now);
        }
        self.show_room(id, &room_id, now);
        if let Some(person) = returned {
            self.announce(&room_id, Cause::Returned(person), now);
        }
        self.start_if_due(&room_id, now);
    }

    /// Handles the end of a member's connection. A member who has a seat keeps it for a while, and any other is
    /// forgotten.
    pub fn disconnect(&mut self, id: MemberId, now: Moment) {
        let Some(member) = self.members.get_mut(&id) else { return };
        member.is_connected = false;
        member.follows_lobby = false;
        let until = now + self.grace_ms;
        let Ok((room_id, room)) = self.room_of(id) else {
            self.leave(id, now);
            return;
        };
        let opponent_until = room.seated().filter_map(|seat| seat.away_until).max();
        let Some(seat) = room.seat_of(id) else {
            self.leave(id, now);
            return;
        };
        // The player who drops out second never loses first, not even to one who has the longer grace of a restart.
        seat.away_until = Some(opponent_until.map_or(until, |opponent_until| until.max(opponent_until + 1)));
        let cause = Cause::Dropped(seat.person.clone());
        self.announce(&room_id, cause, now);
    }

    /// Forgets a member who has left their room, unless they are still connected.
    pub(super) fn forget_if_gone(&mut self, id: MemberId) {
        if self.members.get(&id).is_some_and(|member| !member.is_connected)
            && let Some(member) = self.members.remove(&id)
        {
            self.by_key.remove(&member.key);
            if member.person.standing == PersonKind::Guest {
                self.guest_names.remove(&member.person.name);
            }
        }
    }

    pub(super) fn expire_seats(&mut self, id: &str, now: Moment) {
        let Some(room) = self.rooms.get_mut(id) else { return };
        let mut expired: Vec<_> = room
            .seated()
            .filter_map(|seat| Some((seat.away_until.filter(|&until| until <= now)?, seat.member)))
            .collect();
        expired.sort_unstable();
        // If neither player has come back and neither went first, the game is recorded as it stands, with no result.
        if matches!(expired[..], [(first, _), (second, _)] if first == second) {
            let abandoned = room.round.take_if(|round| round.is_running());
            self.effects.extend(abandoned.and_then(|round| round.to_live_game(id, now)).map(Effect::FinishGame));
        }
        for (_, member) in expired {
            self.leave(member, now);
        }
    }

    /// Puts back a game that was in progress when the server stopped. Both players count as away. If its room or one of
    /// its players is already taken, the game ends with no result.
    pub fn restore(&mut self, game: LiveGame, now: Moment) {
        let is_free = self.rooms.get(&game.room).is_none_or(|room| room.members().next().is_none());
        let accounts =
            game.accounts.map(|account| account.filter(|&id| !self.by_key.contains_key(&MemberKey::Account(id))));
        let ([Some(black), Some(white)], true) = (accounts, is_free) else {
            self.effects.push(Effect::FinishGame(game));
            return;
        };
        let id = game.room.clone();
        let away_until = Some(now + RESTART_GRACE_FACTOR * self.grace_ms);
        let mut room = Room::new(game.setup);
        room.seats = [(black, Stone::Black), (white, Stone::White)].map(|(account, colour)| {
            let person = game.round.players[colour as usize].clone();
            let member = self.add_member(MemberKey::Account(account), person.clone());
            self.members.get_mut(&member)?.room = Some(id.clone());
            Some(Seat { member, person, account: Some(account), colour: Some(colour), is_ready: false, away_until })
        });
        if !game.setup.invite {
            self.last_room = self.last_room.max(id.parse().unwrap_or(0));
        }
        room.round = Some(Round::restored(game));
        self.rooms.insert(id, room);
    }
}
