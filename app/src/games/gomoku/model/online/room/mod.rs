//! The room that the player is in: what it shows, and what the player can do there now.

mod actions;
#[cfg(test)]
mod tests;

pub use actions::Action;
#[cfg(any(test, target_arch = "wasm32"))]
pub use actions::ActionButton;
use tessera_gomoku::online::{Cause, Offer, Person, Request, RoomView, Seat};
use tessera_gomoku::{Game, Outcome, Point, Refusal, Size, Stone};

use crate::kit::model::Model;

/// A clock with less time than this is highlighted.
const LOW_TIME_MS: u64 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RoomDialog {
    Resign,
    ResignAndLeave,
    Abort,
    AbortAndLeave,
    Chat,
    Invite,
    Options,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    AwaitingOpponent,
    OwnTurn,
    TurnOf(Stone),
    Over(Outcome),
    Aborted,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    Refused(Refusal),
    Offered {
        by: Stone,
        offer: Offer,
    },
    ConnectionDropped(Person),
    OfferDeclined,
    MoveTakenBack,
    LastMove {
        by: Stone,
        point: Point,
    },
    OwnColour(Stone),
    RatingChanged(RatingChange),
    OpponentStalls,
    OpponentStaysAway,
    FreeSeat,
    RematchWantedBy(Person),
    GameWantedBy(Person),
    AwaitingAnswer,
    /// Both players have agreed, so the game begins when this one is back.
    AwaitingReturnOf(Person),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RatingChange {
    pub before: i32,
    pub after: i32,
}

/// These are the ids in a room's links.
#[derive(Clone, Debug, PartialEq)]
pub struct InvitationIds {
    /// Someone who may only watch does not know this one.
    pub to_play: Option<String>,
    pub to_watch: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Countdown {
    /// The player's connection has dropped, and nothing hangs on the time.
    Absent,
    /// The player's connection has dropped, and they can lose the game by it after this long.
    Away {
        left_ms: u64,
    },
    Clock {
        left_ms: u64,
        is_low: bool,
    },
}

pub enum Event {
    PointChosen(Point),
    /// The player has aimed at a point, which takes a second tap to confirm.
    Aimed,
    Pressed(Action),
    LeaveWanted,
    /// The player has confirmed the dialog that asks whether to resign or to abort.
    EndConfirmed,
    ShowDialog(Option<RoomDialog>),
}

impl Event {
    pub fn is_move(&self) -> bool {
        matches!(self, Self::PointChosen(_) | Self::Pressed(Action::Place(_)))
    }
}

#[derive(Clone, PartialEq)]
pub struct RoomState {
    pub view: RoomView,
    pub dialog: Option<RoomDialog>,
    /// The view arrived at this time on the page's clock, in milliseconds.
    heard_at: f64,
    /// This move is on its way to the server, and is shown already.
    pending_move: Option<Point>,
    /// The player's last move was not sent, for this reason.
    refusal: Option<Refusal>,
    /// Once the player has aimed at a point, the button that places a stone keeps its column.
    has_aimed: bool,
}

impl Model for RoomState {
    type Event = Event;
    type Effect = Request;

    fn update(&mut self, event: Event) -> Vec<Request> {
        match event {
            Event::PointChosen(point) if self.is_playing() => {
                let legality = if self.is_own_turn() { self.game().check(point) } else { Err(Refusal::OutOfTurn) };
                if let Err(refusal) = legality {
                    self.refusal = Some(refusal);
                } else {
                    self.pending_move = Some(point);
                    return vec![Request::Put { row: Size::STANDARD.row(point), column: point.column() }];
                }
            }
            Event::PointChosen(_) => {}
            Event::Aimed => self.has_aimed = true,
            Event::Pressed(action) => return self.press(action),
            Event::LeaveWanted if self.can_abort() => self.dialog = Some(RoomDialog::AbortAndLeave),
            Event::LeaveWanted if self.is_playing() => self.dialog = Some(RoomDialog::ResignAndLeave),
            Event::LeaveWanted => return vec![Request::Leave],
            Event::EndConfirmed => match self.dialog.take() {
                Some(RoomDialog::Resign) => return vec![Request::Resign],
                Some(RoomDialog::ResignAndLeave) => return vec![Request::Resign, Request::Leave],
                Some(RoomDialog::Abort) => return vec![Request::Abort],
                // The server aborts the game of a player who leaves when they could have aborted it.
                Some(RoomDialog::AbortAndLeave) => return vec![Request::Leave],
                _ => {}
            },
            Event::ShowDialog(dialog) => {
                self.dialog = dialog;
                return Vec::from_iter(self.invitation_request());
            }
        }
        Vec::new()
    }
}

impl RoomState {
    /// Each view from the server is whole, so only what the player has done on the screen is taken from `before`.
    pub fn new(view: RoomView, heard_at: f64, before: Option<&Self>) -> Self {
        let has_aimed = before.is_some_and(|before| before.has_aimed);
        let mut state = Self { view, dialog: None, heard_at, pending_move: None, refusal: None, has_aimed };
        state.dialog = before.and_then(|before| before.dialog).filter(|dialog| match dialog {
            RoomDialog::Resign | RoomDialog::ResignAndLeave => state.is_playing(),
            RoomDialog::Abort | RoomDialog::AbortAndLeave => state.can_abort(),
            // The board must be seen when the friend has come and the game begins.
            RoomDialog::Invite => !state.is_playing() || before.is_some_and(Self::is_playing),
            RoomDialog::Chat | RoomDialog::Options => true,
        });
        state
    }

    fn press(&mut self, action: Action) -> Vec<Request> {
        let request = match action {
            Action::TakeBack => Request::Offer { offer: Offer::TakeBack },
            Action::OfferDraw => Request::Offer { offer: Offer::Draw },
            Action::Rematch | Action::PlayNewcomer => Request::Start,
            Action::Accept => Request::Accept,
            Action::Decline => Request::Decline,
            Action::ClaimWin => Request::Claim { draw: false },
            Action::ClaimDraw => Request::Claim { draw: true },
            Action::SitDown => Request::Enter { room: self.view.room.id.clone() },
            Action::Resign => return self.update(Event::ShowDialog(Some(RoomDialog::Resign))),
            Action::Abort => return self.update(Event::ShowDialog(Some(RoomDialog::Abort))),
            Action::InviteFriend => return self.update(Event::ShowDialog(Some(RoomDialog::Invite))),
            Action::Place(Some(point)) if self.is_own_turn() => return self.update(Event::PointChosen(point)),
            Action::Place(_) | Action::Review(_) | Action::Watching => return Vec::new(),
        };
        vec![request]
    }

    fn can_abort(&self) -> bool {
        self.view.running().zip(self.view.colour()).is_some_and(|(round, own)| round.can_be_aborted_by(own))
    }

    fn can_claim(&self) -> bool {
        self.view.running().zip(self.view.colour()).is_some_and(|(round, own)| round.can_be_claimed_by(own))
    }

    /// A player who is alone has the room held before they are given its links.
    fn must_be_held_first(&self) -> bool {
        self.view.seat.is_some() && self.other_seats().next().is_none() && !self.view.room.held
    }

    /// Returns the request that the invitation dialog is waiting on, if it is.
    pub fn invitation_request(&self) -> Option<Request> {
        (self.dialog == Some(RoomDialog::Invite) && self.must_be_held_first()).then_some(Request::Invite)
    }

    /// Returns `None` until the server holds the room, because that may change its id.
    pub fn invitation_ids(&self) -> Option<InvitationIds> {
        let room = &self.view.room;
        let to_play = (!room.is_watch_only()).then(|| room.id.clone());
        (!self.must_be_held_first()).then(|| InvitationIds { to_play, to_watch: room.watch_code.clone() })
    }

    /// Tells whether a game of the player's own is running.
    pub fn is_playing(&self) -> bool {
        self.view.running().is_some() && self.view.colour().is_some()
    }

    pub fn is_own_turn(&self) -> bool {
        self.pending_move.is_none() && self.view.running().is_some_and(|it| Some(it.game.turn()) == self.view.colour())
    }

    pub fn game(&self) -> Game {
        let room = &self.view.room;
        let mut game = room.round.as_ref().map_or_else(|| Game::new(room.setup.rule), |round| round.game.clone());
        if let Some(point) = self.pending_move {
            // The move was checked against this position before it was sent.
            let _ = game.play(point);
        }
        game
    }

    pub fn heading(&self) -> Heading {
        let Some(round) = &self.view.room.round else { return Heading::AwaitingOpponent };
        match round.game.outcome() {
            // Someone who has sat down since the last game had no part in its result.
            Some(_) if self.view.seat.is_some() && self.view.colour().is_none() => Heading::AwaitingOpponent,
            Some(_) if round.aborted => Heading::Aborted,
            Some(outcome) => Heading::Over(outcome),
            None if self.view.colour() == Some(round.game.turn()) => Heading::OwnTurn,
            None => Heading::TurnOf(round.game.turn()),
        }
    }

    pub fn remarks(&self, rating_change: Option<RatingChange>) -> Vec<Remark> {
        if let Some(refusal) = self.refusal.filter(|_| !self.can_claim()) {
            return vec![Remark::Refused(refusal)];
        }
        if self.view.running().is_some() {
            return Vec::from_iter(self.remark_during_game());
        }
        let rating = rating_change.filter(|_| self.view.colour().is_some()).map(Remark::RatingChanged);
        rating.into_iter().chain(self.remark_between_games()).collect()
    }

    fn other_seats(&self) -> impl Iterator<Item = &Seat> {
        self.view.room.seats.iter().flatten().filter(|&seat| self.view.own_seat() != Some(seat))
    }

    fn remark_during_game(&self) -> Option<Remark> {
        let round = self.view.running()?;
        if self.can_claim() {
            return Some(Remark::OpponentStaysAway);
        }
        if let Some((by, offer)) = round.offer {
            return Some(Remark::Offered { by, offer });
        }
        if let Some(away) = self.other_seats().find(|seat| seat.away_ms.is_some()) {
            return Some(Remark::ConnectionDropped(away.person.clone()));
        }
        if round.stalled && self.can_abort() {
            return Some(Remark::OpponentStalls);
        }
        match (&self.view.cause, round.game.moves().last()) {
            (Cause::Declined, _) => Some(Remark::OfferDeclined),
            (Cause::TookBack, _) => Some(Remark::MoveTakenBack),
            (_, Some(&point)) => Some(Remark::LastMove { by: !round.game.turn(), point }),
            (_, None) => self.view.colour().map(Remark::OwnColour),
        }
    }

    fn remark_between_games(&self) -> Option<Remark> {
        let Some(own) = self.view.own_seat() else {
            return (self.other_seats().count() < 2 && !self.view.room.is_watch_only()).then_some(Remark::FreeSeat);
        };
        let Some(other) = self.other_seats().next() else { return own.colour.map(|_| Remark::FreeSeat) };
        let person = other.person.clone();
        match (own.ready, other.ready) {
            (true, true) => other.away_ms.map(|_| Remark::AwaitingReturnOf(person)),
            (true, false) => Some(Remark::AwaitingAnswer),
            (false, true) if other.colour.is_some() => Some(Remark::RematchWantedBy(person)),
            (false, true) => Some(Remark::GameWantedBy(person)),
            (false, false) => None,
        }
    }

    /// Black comes before White.
    pub fn seats(&self) -> Vec<&Seat> {
        let mut seats: Vec<_> = self.view.room.seats.iter().flatten().collect();
        seats.sort_by_key(|seat| seat.colour.map(|stone| stone as usize));
        seats
    }

    pub fn has_running_countdown(&self) -> bool {
        let is_anyone_away = self.view.room.seats.iter().flatten().any(|it| self.view.countdown_ms(it, 0).is_some());
        self.view.running().is_some_and(|round| round.clocks_ms.is_some() || is_anyone_away)
    }

    /// A countdown runs on between the server's messages. `now` is a time on the page's clock.
    pub fn countdown(&self, seat: &Seat, now: f64) -> Option<Countdown> {
        let age_ms = (now - self.heard_at).max(0.0) as u64;
        if let Some(left_ms) = self.view.countdown_ms(seat, age_ms) {
            return Some(Countdown::Away { left_ms });
        }
        let clock_ms = self.view.clock_ms(seat, age_ms);
        if seat.away_ms.is_some() && self.view.running().and(clock_ms).is_none() {
            return Some(Countdown::Absent);
        }
        clock_ms.map(|left_ms| Countdown::Clock { left_ms, is_low: left_ms < LOW_TIME_MS })
    }
}
