//! Gomoku: play on the device and online, review and puzzles.

mod board;
mod card;
mod coach;
mod engine;
mod files;
mod games;
mod graph;
mod keys;
mod online;
mod options;
mod paint;
mod play;
mod puzzle;
mod puzzles;
mod review;
mod session;
mod shelf;
mod statistics;
mod words;

use dioxus::prelude::*;
pub use games::GomokuGames;
pub use online::{GomokuInvite, GomokuOnline, GomokuPlayer, GomokuRatings};
pub use play::Gomoku;
pub use puzzle::GomokuPuzzle;
pub use puzzles::GomokuPuzzles;
pub use review::{GomokuReview, OwnGomokuReview};
use tessera_engine::record::Key;
use tessera_engine::record::gomoku::{self, PUZZLE, RESULT};

use crate::shell::Route;
use crate::shell::games::Game;
use crate::text::msg;

pub const GAME: Game = Game {
    kind: RESULT.id,
    title: msg::gomoku,
    card: || rsx! { card::Card {} },
    statistics: || rsx! { statistics::Statistics {} },
    moments: statistics::moments,
    endings: &["psq", "sgf"],
    open_file: files::open,
    thumbnail: |body| {
        let game = gomoku::decode(body).map(|it| it.game).or_else(|_| gomoku::decode_puzzle(body).map(|it| it.game));
        Some(paint::thumbnail(&game.ok()?))
    },
    open,
    resume: online::resume,
    // Every move is saved as it is made.
    pause: || {},
    logout_warning: || online::is_account_playing().then(msg::log_out_live_game),
    editors: &[],
};

fn open(owner: Option<&str>, Key { kind, name }: &Key) -> Route {
    match kind.as_str() {
        kind if kind == RESULT.id => review_route(owner, name),
        kind if kind == PUZZLE.id => Route::GomokuPuzzle { id: name.as_str().into() },
        _ => Route::GomokuGames {},
    }
}

fn review_route(owner: Option<&str>, name: &str) -> Route {
    match owner {
        Some(owner) => Route::GomokuReview { user: owner.into(), name: name.into() },
        None => Route::OwnGomokuReview { name: name.into() },
    }
}
