//! What each request does. Every one is answered, with an error or with what has changed.

use tessera_engine::gomoku::Outcome;
use tessera_engine::gomoku::online::{Cause, Event, Line, Problem, Request, Setup};

use super::{Effect, Hall, Member};
use crate::rooms::queue::engine_for;
use crate::rooms::room::Room;
use crate::rooms::{MemberId, Moment, chat, text};

impl Hall {
    pub fn handle(&mut self, member: MemberId, request: Request, now: Moment) {
        // A move that comes after the flag has fallen is too late, even before the next tick.
        if let Ok((room, _)) = self.room_of(member) {
            self.check_clock(&room, now);
        }
        if let Err(error) = self.obey(member, request, now) {
            self.tell(member, error);
        }
    }

    fn member(&mut self, id: MemberId) -> Result<&mut Member, Problem> {
        self.members.get_mut(&id).ok_or(Problem::Unauthorized)
    }

    fn obey(&mut self, id: MemberId, request: Request, now: Moment) -> Result<(), Event> {
        match request {
            Request::List { follow } => {
                self.member(id)?.follows_lobby = follow;
                self.tell(id, self.lobby());
            }
            Request::Create(setup) => _ = self.create(id, setup, now)?,
            Request::Enter { room } => self.enter(id, &room.trim().to_lowercase(), true, now)?,
            Request::Watch { room } => self.enter(id, &room.trim().to_lowercase(), false, now)?,
            Request::Look => {
                let (room, _) = self.room_of(id)?;
                self.show_room(id, &room, now);
            }
            Request::Leave => {
                if !self.queue.leave(id) {
                    self.room_of(id)?;
                }
                self.leave(id, now);
            }
            Request::Start => self.in_room(id, now, |room| Ok(room.get_ready(id)?))?,
            Request::Put { row, column } => self.in_room(id, now, |room| {
                let (round, own) = room.game_of(id)?;
                round.put(own, row, column, now)
            })?,
            Request::Resign => self.in_room(id, now, |room| {
                Ok(room.game_of(id).map(|(round, own)| round.end(Outcome::Resignation(!own), now))?)
            })?,
            Request::Offer { offer } => self.in_room(id, now, |room| {
                Ok(room.game_of(id).and_then(|(round, own)| round.offer(own, offer, now))?)
            })?,
            Request::Accept => {
                self.in_room(id, now, |room| Ok(room.game_of(id).and_then(|(round, own)| round.accept(own, now))?))?
            }
            Request::Decline => {
                self.in_room(id, now, |room| Ok(room.game_of(id).and_then(|(round, own)| round.decline(own))?))?
            }
            Request::Say { text } => self.say(id, &text, now)?,
            Request::Mute { on } => {
                self.member(id)?.is_muted = on;
                self.tell(id, Event::Muted { on });
            }
            Request::Match => {
                self.require_free(id)?;
                self.step_out(id, None, now);
                let rating = self.member(id)?.rating();
                self.queue.join(id, rating, now);
                self.tell(id, Event::Searching { engine: None });
                self.pair(now);
            }
            Request::Engine => {
                let (room, level) = (
                    self.create(id, Setup { invite: true, ..Setup::default() }, now)?,
                    engine_for(self.member(id)?.rating()),
                );
                self.effects.push(Effect::Summon(room, level));
            }
            Request::Help => self.tell(id, Event::Help { lines: text::HELP.lines().map(Into::into).collect() }),
            Request::Quit => {
                self.step_out(id, None, now);
                self.tell(id, Event::Bye { replaced: false });
            }
        }
        Ok(())
    }

    fn create(&mut self, id: MemberId, setup: Setup, now: Moment) -> Result<String, Problem> {
        self.require_free(id)?;
        let room = self.open_room(setup)?;
        self.enter(id, &room, true, now).map(|()| room)
    }

    /// Changes the member's room, and tells everyone there.
    fn in_room(
        &mut self,
        id: MemberId,
        now: Moment,
        change: impl FnOnce(&mut Room) -> Result<Cause, Event>,
    ) -> Result<(), Event> {
        let (room_id, room) = self.room_of(id)?;
        let cause = change(room)?;
        self.announce(&room_id, cause, now);
        self.start_if_due(&room_id, now);
        Ok(())
    }

    fn say(&mut self, id: MemberId, text: &str, now: Moment) -> Result<(), Problem> {
        self.room_of(id)?;
        let speaker = self.member(id)?;
        let line = Line { from: speaker.person.clone(), text: chat::admit(text, &mut speaker.chat, now)? };
        let (_, room) = self.room_of(id)?;
        room.chat.push_back((id, line.clone()));
        room.lines_said += 1;
        room.chat.drain(..room.chat.len().saturating_sub(chat::HISTORY));
        for reader in room.members().collect::<Vec<_>>() {
            if reader == id || !self.member(reader)?.is_muted {
                self.tell(reader, Event::Chat(line.clone()));
            }
        }
        Ok(())
    }
}
