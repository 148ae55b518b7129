//! Blocks: its menu, play, replays and scores.

mod card;
mod challenge;
mod controls;
mod keys;
mod menu;
mod pad;
mod paint;
mod play;
mod result;
mod scores;
mod session;
mod set_aside;
mod settings;
mod shelf;
mod statistics;
mod viewer;
mod words;

pub use challenge::Challenge;
use dioxus::prelude::*;
pub use play::Blocks;
pub use scores::BlocksScores;
use tessera_engine::record::blocks::RESULT;
pub use viewer::{BlocksReplay, OwnBlocksReplay};

use crate::shell::Route;
use crate::shell::games::Game;
use crate::text::msg;

pub const GAME: Game = Game {
    kind: RESULT.id,
    title: msg::blocks,
    card: || rsx! { card::Card {} },
    statistics: || rsx! { statistics::Statistics {} },
    moments: statistics::moments,
    endings: &[],
    open_file: |_| {},
    thumbnail: paint::thumbnail,
    open: |owner, key| if key.kind == RESULT.id { replay_route(owner, &key.name) } else { Route::Blocks {} },
    resume: || {},
    pause: session::pause_now,
    logout_warning: || session::is_under_way().then(msg::log_out_game),
    editors: &[],
};

fn replay_route(owner: Option<&str>, name: &str) -> Route {
    match owner {
        Some(owner) => Route::BlocksReplay { user: owner.into(), name: name.into() },
        None => Route::OwnBlocksReplay { name: name.into() },
    }
}
