//! A room: two seats, the watchers, and the game between the seats.

use std::collections::VecDeque;
use std::sync::Arc;

use tessera_engine::gomoku::online::{self, Cause, Event, Line, Person, Problem, RoomListing, RoomView, Setup};
use tessera_engine::gomoku::{Outcome, Stone};
use tessera_engine::random::Random;

use super::round::Round;
use super::{MemberId, Moment};
use crate::store::AccountId;

pub const MAX_WATCHERS: usize = 200;

pub struct Seat {
    pub member: MemberId,
    pub person: Person,
    pub account: Option<AccountId>,
    /// This is the player's colour in the room's round. Someone who has sat down since that began has none.
    pub colour: Option<Stone>,
    pub is_ready: bool,
    /// While the player's connection is down, this is the moment at which they lose the seat.
    pub away_until: Option<Moment>,
}

pub struct Room {
    pub setup: Setup,
    pub seats: [Option<Seat>; 2],
    pub watchers: Vec<MemberId>,
    /// Watchers come and go freely, so the others hear of it only at the next tick, and not each time.
    pub have_watchers_changed: bool,
    pub round: Option<Round>,
    /// The latest lines are kept for a member who reconnects.
    pub chat: VecDeque<(MemberId, Line)>,
    /// This counts every line that has ever been said in the room.
    pub lines_said: usize,
}

impl Room {
    pub fn new(setup: Setup) -> Self {
        Self {
            setup,
            seats: [None, None],
            watchers: Vec::new(),
            have_watchers_changed: false,
            round: None,
            chat: VecDeque::new(),
            lines_said: 0,
        }
    }

    pub fn seated(&self) -> impl Iterator<Item = &Seat> {
        self.seats.iter().flatten()
    }

    pub fn seat_of(&mut self, member: MemberId) -> Option<&mut Seat> {
        self.seats.iter_mut().flatten().find(|seat| seat.member == member)
    }

    pub fn members(&self) -> impl Iterator<Item = MemberId> {
        self.seated().map(|seat| seat.member).chain(self.watchers.iter().copied())
    }

    pub fn is_playing(&self) -> bool {
        self.round.as_ref().is_some_and(Round::is_running)
    }

    /// Returns the game in progress and the member's colour in it, or an error if the member is not playing.
    pub fn game_of(&mut self, member: MemberId) -> Result<(&mut Round, Stone), Problem> {
        let colour = self.seat_of(member).ok_or(Problem::NotSeated)?.colour;
        self.round.as_mut().filter(|round| round.is_running()).zip(colour).ok_or(Problem::NotPlaying)
    }

    pub fn mark_ready(&mut self, member: MemberId) -> Result<Cause, Problem> {
        let is_playing = self.is_playing();
        let is_alone = self.seated().count() < 2;
        let seat = self.seat_of(member).ok_or(Problem::NotSeated)?;
        if is_playing {
            return Err(Problem::Playing);
        }
        if is_alone {
            return Err(Problem::NoOpponent);
        }
        seat.is_ready = true;
        Ok(Cause::Ready(seat.person.clone()))
    }

    /// Begins a game if one is due, and returns whether it did. Two people who have not played each other yet start at
    /// once, with random colours. A rematch needs both to be ready, and swaps the colours.
    pub fn start_if_due(&mut self, random: &mut Random, id: impl FnOnce() -> String, now: Moment) -> bool {
        let is_playing = self.is_playing();
        let [Some(first), Some(second)] = &mut self.seats else { return false };
        let last_colour = first.colour.filter(|_| second.colour.is_some());
        let are_connected = first.away_until.is_none() && second.away_until.is_none();
        let are_ready = last_colour.is_none() || first.is_ready && second.is_ready;
        if is_playing || !are_connected || !are_ready {
            return false;
        }
        let colour = last_colour.map_or_else(|| Stone::after(random.below(2) as usize), |last| !last);
        first.colour = Some(colour);
        second.colour = Some(!colour);
        first.is_ready = false;
        second.is_ready = false;
        let players = if colour == Stone::Black { [first, second] } else { [second, first] };
        self.round = Some(Round::new(id(), self.setup, players.map(|seat| (seat.person.clone(), seat.account)), now));
        true
    }

    /// Ends the game in progress as a loss for a player who leaves. Returns whether they were playing one.
    pub fn forfeit(&mut self, member: MemberId, now: Moment) -> bool {
        let Ok((round, own)) = self.game_of(member) else { return false };
        round.end(Outcome::Forfeit(!own), now);
        true
    }

    /// Removes a watcher or a player. Returns the person if they had a seat.
    pub fn remove(&mut self, member: MemberId) -> Option<Person> {
        self.have_watchers_changed |= self.watchers.extract_if(.., |watcher| *watcher == member).count() > 0;
        let gone = self.seats.iter_mut().find_map(|seat| seat.take_if(|seat| seat.member == member))?;
        for seat in self.seats.iter_mut().flatten() {
            seat.is_ready = false;
        }
        if self.seated().all(|seat| seat.colour.is_none()) {
            self.round = None;
        }
        Some(gone.person)
    }

    pub fn listing(&self, id: &str) -> RoomListing {
        let players = self.seated().map(|seat| seat.person.clone()).collect();
        RoomListing {
            id: id.into(),
            setup: self.setup,
            players,
            watchers: self.watchers.len(),
            playing: self.is_playing(),
        }
    }

    /// Returns a function that makes the room's event for any member. All those events share one copy of the room.
    pub fn event_maker(&self, id: &str, now: Moment) -> impl Fn(MemberId, Cause) -> Event {
        let seat = |seat: &Seat| online::Seat {
            person: seat.person.clone(),
            colour: seat.colour,
            ready: seat.is_ready,
            away_ms: seat.away_until.map(|until| until.saturating_sub(now)),
        };
        let seats = self.seats.each_ref().map(|place| place.as_ref().map(seat));
        let round = self.round.as_ref().map(|round| round.view(now));
        let room =
            Arc::new(online::Room { id: id.into(), setup: self.setup, seats, watchers: self.watchers.len(), round });
        move |member, cause| {
            let seat = self.seats.iter().position(|seat| seat.as_ref().is_some_and(|seat| seat.member == member));
            Event::Room(RoomView { room: room.clone(), seat, cause })
        }
    }
}
