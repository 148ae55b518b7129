//! Conway's Life on the classic board.

mod board;
mod card;
mod free;
mod list;
mod paint;
mod replay;
mod table;

use dioxus::prelude::*;
pub use free::FreeMode;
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
    thumbnail: paint::thumbnail,
    open: replay_route,
    stash_draft: free::stash_draft,
    forget_draft: free::forget_draft,
};

fn replay_route(owner: Option<&str>, name: &str) -> Route {
    match owner {
        Some(owner) => Route::Replay { user: owner.into(), name: name.into() },
        None => Route::OwnReplay { name: name.into() },
    }
}
