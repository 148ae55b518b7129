//! All that the rest of the app knows about Piano Runner.
#![cfg(target_arch = "wasm32")]

use dioxus::prelude::*;
use tessera_piano::record::{RESULT, SKIN, SONG, song_id};

use super::msg;
use super::routes::{Route, replay_route, song_route};
use super::screens::editor::{PianoEdit, PianoEditor};
use super::screens::gallery::{PianoAuthor, PianoGallery, PianoSkinGallery};
use super::screens::import::PianoImport;
use super::screens::menu::Piano;
use super::screens::play::{PianoShared, PianoSong};
use super::screens::records::{results, skin_draft, song_draft, worn_skin};
use super::screens::replay::{OwnPianoReplay, PianoReplay};
use super::screens::scores::PianoScores;
use super::screens::skin::{PianoSharedSkin, PianoSkinEdit, PianoSkinEditor, PianoSkins};
use super::screens::{card, import, paint, preferences, races, skin, statistics};
use crate::kit::game::Game;
use crate::kit::together::Together;

pub const GAME: Game = Game {
    kind: RESULT.id,
    title: msg::piano,
    routes: Route::PATTERNS,
    screen: |address| Route::parse(address).map(screen),
    card: || rsx! { card::Card {} },
    banner: None,
    help: || vec![msg::piano_help_goal(), msg::piano_help_keys(), msg::piano_help_practice(), msg::piano_help_songs()],
    preferences: preferences::ALL,
    workers: &["piano-files", "piano-audio", "piano-text", "piano-head"],
    statistics: || rsx! { statistics::Statistics {} },
    moments: statistics::moments,
    endings: &["mid", "midi", "kar", "rmi", "musicxml", "mxl", "xml", "mp3", "wav", "ogg", "flac", "m4a"],
    open_file: |file| import::open_first(vec![file]),
    thumbnail: |body| paint::song_thumbnail(body).or_else(|| skin::thumbnail(body)),
    record_title: Some(|_, body, _| results::title_of(body)),
    open: |owner, key| match key.kind.as_str() {
        kind if kind == SONG.id => song_route(&song_id::own_id(&key.name)),
        kind if kind == SKIN.id => Route::PianoSkinEdit { name: key.name.as_str().into() }.into(),
        _ => replay_route(owner, &key.name),
    },
    resume: worn_skin::follow_renames,
    pause: || {},
    logout_warning: || None,
    together: Some(Together::Races(races::RACES)),
    editors: &[&song_draft::EDITOR, &skin_draft::EDITOR],
};

fn screen(route: Route) -> Element {
    match route {
        Route::Piano => rsx! { Piano {} },
        Route::PianoSong { song } => rsx! { PianoSong { song } },
        Route::PianoScores { song } => rsx! { PianoScores { song } },
        Route::PianoReplay { user, name } => rsx! { PianoReplay { user, name } },
        Route::OwnPianoReplay { name } => rsx! { OwnPianoReplay { name } },
        Route::PianoEditor => rsx! { PianoEditor {} },
        Route::PianoEdit { song } => rsx! { PianoEdit { song } },
        Route::PianoImport => rsx! { PianoImport {} },
        Route::PianoGallery => rsx! { PianoGallery {} },
        Route::PianoSkinGallery => rsx! { PianoSkinGallery {} },
        Route::PianoAuthor { user } => rsx! { PianoAuthor { user } },
        Route::PianoShared { user, name } => rsx! { PianoShared { user, name } },
        Route::PianoSkins => rsx! { PianoSkins {} },
        Route::PianoSharedSkin { user, name } => rsx! { PianoSharedSkin { user, name } },
        Route::PianoSkinEditor => rsx! { PianoSkinEditor {} },
        Route::PianoSkinEdit { name } => rsx! { PianoSkinEdit { name } },
    }
}
