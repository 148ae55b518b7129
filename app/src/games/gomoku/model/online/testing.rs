//! Short ways to write what the server says.

use std::sync::Arc;

use tessera_gomoku::online::{Cause, Person, PersonKind, Room, RoomView, Round, Seat, Setup};
use tessera_gomoku::{Outcome, Stone};

use crate::games::gomoku::model::testing::game;

pub fn guest(name: &str) -> Person {
    Person { name: name.into(), standing: PersonKind::Guest }
}

/// The guests Ann and Bob play Black and White, and this is what Ann sees.
pub fn view(moves: &str, cause: Cause) -> RoomView {
    let players = [guest("ann"), guest("bob")];
    let seat =
        |stone: Stone| Some(Seat { colour: Some(stone), ready: false, ..newcomer(&players[stone as usize].name) });
    let seats = Stone::BOTH.map(seat);
    let round = Round {
        id: "round".into(),
        game: game(moves),
        players,
        clocks_ms: None,
        ticking: false,
        offer: None,
        taken_back: false,
        stalled: false,
        claimant: None,
        aborted: false,
        unrated: false,
    };
    let room = Room {
        id: "1".into(),
        watch_code: "code of 1".into(),
        held: false,
        setup: Setup::default(),
        seats,
        watchers: 0,
        round: Some(round),
    };
    RoomView { room: Arc::new(room), seat: Some(0), cause }
}

/// Ann has sat down, and waits alone for her first game.
pub fn waiting_view() -> RoomView {
    changed(view("", Cause::Looked), |room| {
        room.seats = [Some(newcomer("ann")), None];
        room.round = None;
    })
}

pub fn newcomer(name: &str) -> Seat {
    Seat { person: guest(name), colour: None, ready: true, away_ms: None, waits: true }
}

/// Ann and Bob's game has been aborted after these moves.
pub fn aborted_view(moves: &str) -> RoomView {
    changed(view(moves, Cause::Ended), |room| {
        let round = room.round.as_mut().unwrap();
        round.game.concede(Outcome::Agreement).unwrap();
        round.aborted = true;
    })
}

pub fn changed(mut view: RoomView, change: impl FnOnce(&mut Room)) -> RoomView {
    change(Arc::make_mut(&mut view.room));
    view
}
