//! The room that the player is in: what it shows, and what the player can do there now.

use tessera_gomoku::online::{Cause, Offer, Person, Request, RoomView, Seat};
use tessera_gomoku::{Game, Outcome, Point, Refusal, Stone};

use crate::kit::model::Model;

/// A clock with less time than this is highlighted.
const LOW_TIME_MS: u64 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RoomDialog {
    Resign,
    ResignAndLeave,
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
}

#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    Refused(Refusal),
    Offered { by: Stone, offer: Offer },
    ConnectionDropped(Person),
    OfferDeclined,
    MoveTakenBack,
    LastMove { by: Stone, point: Point },
    OwnColour(Stone),
    RatingChanged(RatingChange),
    OpponentLeft,
    RematchWantedBy(Person),
    AwaitingRematch,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RatingChange {
    pub before: i32,
    pub after: i32,
}

/// Each variant is one set of buttons under the board.
#[derive(Clone, Debug, PartialEq)]
pub enum Actions {
    Watching { has_free_seat: bool },
    AwaitingOpponent,
    Playing { can_take_back: bool, can_offer_draw: bool },
    AnsweringOffer,
    Finished { can_ask_for_rematch: bool, record_name: String },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Countdown {
    /// The player's connection has dropped, and their seat is kept for this much longer.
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
    LeaveWanted,
    /// The player has confirmed the dialog that asks whether to resign.
    ResignationConfirmed,
    ShowDialog(Option<RoomDialog>),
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
                    return vec![Request::Put { row: point.row(), column: point.column() }];
                }
            }
            Event::PointChosen(_) => {}
            Event::LeaveWanted if self.is_playing() => self.dialog = Some(RoomDialog::ResignAndLeave),
            Event::LeaveWanted => return vec![Request::Leave],
            Event::ResignationConfirmed => match self.dialog.take() {
                Some(RoomDialog::Resign) => return vec![Request::Resign],
                Some(RoomDialog::ResignAndLeave) => return vec![Request::Resign, Request::Leave],
                _ => {}
            },
            Event::ShowDialog(dialog) => self.dialog = dialog,
        }
        Vec::new()
    }
}

impl RoomState {
    /// Each view from the server is whole, so only the open dialog is carried over from the state before it.
    pub fn new(view: RoomView, heard_at: f64, dialog: Option<RoomDialog>) -> Self {
        let is_about_resigning = matches!(dialog, Some(RoomDialog::Resign | RoomDialog::ResignAndLeave));
        let dialog = dialog.filter(|_| !is_about_resigning || view.running().is_some());
        Self { view, dialog, heard_at, pending_move: None, refusal: None }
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
            Some(outcome) => Heading::Over(outcome),
            None if self.view.colour() == Some(round.game.turn()) => Heading::OwnTurn,
            None => Heading::TurnOf(round.game.turn()),
        }
    }

    pub fn remarks(&self, rating_change: Option<RatingChange>) -> Vec<Remark> {
        if let Some(refusal) = self.refusal {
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
        if let Some((by, offer)) = round.offer {
            return Some(Remark::Offered { by, offer });
        }
        if let Some(away) = self.other_seats().find(|seat| seat.away_ms.is_some()) {
            return Some(Remark::ConnectionDropped(away.person.clone()));
        }
        match (&self.view.cause, round.game.moves().last()) {
            (Cause::Declined, _) => Some(Remark::OfferDeclined),
            (Cause::TookBack, _) => Some(Remark::MoveTakenBack),
            (_, Some(&point)) => Some(Remark::LastMove { by: !round.game.turn(), point }),
            (_, None) => self.view.colour().map(Remark::OwnColour),
        }
    }

    fn remark_between_games(&self) -> Option<Remark> {
        match self.other_seats().next() {
            None => self.view.room.round.is_some().then_some(Remark::OpponentLeft),
            Some(other) if other.ready => Some(Remark::RematchWantedBy(other.person.clone())),
            Some(_) => self.view.own_seat()?.ready.then_some(Remark::AwaitingRematch),
        }
    }

    /// A player who is aiming at a point keeps the button that confirms it, even if an offer arrives.
    pub fn actions(&self, is_aiming: bool) -> Actions {
        let has_free_seat = self.view.room.seats.iter().any(Option::is_none);
        let Some(seat) = self.view.own_seat() else { return Actions::Watching { has_free_seat } };
        let Some((round, own)) = self.view.room.round.as_ref().zip(seat.colour) else {
            return Actions::AwaitingOpponent;
        };
        if round.game.outcome().is_some() {
            Actions::Finished {
                can_ask_for_rematch: !seat.ready && !has_free_seat,
                record_name: round.record_name(own),
            }
        } else if round.offer.is_some_and(|(by, _)| by != own) && !is_aiming {
            Actions::AnsweringOffer
        } else {
            let has_moved = round.game.moves().len() > own as usize;
            Actions::Playing {
                can_take_back: round.offer.is_none() && has_moved,
                can_offer_draw: round.offer.is_none(),
            }
        }
    }

    /// Black comes before White.
    pub fn seats(&self) -> Vec<&Seat> {
        let mut seats: Vec<_> = self.view.room.seats.iter().flatten().collect();
        seats.sort_by_key(|seat| seat.colour.map(|stone| stone as usize));
        seats
    }

    pub fn has_running_countdown(&self) -> bool {
        self.view.running().is_some_and(|round| round.clocks_ms.is_some())
            || self.view.room.seats.iter().flatten().any(|seat| seat.away_ms.is_some())
    }

    /// A countdown runs on between the server's messages. `now` is a time on the page's clock.
    pub fn countdown(&self, seat: &Seat, now: f64) -> Option<Countdown> {
        let age_ms = (now - self.heard_at).max(0.0) as u64;
        if let Some(away_ms) = seat.away_ms {
            return Some(Countdown::Away { left_ms: away_ms.saturating_sub(age_ms) });
        }
        let left_ms = self.view.clock_ms(seat, age_ms)?;
        Some(Countdown::Clock { left_ms, is_low: left_ms < LOW_TIME_MS })
    }
}

#[cfg(test)]
mod tests {
    use tessera_gomoku::online::{Room, Round};

    use super::super::testing::{changed, guest, view};
    use super::*;
    use crate::games::gomoku::model::testing::{BLACK_WINS, game, point};

    fn state(view: RoomView) -> RoomState {
        RoomState::new(view, 1_000.0, None)
    }

    fn state_with(moves: &str, change: impl FnOnce(&mut Room)) -> RoomState {
        state(changed(view(moves, Cause::Other), change))
    }

    fn round(room: &mut Room) -> &mut Round {
        room.round.as_mut().unwrap()
    }

    fn seat(room: &mut Room, index: usize) -> &mut Seat {
        room.seats[index].as_mut().unwrap()
    }

    #[test]
    fn a_move_is_shown_at_once_and_a_second_tap_sends_nothing() {
        let mut room = state(view("", Cause::Started));
        assert_eq!(room.remarks(None), [Remark::OwnColour(Stone::Black)]);
        assert_eq!(room.update(Event::PointChosen(point("b15"))), [Request::Put { row: 0, column: 1 }]);
        assert_eq!(room.update(Event::PointChosen(point("h8"))), []);
        assert_eq!((room.game(), room.remarks(None)), (game("b15"), vec![Remark::Refused(Refusal::OutOfTurn)]));
    }

    #[test]
    fn an_illegal_move_is_refused_without_asking_the_server() {
        for (moves, refusal) in [("h8a1", Refusal::Occupied), ("c3", Refusal::OutOfTurn)] {
            let mut room = state(view(moves, Cause::Moved));
            assert_eq!(room.update(Event::PointChosen(point("h8"))), []);
            assert_eq!(room.remarks(None), [Remark::Refused(refusal)]);
        }
    }

    #[test]
    fn a_watcher_cannot_move_and_leaves_without_being_asked() {
        let mut room = state(RoomView { seat: None, ..view("h8a1", Cause::Looked) });
        assert_eq!(room.update(Event::PointChosen(point("c3"))), []);
        assert_eq!(room.remarks(None), [Remark::LastMove { by: Stone::White, point: point("a1") }]);
        assert_eq!(room.heading(), Heading::TurnOf(Stone::Black));
        assert_eq!(room.actions(false), Actions::Watching { has_free_seat: false });
        assert_eq!(room.update(Event::LeaveWanted), [Request::Leave]);
    }

    #[test]
    fn leaving_a_running_game_resigns_it_once_and_only_after_confirmation() {
        let mut room = state(view("h8", Cause::Moved));
        assert_eq!(room.update(Event::LeaveWanted), []);
        assert_eq!(room.update(Event::ResignationConfirmed), [Request::Resign, Request::Leave]);
        assert_eq!(room.update(Event::ResignationConfirmed), []);
    }

    #[test]
    fn the_end_of_the_game_closes_only_the_dialogs_about_resigning() {
        let stays = |moves, dialog| RoomState::new(view(moves, Cause::Moved), 0.0, Some(dialog)).dialog.is_some();
        assert!(stays("h8", RoomDialog::Resign) && stays(BLACK_WINS, RoomDialog::Chat));
        assert!(!stays(BLACK_WINS, RoomDialog::Resign) && !stays(BLACK_WINS, RoomDialog::ResignAndLeave));
    }

    #[test]
    fn only_the_opponents_offer_can_be_answered_and_no_second_one_can_be_made() {
        let offered = |by| state_with("h8a1", |room| round(room).offer = Some((by, Offer::Draw)));
        let playing = |can_take_back, can_offer_draw| Actions::Playing { can_take_back, can_offer_draw };
        assert_eq!(offered(Stone::White).remarks(None), [Remark::Offered { by: Stone::White, offer: Offer::Draw }]);
        assert_eq!(offered(Stone::White).actions(false), Actions::AnsweringOffer);
        assert_eq!(offered(Stone::White).actions(true), playing(false, false));
        assert_eq!(offered(Stone::Black).actions(false), playing(false, false));
        assert_eq!(state(view("", Cause::TookBack)).actions(false), playing(false, true));
        assert_eq!(state(view("h8", Cause::Declined)).actions(false), playing(true, true));
    }

    #[test]
    fn after_a_game_the_room_tells_the_new_rating_and_who_wants_a_rematch() {
        let finished = |can_ask_for_rematch| Actions::Finished { can_ask_for_rematch, record_name: "roundb".into() };
        let change = RatingChange { before: 1_500, after: 1_662 };
        let wanted = state_with(BLACK_WINS, |room| seat(room, 1).ready = true);
        assert_eq!(
            wanted.remarks(Some(change)),
            [Remark::RatingChanged(change), Remark::RematchWantedBy(guest("bob"))]
        );
        assert_eq!(wanted.actions(false), finished(true));
        let asked = state_with(BLACK_WINS, |room| seat(room, 0).ready = true);
        assert_eq!((asked.remarks(None), asked.actions(false)), (vec![Remark::AwaitingRematch], finished(false)));
        let alone = state_with(BLACK_WINS, |room| room.seats[1] = None);
        assert_eq!((alone.remarks(None), alone.actions(false)), (vec![Remark::OpponentLeft], finished(false)));
    }

    #[test]
    fn only_the_clock_of_the_player_to_move_runs_between_messages() {
        let room = state_with("h8a1", |room| {
            round(room).clocks_ms = Some([25_000; 2]);
            round(room).ticking = true;
        });
        let clocks: Vec<_> = room.seats().into_iter().filter_map(|seat| room.countdown(seat, 7_000.0)).collect();
        let clock = |left_ms, is_low| Countdown::Clock { left_ms, is_low };
        assert_eq!(clocks, [clock(19_000, true), clock(25_000, false)]);
        assert!(room.has_running_countdown() && !state(view("h8", Cause::Moved)).has_running_countdown());
    }

    #[test]
    fn a_dropped_opponent_is_counted_down_to_zero() {
        let room = state_with("h8", |room| seat(room, 1).away_ms = Some(6_000));
        let countdowns = [0.0, 3_000.0, 9_000.0].map(|now| room.countdown(room.seats()[1], now));
        assert_eq!(countdowns, [6_000, 4_000, 0].map(|left_ms| Some(Countdown::Away { left_ms })));
        assert_eq!(room.remarks(None), [Remark::ConnectionDropped(guest("bob"))]);
        assert!(room.has_running_countdown());
    }
}
