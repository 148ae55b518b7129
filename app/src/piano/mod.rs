//! Piano Runner: its songs, play, practice, replays, scores and editor.

mod board;
mod calibrate;
mod card;
mod editor;
mod input;
mod instrument;
mod keys;
mod look;
mod menu;
mod paint;
mod play;
mod practice;
mod result;
mod scores;
mod settings;
mod shelf;
mod show;
mod tune;
mod viewer;
mod words;

use dioxus::prelude::*;
pub use editor::{PianoEdit, PianoEditor};
pub use menu::Piano;
pub use play::PianoSong;
pub use scores::PianoScores;
use tessera_engine::record::piano::RESULT;
pub use viewer::{OwnPianoReplay, PianoReplay};

use crate::shell::Route;
use crate::shell::games::Game;
use crate::text::msg;

pub const GAME: Game = Game {
    kind: RESULT.id,
    title: msg::piano,
    card: || rsx! { card::Card {} },
    thumbnail: paint::thumbnail,
    open: |owner, key| {
        if key.kind == RESULT.id { replay_route(owner, &key.name) } else { song_route(&tune::own_id(&key.name)) }
    },
    resume: || {},
    stash_draft: editor::draft::stash,
    forget_draft: editor::draft::forget,
};

fn song_route(id: &str) -> Route {
    Route::PianoSong { song: id.into() }
}

fn replay_route(owner: Option<&str>, name: &str) -> Route {
    owner.map_or_else(
        || Route::OwnPianoReplay { name: name.into() },
        |owner| Route::PianoReplay { user: owner.into(), name: name.into() },
    )
}
