//! Creates rooms, and moves members in and out of them.

use tessera_engine::gomoku::online::{Cause, Event, Problem, Setup, TimeControl};

use super::invitations::watch_code;
use super::room::{MAX_WATCHERS, Room};
use super::seat::{Seat, Watcher};
use super::{Effect, MemberId, Moment, RoomsStateMachine, is_fixed, next_secret_code};

pub const MAX_ROOMS: usize = 10_000;
const QUICK_MATCH_CLOCK: TimeControl = TimeControl { base_s: 300, increment_s: 5 };

/// Checks that a room has a seat to give, and returns the absent player who must give it up, if any. Only the fixed
/// rooms take a seat from their host, or from someone who has only just dropped out.
fn find_seat(id: &str, room: &Room, now: Moment) -> Result<Option<MemberId>, Problem> {
    if room.seated().count() < 2 {
        return Ok(None);
    }
    let gives_way =
        |seat: &&Seat| if is_fixed(id) { seat.absence.is_some() } else { !seat.is_host && seat.has_grace_ended(now) };
    let seat = room.seated().find(gives_way).filter(|_| !room.is_playing()).ok_or(Problem::RoomFull)?;
    Ok(Some(seat.member))
}

/// Checks that a room has space for another watcher, and returns the absent watcher who must give it up, if any.
fn find_watchers_place(room: &Room) -> Result<Option<MemberId>, Problem> {
    if room.watchers.len() < MAX_WATCHERS {
        return Ok(None);
    }
    let watcher = room.watchers.iter().find(|watcher| watcher.away_until.is_some()).ok_or(Problem::Crowded)?;
    Ok(Some(watcher.member))
}

impl RoomsStateMachine {
    pub(super) fn insert_room(&mut self, id: &str, mut room: Room) {
        room.watch_code = watch_code(id);
        self.watch_codes.insert(room.watch_code.clone(), id.into());
        self.rooms.insert(id.into(), room);
    }

    pub(super) fn next_room_number(&mut self) -> String {
        self.last_room += 1;
        self.last_room.to_string()
    }

    /// Opens a room and seats a member in it. Returns the room's id.
    pub(super) fn create(
        &mut self,
        member: MemberId,
        setup: Setup,
        is_held: bool,
        now: Moment,
    ) -> Result<String, Problem> {
        self.require_not_playing(member)?;
        let room = self.open_room(setup, is_held)?;
        self.enter(member, &room, true, now)?;
        Ok(room)
    }

    fn open_room(&mut self, setup: Setup, is_held: bool) -> Result<String, Problem> {
        if setup.clock.is_some_and(|clock| !(10..=3 * 3_600).contains(&clock.base_s) || clock.increment_s > 180) {
            return Err(Problem::BadClock);
        }
        if self.rooms.len() >= MAX_ROOMS {
            return Err(Problem::Crowded);
        }
        let id = if setup.invite { next_secret_code(&mut self.secret) } else { self.next_room_number() };
        self.insert_room(&id, Room { is_held, ..Room::new(setup) });
        self.effects.push(Effect::RoomCreated(id.clone()));
        Ok(id)
    }

    /// Takes a member out of the queue and out of their room. If that leaves the room empty, it is removed or reset,
    /// unless it is the room named by `stay`.
    pub(super) fn remove_from_room(&mut self, member: MemberId, stay: Option<&str>, now: Moment) {
        self.queue.leave(member);
        let Some(id) = self.members.get_mut(&member).and_then(|member| member.room.take()) else { return };
        if self.rooms.get_mut(&id).is_some_and(|room| room.forfeit(member, now)) {
            self.announce(&id, Cause::Ended, now);
        }
        let Some(room) = self.rooms.get_mut(&id) else { return };
        let gone = room.remove(member);
        let is_empty = room.members().next().is_none() && stay != Some(&id);
        if let Some(person) = gone {
            self.announce(&id, Cause::Left(person), now);
        }
        if is_empty && is_fixed(&id) {
            self.insert_room(&id, Room::new(Setup::default()));
        } else if is_empty {
            if let Some(room) = self.rooms.remove(&id) {
                self.watch_codes.remove(&room.watch_code);
            }
            self.effects.push(Effect::RoomRemoved(id));
        }
    }

    pub(super) fn leave(&mut self, member: MemberId, now: Moment) {
        self.remove_from_room(member, None, now);
        self.tell(member, Event::Outside { reason: None });
        if self.members.get(&member).is_some_and(|member| member.follows_lobby) {
            self.tell(member, self.lobby());
        }
        self.forget_if_gone(member);
    }

    /// Sends a member the room, and the last lines that were said while they were in it.
    pub(super) fn show_room(&mut self, member: MemberId, id: &str, now: Moment) {
        let (Some(room), Some(reader)) = (self.rooms.get(id), self.members.get(&member)) else { return };
        let lines = room
            .chat
            .iter()
            .skip(room.chat.len().saturating_sub(room.lines_said - reader.lines_before_entering))
            .filter(|(speaker, _)| !reader.is_muted || *speaker == member)
            .map(|(_, line)| Event::Chat(line.clone()));
        let events = [room.event_maker(id, now)(member, Cause::Looked)].into_iter().chain(lines);
        self.effects.extend(events.map(|event| Effect::Send(member, event)));
    }

    /// `name` is a room's id or its watch code. A watch code never gives a seat, and never costs one.
    pub(super) fn enter(&mut self, member: MemberId, name: &str, wants_seat: bool, now: Moment) -> Result<(), Problem> {
        let watched = self.watch_codes.get(name).cloned();
        let is_watch_only = watched.is_some();
        let id = watched.as_deref().unwrap_or(name);
        let wants_seat = wants_seat && !is_watch_only;
        let room = self.rooms.get_mut(id).ok_or(Problem::NoRoom)?;
        if (wants_seat || is_watch_only) && room.seat_of(member).is_some() {
            self.show_room(member, id, now);
            return Ok(());
        }
        let displaced = if wants_seat { find_seat(id, room, now) } else { find_watchers_place(room) }?;
        self.require_not_playing(member)?;
        let was_here = self.room_of(member).is_ok_and(|(own, _)| own == id);
        self.remove_from_room(member, Some(id), now);
        if let Some(displaced) = displaced {
            self.release_place(displaced, now);
        }

        let (room, entrant) = self.rooms.get_mut(id).zip(self.members.get_mut(&member)).ok_or(Problem::NoRoom)?;
        let person = entrant.person.clone();
        let is_host = room.seated().next().is_none();
        entrant.room = Some(id.into());
        if !was_here {
            entrant.lines_before_entering = room.lines_said;
        }
        if wants_seat && let Some(seat) = room.seats.iter_mut().find(|seat| seat.is_none()) {
            let (key, person, waits) = (entrant.key.clone(), person.clone(), entrant.waits);
            *seat = Some(Seat { member, key, person, colour: None, is_ready: true, is_host, waits, absence: None });
        } else {
            room.watchers.push(Watcher { member, is_watch_only, away_until: None });
            room.have_watchers_changed = true;
        }
        if wants_seat {
            // An invitation is on disk before its host learns its id.
            self.store(id, false, now);
        }
        self.show_room(member, id, now);
        if wants_seat {
            self.announce(id, Cause::Sat(person), now);
            self.start_if_due(id, now);
        }
        Ok(())
    }

    /// Fails while the member is in a game, because only an explicit request to leave may give a game up.
    pub(super) fn require_not_playing(&mut self, member: MemberId) -> Result<(), Problem> {
        let is_playing = self.room_of(member).is_ok_and(|(_, room)| room.game_of(member).is_ok());
        if is_playing { Err(Problem::Playing) } else { Ok(()) }
    }

    pub(super) fn room_of(&mut self, member: MemberId) -> Result<(String, &mut Room), Problem> {
        let id = self.members.get(&member).and_then(|member| member.room.clone()).ok_or(Problem::NotInRoom)?;
        let room = self.rooms.get_mut(&id).ok_or(Problem::NotInRoom)?;
        Ok((id, room))
    }

    pub(super) fn pair_waiting_players(&mut self, now: Moment) {
        while self.rooms.len() < MAX_ROOMS
            && let Some((pair, rule)) = self.queue.next_pair(now)
            && let Ok(room) = self.open_room(Setup { rule, clock: Some(QUICK_MATCH_CLOCK), ..Setup::default() }, false)
        {
            // Nobody in the queue is in a game, so neither can be refused.
            for member in pair {
                let _ = self.enter(member, &room, true, now);
            }
        }
    }
}
