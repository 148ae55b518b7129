//! All that the rest of the app knows about Blocks.
#![cfg(target_arch = "wasm32")]

use dioxus::prelude::*;
use tessera_blocks::record::RESULT;

use super::msg;
use super::routes::{Route, replay_route};
use super::screens::challenge::Challenge;
use super::screens::play::Blocks;
use super::screens::scores::BlocksScores;
use super::screens::viewer::{BlocksReplay, OwnBlocksReplay};
use super::screens::{card, preferences, races, session, statistics, thumbnail, words};
use crate::kit::game::Game;
use crate::kit::together::Together;

pub const GAME: Game = Game {
    kind: RESULT.id,
    title: msg::blocks,
    routes: Route::PATTERNS,
    screen: |address| Route::parse(address).map(screen),
    card: || rsx! { card::Card {} },
    banner: Some(|| rsx! { Challenge {} }),
    help: || vec![msg::blocks_help_goal(), msg::blocks_help_touch(), msg::blocks_help_keys(), msg::blocks_help_modes()],
    preferences: preferences::ALL,
    workers: &[],
    statistics: || rsx! { statistics::Statistics {} },
    moments: statistics::moments,
    endings: &[],
    open_file: |_| {},
    thumbnail: thumbnail::thumbnail,
    record_title: Some(|kind, body, _| words::record_title(kind, body)),
    open: |owner, key| if key.kind == RESULT.id { replay_route(owner, &key.name) } else { Route::Blocks.into() },
    resume: || {},
    pause: session::pause,
    logout_warning: || session::is_under_way().then(msg::log_out_game),
    together: Some(Together::Races(races::RACES)),
    editors: &[],
};

fn screen(route: Route) -> Element {
    match route {
        Route::Blocks => rsx! { Blocks {} },
        Route::BlocksScores => rsx! { BlocksScores {} },
        Route::BlocksReplay { user, name } => rsx! { BlocksReplay { user, name } },
        Route::OwnBlocksReplay { name } => rsx! { OwnBlocksReplay { name } },
    }
}
