//! A room: two seats, the watchers, and the game between the seats.

use std::collections::VecDeque;
use std::sync::Arc;

use tessera_engine::gomoku::Stone;
use tessera_engine::gomoku::online::{self, Cause, Event, Line, Person, Problem, RoomListing, RoomView, Setup};
use tessera_engine::random::Random;

use super::round::Round;
use super::seat::{Seat, Watcher};
use super::{MemberId, Moment};

pub const MAX_WATCHERS: usize = 200;

pub struct Room {
    pub setup: Setup,
    /// This second id lets people watch and not play. The room gets it together with its id.
    pub watch_code: String,
    /// Someone has been invited, so between games the seats are kept for a day.
    pub is_held: bool,
    pub seats: [Option<Seat>; 2],
    pub watchers: Vec<Watcher>,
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
            watch_code: String::new(),
            is_held: false,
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
        self.seated().map(|seat| seat.member).chain(self.watchers.iter().map(|watcher| watcher.member))
    }

    /// Marks a watcher as away until a moment, or as back.
    pub fn set_watcher_away(&mut self, member: MemberId, until: Option<Moment>) {
        if let Some(watcher) = self.watchers.iter_mut().find(|watcher| watcher.member == member) {
            watcher.away_until = until;
            self.have_watchers_changed = true;
        }
    }

    fn present_watcher_count(&self) -> usize {
        self.watchers.iter().filter(|watcher| watcher.away_until.is_none()).count()
    }

    /// A room that is held for an absent host is left off the list, because a stranger could wait there all day. So is
    /// an abandoned game.
    pub fn is_listed(&self) -> bool {
        let is_host_away = self.seated().any(|seat| seat.is_host && seat.absence.is_some());
        !self.setup.invite && !self.is_abandoned() && (!self.is_held || !is_host_away || self.is_playing())
    }

    /// Returns the members who have been away for too long to keep their places. A player keeps theirs until their
    /// game has ended.
    pub fn overdue_members(&self, now: Moment) -> impl Iterator<Item = MemberId> {
        let between_games = self.seated().filter(|_| !self.is_playing());
        let seats = between_games.map(|seat| (seat.member, seat.kept_until(self.is_held)));
        let watchers = self.watchers.iter().map(|watcher| (watcher.member, watcher.away_until));
        seats.chain(watchers).filter_map(move |(member, until)| (until? <= now).then_some(member))
    }

    /// Tells whether the passing of time has changed anything in the room.
    pub fn needs_tick(&self, now: Moment) -> bool {
        self.have_watchers_changed
            || self.round.as_ref().is_some_and(|round| round.out_of_time(now).is_some() || round.has_just_stalled(now))
            || self.has_desertion_to_judge(now)
            || self.overdue_members(now).next().is_some()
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

    /// Begins a game if both players are there and have agreed to it, and returns whether it did. In two people's first game
    /// the colours are as the host has chosen, or else drawn. They are swapped for a rematch.
    pub fn start_if_due(&mut self, random: &mut Random, id: impl FnOnce() -> String, now: Moment) -> bool {
        let is_playing = self.is_playing();
        let [Some(first), Some(second)] = &mut self.seats else { return false };
        let last_colour = first.colour.filter(|_| second.colour.is_some());
        let are_connected = first.absence.is_none() && second.absence.is_none();
        let are_ready = first.is_ready && second.is_ready;
        if is_playing || !are_connected || !are_ready {
            return false;
        }
        let chosen = self
            .setup
            .colour
            .filter(|_| first.is_host != second.is_host)
            .map(|it| if first.is_host { it } else { !it });
        let colour = last_colour.map(|last| !last).or(chosen).unwrap_or_else(|| Stone::after(random.below(2) as usize));
        first.colour = Some(colour);
        second.colour = Some(!colour);
        first.is_ready = false;
        second.is_ready = false;
        let players = if colour == Stone::Black { [first, second] } else { [second, first] };
        self.round = Some(Round::new(id(), self.setup, players.map(|seat| seat.person.clone()), now));
        true
    }

    /// Ends the game in progress for a player who leaves. Returns whether they were playing one.
    pub fn forfeit(&mut self, member: MemberId, now: Moment) -> bool {
        let Ok((round, own)) = self.game_of(member) else { return false };
        round.forfeit(own, now);
        true
    }

    /// Returns whether a game was in progress.
    pub fn abort_game(&mut self, now: Moment) -> bool {
        let Some(round) = self.round.as_mut().filter(|round| round.is_running()) else { return false };
        round.abort(now);
        true
    }

    /// Removes a watcher or a player. Returns the person if they had a seat.
    pub fn remove(&mut self, member: MemberId) -> Option<Person> {
        self.have_watchers_changed |= self.watchers.extract_if(.., |watcher| watcher.member == member).count() > 0;
        let gone = self.seats.iter_mut().find_map(|seat| seat.take_if(|seat| seat.member == member))?;
        for seat in self.seats.iter_mut().flatten() {
            seat.withdraw_rematch();
            seat.is_host = true;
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
            watchers: self.present_watcher_count(),
            playing: self.is_playing(),
        }
    }

    fn view(&self, id: &str, now: Moment) -> Arc<online::Room> {
        let seat = |seat: &Seat| online::Seat {
            person: seat.person.clone(),
            colour: seat.colour,
            ready: seat.is_ready,
            away_ms: seat.kept_until(self.is_held && !self.is_playing()).map(|until| until.saturating_sub(now)),
            waits: seat.waits,
        };
        Arc::new(online::Room {
            id: id.into(),
            watch_code: self.watch_code.clone(),
            held: self.is_held,
            setup: self.setup,
            seats: self.seats.each_ref().map(|place| place.as_ref().map(seat)),
            watchers: self.present_watcher_count(),
            round: self.round.as_ref().map(|round| round.view(now)),
        })
    }

    /// Returns a function that makes the room's event for any member. Those who know the room's id share one copy of
    /// the room, and those who may only watch share another.
    pub fn event_maker(&self, id: &str, now: Moment) -> impl Fn(MemberId, Cause) -> Event {
        let with_id = self.view(id, now);
        let with_watch_code = self.watchers.iter().any(|it| it.is_watch_only).then(|| self.view(&self.watch_code, now));
        move |member, cause| {
            let seat = self.seats.iter().position(|seat| seat.as_ref().is_some_and(|seat| seat.member == member));
            let is_watch_only = || self.watchers.iter().any(|it| it.member == member && it.is_watch_only);
            let room = with_watch_code.as_ref().filter(|_| is_watch_only()).unwrap_or(&with_id);
            Event::Room(RoomView { room: room.clone(), seat, cause })
        }
    }
}
