//! Short ways to write what the server says.

use std::sync::Arc;

use tessera_gomoku::Stone;
use tessera_gomoku::online::{Cause, Person, PersonKind, Room, RoomView, Round, Seat, Setup};

use crate::games::gomoku::model::testing::game;

pub fn guest(name: &str) -> Person {
    Person { name: name.into(), standing: PersonKind::Guest }
}

/// The guests Ann and Bob play Black and White, and this is what Ann sees.
pub fn view(moves: &str, cause: Cause) -> RoomView {
    let players = [guest("ann"), guest("bob")];
    let seat = |stone: Stone| {
        Some(Seat { person: players[stone as usize].clone(), colour: Some(stone), ready: false, away_ms: None })
    };
    let seats = Stone::BOTH.map(seat);
    let round = Round {
        id: "round".into(),
        game: game(moves),
        players,
        clocks_ms: None,
        ticking: false,
        offer: None,
        taken_back: false,
    };
    let room = Room { id: "1".into(), setup: Setup::default(), seats, watchers: 0, round: Some(round) };
    RoomView { room: Arc::new(room), seat: Some(0), cause }
}

pub fn changed(mut view: RoomView, change: impl FnOnce(&mut Room)) -> RoomView {
    change(Arc::make_mut(&mut view.room));
    view
}
