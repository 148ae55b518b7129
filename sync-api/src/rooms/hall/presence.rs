//! Connecting, dropping out and coming back, also after a restart.

use tessera_engine::gomoku::Stone;
use tessera_engine::gomoku::online::{Cause, Event, Person, PersonKind, Problem};

use super::{Effect, Hall, Identity, Key, Member, draw_code};
use crate::allowance::Allowance;
use crate::rooms::room::{Room, Seat};
use crate::rooms::round::Round;
use crate::rooms::{MemberId, Moment};
use crate::store::LiveGame;

/// After a restart nobody knows when the server is back, so seats are kept so many times as long.
pub const RESTART_GRACES: u64 = 5;

impl Hall {
    fn admit(&mut self, key: Key, person: Person) -> MemberId {
        self.last_member += 1;
        let (id, chat) = (MemberId(self.last_member), Allowance::default());
        self.by_key.insert(key.clone(), id);
        self.members.insert(
            id,
            Member {
                key,
                person,
                room: None,
                lines_before_entering: 0,
                is_connected: false,
                follows_lobby: false,
                is_muted: false,
                chat,
            },
        );
        id
    }

    /// Finds or makes the member. [`Self::greet`] must follow.
    pub fn identify(&mut self, identity: Identity) -> Result<MemberId, Problem> {
        let person = match identity {
            Identity::Resume(code) => {
                return self.by_key.get(&Key::ResumeCode(code)).copied().ok_or(Problem::BadResume);
            }
            Identity::Account(account, person) => {
                return Ok(self
                    .by_key
                    .get(&Key::Account(account))
                    .copied()
                    .unwrap_or_else(|| self.admit(Key::Account(account), person)));
            }
            Identity::Guest(wanted) => {
                let mut names =
                    (1..).map(|number| if number == 1 { wanted.clone() } else { format!("{wanted} #{number}") });
                Person {
                    name: names.find(|name| self.guest_names.insert(name.clone())).unwrap_or_default(),
                    standing: PersonKind::Guest,
                }
            }
            Identity::Engine(level) => {
                Person { name: format!("Level {}", level.number()), standing: PersonKind::Engine(level) }
            }
        };
        let code = draw_code(&mut self.secret);
        Ok(self.admit(Key::ResumeCode(code), person))
    }

    /// A member has a new connection, which is told where they were.
    pub fn greet(&mut self, id: MemberId, now: Moment) {
        let Some(member) = self.members.get_mut(&id) else { return };
        (member.is_connected, member.follows_lobby) = (true, false);
        let resume = if let Key::ResumeCode(code) = &member.key { Some(code.clone()) } else { None };
        let (welcome, room, is_muted) =
            (Event::Welcome { you: member.person.clone(), resume }, member.room.clone(), member.is_muted);
        self.tell(id, welcome);
        if is_muted {
            self.tell(id, Event::Muted { on: true });
        }
        self.queue.leave(id);
        let Some((room, room_id)) = room.and_then(|room| Some((self.rooms.get_mut(&room)?, room))) else {
            return self.tell(id, Event::Outside);
        };
        let returned =
            room.seat_of(id).and_then(|seat| seat.away_until.take().map(|_| Cause::Returned(seat.person.clone())));
        if room.seated().all(|seat| seat.away_until.is_none()) {
            room.round.iter_mut().for_each(|round| round.start_clock(now));
        }
        self.show_room(id, &room_id, now);
        returned.into_iter().for_each(|cause| self.announce(&room_id, cause, now));
        self.start_if_due(&room_id, now);
    }

    /// A member's connection is gone. Only a seat keeps them in the hall.
    pub fn disconnect(&mut self, id: MemberId, now: Moment) {
        let Some(member) = self.members.get_mut(&id) else { return };
        (member.is_connected, member.follows_lobby) = (false, false);
        let until = now + self.grace_ms;
        let Ok((room_id, room)) = self.room_of(id) else { return self.leave(id, now) };
        // Who goes second never loses first, not even to someone who has the longer time of a restart.
        let other_until = room.seated().filter_map(|seat| seat.away_until).max();
        let Some(seat) = room.seat_of(id) else { return self.leave(id, now) };
        seat.away_until = Some(until).max(other_until.map(|it| it + 1));
        let cause = Cause::Dropped(seat.person.clone());
        self.announce(&room_id, cause, now);
    }

    /// Forgets a member who is in no room and has no connection.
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
        // Neither has come back, and neither went first. The game is kept as it stands, with no result.
        if matches!(expired[..], [(first, _), (second, _)] if first == second) {
            let abandoned = room.round.take_if(|round| round.is_running());
            self.effects.extend(abandoned.and_then(|round| round.to_keep(id, now)).map(Effect::Settle));
        }
        expired.into_iter().for_each(|(_, member)| self.leave(member, now));
    }

    /// Puts back a game that was in progress when the server stopped. Both players are away.
    pub fn restore(&mut self, game: LiveGame, now: Moment) {
        let is_free = self.rooms.get(&game.room).is_none_or(|room| room.members().next().is_none());
        let accounts = game.accounts.map(|account| account.filter(|&it| !self.by_key.contains_key(&Key::Account(it))));
        let ([Some(black), Some(white)], true) = (accounts, is_free) else {
            return self.effects.push(Effect::Settle(game));
        };
        let (id, mut room) = (game.room.clone(), Room::new(game.setup));
        room.seats = [(black, Stone::Black), (white, Stone::White)].map(|(account, colour)| {
            let person = game.round.players[colour as usize].clone();
            let (member, away_until) =
                (self.admit(Key::Account(account), person.clone()), Some(now + RESTART_GRACES * self.grace_ms));
            self.members.get_mut(&member)?.room = Some(id.clone());
            Some(Seat { member, person, account: Some(account), colour: Some(colour), is_ready: false, away_until })
        });
        self.last_room = self.last_room.max(id.parse().ok().filter(|_| !game.setup.invite).unwrap_or(0));
        room.round = Some(Round::restored(game));
        self.rooms.insert(id, room);
    }
}
