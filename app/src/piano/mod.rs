//! Piano Runner: its songs, play, practice, replays, scores and editor.

mod backing;
mod board;
mod calibrate;
mod card;
mod editor;
mod gallery;
mod import;
mod input;
mod instrument;
mod keys;
mod look;
mod menu;
mod paint;
mod play;
mod practice;
mod result;
mod rival;
mod scores;
mod screen;
mod settings;
mod shelf;
mod show;
mod skin;
mod songcard;
mod statistics;
mod tune;
mod viewer;
mod words;

use dioxus::prelude::*;
pub use editor::{PianoEdit, PianoEditor};
pub use gallery::{PianoAuthor, PianoGallery, PianoSkinGallery};
pub use import::PianoImport;
pub use menu::Piano;
pub use play::{PianoShared, PianoSong};
pub use scores::PianoScores;
pub use skin::{PianoSharedSkin, PianoSkinEdit, PianoSkinEditor, PianoSkins};
use tessera_engine::record::gallery::Origin;
use tessera_engine::record::piano::{RESULT, SKIN, SONG};
pub use viewer::{OwnPianoReplay, PianoReplay};

use crate::shell::Route;
use crate::shell::games::Game;
use crate::text::msg;

pub const GAME: Game = Game {
    kind: RESULT.id,
    title: msg::piano,
    card: || rsx! { card::Card {} },
    statistics: || rsx! { statistics::Statistics {} },
    moments: statistics::moments,
    endings: &["mid", "midi", "kar", "rmi", "musicxml", "mxl", "xml", "mp3", "wav", "ogg", "flac", "m4a"],
    open_file: |file| import::open_first(vec![file]),
    thumbnail: |body| paint::song_thumbnail(body).or_else(|| skin::thumbnail(body)),
    open: |owner, key| match &*key.kind {
        kind if kind == SONG.id => song_route(&tune::own_id(&key.name)),
        kind if kind == SKIN.id => Route::PianoSkinEdit { name: key.name.as_str().into() },
        _ => replay_route(owner, &key.name),
    },
    resume: || {},
    pause: || {},
    logout_warning: || None,
    editors: &[&editor::draft::EDITOR, &skin::EDITOR],
};

fn song_route(id: &str) -> Route {
    tune::origin(id).map_or_else(|| Route::PianoSong { song: id.into() }, shared_route)
}

fn shared_route(Origin { owner, name }: Origin) -> Route {
    Route::PianoShared { user: owner.as_str().into(), name: name.as_str().into() }
}

fn replay_route(owner: Option<&str>, name: &str) -> Route {
    owner.map_or_else(
        || Route::OwnPianoReplay { name: name.into() },
        |owner| Route::PianoReplay { user: owner.into(), name: name.into() },
    )
}
