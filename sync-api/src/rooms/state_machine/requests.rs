//! Carries out members' requests. Every request is answered, with an error or with what has changed.

use tessera_engine::gomoku::online::{Cause, Event, Line, Problem, Request, Setup};
use tessera_engine::gomoku::{Outcome, Stone};

use super::match_queue::engine_level_for;
use super::room::Room;
use super::round::Round;
use super::{Effect, Member, MemberId, Moment, RoomsStateMachine, chat};
use crate::rooms::text;

impl RoomsStateMachine {
    pub fn handle(&mut self, member: MemberId, request: Request, now: Moment) {
        // A move that comes after the player's time has run out is too late, even before the next tick.
        if let Ok((room, _)) = self.room_of(member) {
            self.check_clock(&room, now);
        }
        if let Err(error) = self.carry_out(member, request, now) {
            self.tell(member, error);
        }
    }

    pub(super) fn member(&mut self, id: MemberId) -> Result<&mut Member, Problem> {
        self.members.get_mut(&id).ok_or(Problem::Unauthorized)
    }

    fn carry_out(&mut self, id: MemberId, request: Request, now: Moment) -> Result<(), Event> {
        match request {
            Request::List { follow } => {
                self.member(id)?.follows_lobby = follow;
                self.tell(id, self.lobby());
            }
            Request::Create(setup) => {
                self.create(id, setup, setup.invite, now)?;
            }
            Request::Enter { room } => self.enter(id, &room.trim().to_lowercase(), true, now)?,
            Request::Watch { room } => self.enter(id, &room.trim().to_lowercase(), false, now)?,
            Request::Invite => self.invite(id, now)?,
            Request::Look => {
                let (room, _) = self.room_of(id)?;
                self.show_room(id, &room, now);
            }
            Request::Leave => {
                let was_waiting = self.queue.leave(id);
                if !was_waiting && self.room_of(id).is_err() {
                    return Err(Problem::NotInRoom.into());
                }
                self.leave(id, now);
            }
            Request::Start => self.change_room(id, now, |room| Ok(room.mark_ready(id)?))?,
            Request::Put { row, column } => self.change_game(id, now, |round, own| round.put(own, row, column, now))?,
            Request::Resign => {
                self.change_game(id, now, |round, own| Ok(round.end(Outcome::Resignation(!own), now)))?
            }
            Request::Abort => self.change_game(id, now, |round, own| Ok(round.request_abort(own, now)?))?,
            Request::Wait => self.wait_for_opponents(id, now)?,
            Request::Claim { draw } => self.change_game(id, now, |round, own| Ok(round.claim(own, draw, now)?))?,
            Request::Offer { offer } => self.change_game(id, now, |round, own| Ok(round.offer(own, offer, now)?))?,
            Request::Accept => self.change_game(id, now, |round, own| Ok(round.accept(own, now)?))?,
            Request::Decline => self.change_game(id, now, |round, own| Ok(round.decline(own)?))?,
            Request::Say { text } => self.say(id, &text, now)?,
            Request::Mute { on } => {
                self.member(id)?.is_muted = on;
                self.tell(id, Event::Muted { on });
            }
            Request::Match { rule } => {
                self.require_not_playing(id)?;
                self.remove_from_room(id, None, now);
                let rating = self.member(id)?.rating();
                self.queue.join(id, rule, rating, now);
                self.tell(id, Event::Searching { engine: None, rule });
                self.pair_waiting_players(now);
            }
            Request::Engine => self.play_computer(id, now)?,
            Request::Help => self.tell(id, Event::Help { lines: text::HELP.lines().map(Into::into).collect() }),
            Request::Quit => {
                self.remove_from_room(id, None, now);
                self.tell(id, Event::Bye { replaced: false });
            }
        }
        Ok(())
    }

    fn play_computer(&mut self, id: MemberId, now: Moment) -> Result<(), Problem> {
        let level = engine_level_for(self.member(id)?.rating());
        let rule = self.queue.rule_of(id).unwrap_or_default();
        let room = self.create(id, Setup { rule, invite: true, ..Setup::default() }, false, now)?;
        let computer = self.add_computer(level);
        self.member(computer)?.waits = true;
        self.enter(computer, &room, true, now)?;
        self.effects.push(Effect::RunComputer(computer, level));
        Ok(())
    }

    /// Changes the member's room, and tells everyone there.
    fn change_room(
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

    /// Changes the game that the member is playing, and tells everyone in the room. `change` gets the member's colour.
    fn change_game(
        &mut self,
        id: MemberId,
        now: Moment,
        change: impl FnOnce(&mut Round, Stone) -> Result<Cause, Event>,
    ) -> Result<(), Event> {
        self.change_room(id, now, |room| {
            let (round, own) = room.game_of(id)?;
            change(round, own)
        })
    }

    fn say(&mut self, id: MemberId, text: &str, now: Moment) -> Result<(), Problem> {
        self.room_of(id)?;
        let speaker = self.member(id)?;
        let line = Line { from: speaker.person.clone(), text: chat::check_line(text, &mut speaker.chat_limiter, now)? };
        let (_, room) = self.room_of(id)?;
        room.chat.push_back((id, line.clone()));
        room.lines_said += 1;
        room.chat.drain(..room.chat.len().saturating_sub(chat::REMEMBERED_LINES));
        for reader in room.members().collect::<Vec<_>>() {
            if reader == id || !self.member(reader)?.is_muted {
                self.tell(reader, Event::Chat(line.clone()));
            }
        }
        Ok(())
    }
}
