//! Conway's Life on the classic board and in the Lab.

mod board;
mod card;
mod free;
mod lab;
mod list;
mod paint;
mod replay;
mod statistics;
mod table;

use dioxus::prelude::*;
pub use free::FreeMode;
pub use lab::LifeLab;
pub use list::{LifeRecords, UserRecords};
pub use replay::{OwnReplay, Replay};
use tessera_engine::record::life::KIND;

use crate::shell::Route;
use crate::shell::games::Game;
use crate::text::msg;

pub const GAME: Game = Game {
    kind: KIND.id,
    title: msg::life,
    card: || rsx! { card::Card {} },
    statistics: || rsx! { statistics::Statistics {} },
    moments: statistics::moments,
    endings: &["rle", "cells", "lif", "life", "mc", "mcl", "gz"],
    open_file: lab::open_file,
    thumbnail: paint::thumbnail,
    open: |owner, key| replay_route(owner, &key.name),
    resume: || {},
    pause: lab::flush_drafts,
    logout_warning: || None,
    editors: &[&free::EDITOR, &replay::EDITOR, &lab::EDITOR, &lab::REPLAY_EDITOR],
};

fn replay_route(owner: Option<&str>, name: &str) -> Route {
    match owner {
        Some(owner) => Route::Replay { user: owner.into(), name: name.into() },
        None => Route::OwnReplay { name: name.into() },
    }
}
