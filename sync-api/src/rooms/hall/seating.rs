//! Making rooms, and going in and out of them.

use tessera_engine::gomoku::Rule;
use tessera_engine::gomoku::online::{Cause, Event, Problem, Setup, TimeControl};

use super::{Effect, Hall, draw_code, is_fixed};
use crate::rooms::room::{MAX_WATCHERS, Room, Seat};
use crate::rooms::{MemberId, Moment};

const MAX_ROOMS: usize = 10_000;
const QUICK_MATCH: Setup =
    Setup { rule: Rule::Freestyle, clock: Some(TimeControl { base_s: 300, increment_s: 5 }), invite: false };

impl Hall {
    pub(super) fn open_room(&mut self, setup: Setup) -> Result<String, Problem> {
        if setup.clock.is_some_and(|clock| !(10..=3 * 3_600).contains(&clock.base_s) || clock.increment_s > 180) {
            return Err(Problem::BadClock);
        } else if self.rooms.len() >= MAX_ROOMS {
            return Err(Problem::Crowded);
        }
        self.last_room += u64::from(!setup.invite);
        let id = if setup.invite { draw_code(&mut self.secret) } else { self.last_room.to_string() };
        self.rooms.insert(id.clone(), Room::new(setup));
        self.effects.push(Effect::Created(id.clone()));
        Ok(id)
    }

    /// Takes a member out of the queue and out of their room. A room that this leaves empty goes, unless it is `stay`.
    pub(super) fn step_out(&mut self, member: MemberId, stay: Option<&str>, now: Moment) {
        self.queue.leave(member);
        let Some(id) = self.members.get_mut(&member).and_then(|it| it.room.take()) else { return };
        if self.rooms.get_mut(&id).is_some_and(|room| room.forfeit(member, now)) {
            self.announce(&id, Cause::Ended, now);
        }
        let Some(room) = self.rooms.get_mut(&id) else { return };
        let gone = room.remove(member);
        let is_empty = room.members().next().is_none() && stay != Some(&id);
        gone.into_iter().for_each(|person| self.announce(&id, Cause::Left(person), now));
        if is_empty && is_fixed(&id) {
            self.rooms.insert(id, Room::new(Setup::default()));
        } else if is_empty {
            self.rooms.remove(&id);
            self.effects.push(Effect::Removed(id));
        }
    }

    pub(super) fn leave(&mut self, member: MemberId, now: Moment) {
        self.step_out(member, None, now);
        self.tell(member, Event::Outside);
        if self.members.get(&member).is_some_and(|it| it.follows_lobby) {
            self.tell(member, self.lobby());
        }
        self.forget_if_gone(member);
    }

    /// The room, and the last lines that were said while the member was in it.
    pub(super) fn show_room(&mut self, member: MemberId, id: &str, now: Moment) {
        let (Some(room), Some(reader)) = (self.rooms.get(id), self.members.get(&member)) else { return };
        let lines = room
            .chat
            .iter()
            .skip(room.chat.len().saturating_sub(room.lines_said - reader.lines_before_entering))
            .filter(|(speaker, _)| !reader.is_muted || *speaker == member)
            .map(|(_, line)| Event::Chat(line.clone()));
        let events = [room.sights(id, now)(member, Cause::Looked)].into_iter().chain(lines);
        self.effects.extend(events.map(|event| Effect::Tell(member, event)));
    }

    pub(super) fn enter(&mut self, member: MemberId, id: &str, wants_seat: bool, now: Moment) -> Result<(), Problem> {
        let room = self.rooms.get_mut(id).ok_or(Problem::NoRoom)?;
        if wants_seat && room.seat_of(member).is_some() {
            self.show_room(member, id, now);
            return Ok(());
        }
        // Between games, a seat is not kept for someone who has dropped out while another wants it.
        let is_full = room.seated().count() == 2;
        let absent = room
            .seated()
            .find(|seat| seat.away_until.is_some() && is_full && !room.is_playing())
            .map(|seat| seat.member);
        if wants_seat && is_full && absent.is_none() {
            return Err(Problem::RoomFull);
        } else if !wants_seat && room.watchers.len() >= MAX_WATCHERS {
            return Err(Problem::Crowded);
        }
        self.require_free(member)?;
        let was_here = self.room_of(member).is_ok_and(|(own, _)| own == id);
        self.step_out(member, Some(id), now);
        absent.filter(|_| wants_seat).into_iter().for_each(|absent| self.leave(absent, now));

        let (room, entrant) = self.rooms.get_mut(id).zip(self.members.get_mut(&member)).ok_or(Problem::NoRoom)?;
        let (person, account) = (entrant.person.clone(), entrant.account());
        entrant.room = Some(id.into());
        if !was_here {
            entrant.lines_before_entering = room.lines_said;
        }
        match room.seats.iter_mut().find(|seat| seat.is_none()).filter(|_| wants_seat) {
            Some(seat) => {
                *seat = Some(Seat {
                    member,
                    person: person.clone(),
                    account,
                    colour: None,
                    is_ready: false,
                    away_until: None,
                })
            }
            None => room.watchers.push(member),
        }
        room.has_new_audience |= !wants_seat;
        self.show_room(member, id, now);
        if wants_seat {
            self.announce(id, Cause::Sat(person), now);
            self.start_if_due(id, now);
        }
        Ok(())
    }

    /// Only an explicit leave gives up a game.
    pub(super) fn require_free(&mut self, member: MemberId) -> Result<(), Problem> {
        let is_playing = self.room_of(member).is_ok_and(|(_, room)| room.game_of(member).is_ok());
        if is_playing { Err(Problem::Playing) } else { Ok(()) }
    }

    pub(super) fn room_of(&mut self, member: MemberId) -> Result<(String, &mut Room), Problem> {
        let id = self.members.get(&member).and_then(|it| it.room.clone());
        id.and_then(|id| Some((id.clone(), self.rooms.get_mut(&id)?))).ok_or(Problem::NotInRoom)
    }

    pub(super) fn pair(&mut self, now: Moment) {
        while self.rooms.len() < MAX_ROOMS
            && let Some(pair) = self.queue.next_pair(now)
            && let Ok(room) = self.open_room(QUICK_MATCH)
        {
            // Nobody in the queue is in a game, so neither can be refused.
            pair.into_iter().for_each(|member| _ = self.enter(member, &room, true, now));
        }
    }
}
