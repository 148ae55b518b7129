//! Puts the player's steps into the outbox.

use tessera_core::record::Body;
use tessera_core::together::{Action, ItemKind};
use tessera_gomoku::correspondence::Step;

use crate::kit::together::mailbox::act_then;

/// `done` runs once the step is safe on the device.
pub fn take_then(game: &str, step: &Step, done: impl FnOnce() + 'static) {
    let ends_turn = matches!(step, Step::Move { .. } | Step::AcceptDraw { .. } | Step::Resign | Step::Abort);
    let action = Action::Play { game: game.into(), step: Body::encode(step) };
    act_then(&action, ends_turn.then(|| ItemKind::Game.item_id(game)), done);
}

pub fn take(game: &str, step: &Step) {
    take_then(game, step, || {});
}
