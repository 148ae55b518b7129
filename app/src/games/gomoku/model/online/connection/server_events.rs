//! Takes in what the server says.

use tessera_gomoku::online::{Cause, Departure, Event, Hello, Person, PersonKind, Problem, Request, RoomView};

use super::{AwaitedAnswer, Connection, Effect, Notice, Place, Rejection, Status};
use crate::games::gomoku::model::online::notes::Presence;
use crate::games::gomoku::model::online::room::{RatingChange, RoomState};
use crate::games::gomoku::model::sound::GameSound;

impl Connection {
    pub(super) fn hear(&mut self, event: Event, page_clock: f64, is_logged_in: bool) {
        if !matches!(event, Event::Pulse | Event::Lobby { .. } | Event::Waiting) {
            self.unanswered = None;
        }
        match event {
            Event::Welcome { you, resume } => self.hear_welcome(you, resume),
            Event::Error { code, message } => self.hear_error(code, message),
            Event::Bye { replaced: true } => self.wait_for_player(Status::Replaced),
            Event::Lobby { rooms, more } => {
                self.session.rooms = rooms;
                self.session.unlisted_room_count = more;
            }
            Event::Outside { reason } => self.hear_outside(reason, is_logged_in),
            Event::Searching { engine, rule } => {
                self.awaited_answer.take_if(|awaited| *awaited == AwaitedAnswer::Return);
                self.move_to(Place::Queue { offered_engine: engine, rule });
            }
            Event::Room(view) => self.hear_room(view, page_clock),
            Event::Chat(line) => self.session.chat.add(line, self.session.you.as_ref()),
            Event::Muted { on } => self.session.chat.is_muted = on,
            Event::Rated { before, after } => {
                self.session.rating_change = Some(RatingChange { before, after });
                if let Some(you) = &mut self.session.you {
                    you.standing = PersonKind::Rated(after);
                }
            }
            _ => {}
        }
    }

    fn hear_welcome(&mut self, you: Person, resume_code: Option<String>) {
        if let Some(Hello::Nickname(name)) = &self.hello {
            self.notes.nickname = Some(name.clone());
        }
        self.notes.resume_code = resume_code;
        self.is_resume_code_typed = false;
        self.seats_to_reclaim.clear();
        self.awaited_answer = Some(AwaitedAnswer::Whereabouts);
        self.session.status = Status::Connected;
        self.session.you = Some(you);
        self.session.chat.is_muted = false;
        self.send(Request::Wait);
        self.send(Request::List { follow: true });
    }

    fn hear_outside(&mut self, reason: Option<Departure>, is_logged_in: bool) {
        let is_arriving = self.awaited_answer.take() == Some(AwaitedAnswer::Whereabouts);
        // An invitation says where the player wants to be now, so it comes before the place where they were.
        let presence = self.notes.presence.clone().filter(|_| is_arriving);
        let way_back = presence.as_ref().and_then(Presence::way_back);
        if let Some(request) = way_back.clone().filter(|_| self.notes.invitation.is_none()) {
            self.awaited_answer = Some(AwaitedAnswer::Return);
            self.send(request);
            return;
        }
        self.explain(reason.or_else(|| presence.filter(|_| way_back.is_none())?.departure()));
        self.move_to(Place::Lobby);
        if !self.is_screen_open {
            self.stop();
        } else if is_logged_in && !matches!(self.hello, Some(Hello::Token(_))) {
            // A guest who has logged in goes on as the account once they are out of their room.
            self.start();
        } else {
            self.follow_invitation();
        }
    }

    /// The lobby shows the reason. Only the end of a game is worth interrupting another screen for.
    fn explain(&mut self, departure: Option<Departure>) {
        let Some(departure) = departure else { return };
        self.session.departure = Some(departure);
        if !self.is_screen_open && departure == Departure::GameEnded {
            self.effects.push(Effect::Notify(Notice::Departed(departure)));
        }
    }

    fn hear_error(&mut self, code: Problem, message: String) {
        let rejection = Rejection::ByServer(code, message);
        match code {
            Problem::BadResume | Problem::GuestConnected => self.hear_refused_resume_code(code),
            Problem::Crowded if !self.is_connected() => self.retry_after_pause(),
            _ if !self.is_connected() || code == Problem::Unauthorized => {
                self.effects.push(Effect::CheckLogin);
                self.wait_for_player(Status::NeedsName(Some(rejection)));
            }
            _ => self.hear_refused_request(code, rejection),
        }
    }

    fn hear_refused_resume_code(&mut self, problem: Problem) {
        if let Some(code) = self.seats_to_reclaim.pop() {
            if problem == Problem::GuestConnected {
                self.session.guest_in_other_tab = Some(code);
            } else {
                self.forget_guest_seat(&code);
            }
            if self.seats_to_reclaim.is_empty() && !self.is_screen_open {
                self.stop();
                return;
            }
        } else if let Some(code) = self.notes.resume_code.take() {
            if self.is_resume_code_typed {
                self.wait_for_player(Status::NeedsName(Some(Rejection::UnknownResumeCode)));
                return;
            }
            self.notes.guest_seats.remove(&code);
            // The guest goes on under the name that they had.
            self.nickname = self.notes.nickname.clone();
        }
        self.start();
    }

    /// The guest of a closed tab has lost their seat. They go on under the name that they had.
    fn forget_guest_seat(&mut self, code: &str) {
        let presence = self.notes.guest_seats.remove(code);
        self.explain(presence.and_then(|presence| presence.departure()));
        self.nickname = self.notes.nickname.clone();
    }

    fn hear_refused_request(&mut self, code: Problem, rejection: Rejection) {
        let awaited_answer = self.awaited_answer.take();
        match awaited_answer {
            Some(AwaitedAnswer::Return) => self.move_to(Place::Lobby),
            Some(AwaitedAnswer::Invitation) => self.notes.invitation = None,
            Some(AwaitedAnswer::Whereabouts) | None => {}
        }
        match code {
            Problem::NoRoom if awaited_answer.is_some() && self.session.place == Place::Lobby => {
                self.explain(Some(Departure::RoomClosed));
            }
            Problem::RoomFull => self.session.full_room = self.last_requested_room.clone(),
            _ => {
                self.effects.push(Effect::Notify(Notice::Rejected(rejection)));
                // A fresh view takes away the stone that was shown before the server had answered.
                if code == Problem::IllegalMove {
                    self.send(Request::Look);
                }
            }
        }
    }

    fn hear_room(&mut self, view: RoomView, page_clock: f64) {
        self.react_to_cause(&view);
        if let Some((round, own)) = view.room.round.as_ref().zip(view.colour())
            && round.game.outcome().is_some()
            && self.conclude_round(&view)
            && !round.aborted
        {
            self.effects.push(Effect::Analyse(round.sheet(own).into()));
        }
        let is_answer = view.cause == Cause::Looked;
        let before = if let Place::Room(before) = &self.session.place { Some(before) } else { None };
        let state = RoomState::new(view, page_clock, before);
        // The invitation dialog may have been opened while the connection was down, or before the opponent left.
        if let Some(request) = state.invitation_request() {
            self.send(request);
        }
        self.move_to(Place::Room(state));
        match self.awaited_answer.take_if(|_| is_answer) {
            Some(AwaitedAnswer::Whereabouts) => self.follow_invitation(),
            Some(AwaitedAnswer::Invitation) => self.notes.invitation = None,
            Some(AwaitedAnswer::Return) | None => {}
        }
    }

    fn react_to_cause(&mut self, view: &RoomView) {
        let own_round = view.room.round.as_ref().zip(view.colour());
        match &view.cause {
            Cause::Looked => {
                // The server sends the room's latest chat lines after this view.
                self.session.chat.clear();
                self.session.full_room = None;
                self.session.departure = None;
            }
            Cause::Started => {
                self.session.rating_change = None;
                self.effects.push(Effect::Sound(GameSound::Start));
            }
            Cause::Moved | Cause::Ended => {
                let own_sheet = own_round.map(|(round, own)| round.sheet(own));
                let sound = own_sheet.as_ref().map_or(GameSound::Stone, GameSound::of_latest_change);
                self.effects.push(Effect::Sound(sound));
            }
            _ => {}
        }
        if self.is_screen_open {
            return;
        }
        match &view.cause {
            Cause::Looked | Cause::Started if own_round.is_some() && view.running().is_some() => {
                self.effects.push(Effect::Notify(Notice::GameInProgress));
            }
            Cause::Sat(person) | Cause::Ready(person) if view.own_seat().is_some_and(|seat| !seat.ready) => {
                self.effects.push(Effect::Notify(Notice::GameWantedBy(person.clone())));
            }
            _ => {}
        }
    }

    fn move_to(&mut self, place: Place) {
        if self.notes.is_playing() {
            self.effects.push(Effect::AnnounceLiveGame(false));
        }
        self.notes.set_presence(match &place {
            Place::Room(room) if room.is_playing() => Some(Presence::Playing),
            Place::Room(room) if room.view.seat.is_some() => Some(Presence::Seated),
            Place::Room(room) => Some(Presence::Watching(room.view.room.id.clone())),
            &Place::Queue { rule, .. } => Some(Presence::Searching(rule)),
            Place::Lobby => None,
        });
        let before = std::mem::replace(&mut self.session.place, place);
        // A guest whose seat has gone keeps the game as far as it got.
        if let (Place::Room(room), Place::Lobby) = (before, &self.session.place)
            && room.is_playing()
        {
            self.conclude_round(&room.view);
        }
    }

    /// Saves the round if the player took part as a guest. Returns false, and does nothing, if the round is not the
    /// player's own or has been concluded before.
    fn conclude_round(&mut self, view: &RoomView) -> bool {
        let Some((round, own)) = view.room.round.as_ref().zip(view.colour()) else { return false };
        if self.notes.last_ended_round.as_ref() == Some(&round.id) {
            return false;
        }
        self.notes.last_ended_round = Some(round.id.clone());
        if round.players[own as usize].standing == PersonKind::Guest && round.leaves_a_record() {
            let sheet = round.sheet(own).into();
            self.effects.push(Effect::SaveGame { name: round.record_name(own), title: round.title(), sheet });
        }
        true
    }
}
