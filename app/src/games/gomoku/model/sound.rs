//! The sounds that the models ask for.

use tessera_gomoku::Outcome;
use tessera_gomoku::record::{Player, StoredGame};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameSound {
    Start,
    Stone,
    Undo,
    Win,
    Draw,
    Loss,
}

impl GameSound {
    /// Chooses the sound for the latest move or ending. A win by any person at this device sounds like a win.
    pub fn of_latest_change(sheet: &StoredGame) -> Self {
        match sheet.game.outcome().map(Outcome::winner) {
            None => Self::Stone,
            Some(None) => Self::Draw,
            Some(Some(winner)) if *sheet.player(winner) == Player::Person => Self::Win,
            Some(Some(_)) => Self::Loss,
        }
    }
}
