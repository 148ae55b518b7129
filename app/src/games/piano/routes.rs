//! The addresses of Piano Runner.

use tessera_core::record::gallery::Origin;
use tessera_piano::campaign;
use tessera_piano::record::song_id;

use crate::kit::model::address::Address;
use crate::kit::model::routes::routes;

routes! {
    pub enum Route {
        Piano = Page "/piano",
        PianoSong { song } = Board "/piano/play/:song",
        PianoScores { song } = Page "/piano/scores/:song",
        PianoReplay { user, name } = Board "/piano/replay/:user/:name",
        OwnPianoReplay { name } = Board "/piano/replay/:name",
        PianoEditor = Board "/piano/editor",
        /// Puts a song into the editor, and goes there.
        PianoEdit { song } = Page "/piano/editor/:song",
        PianoImport = Page "/piano/import",
        PianoGallery = Page "/piano/gallery",
        PianoSkinGallery = Page "/piano/gallery/skins",
        PianoAuthor { user } = Page "/piano/songs/:user",
        PianoShared { user, name } = Board "/piano/songs/:user/:name",
        PianoSkins = Page "/piano/skins",
        PianoSharedSkin { user, name } = Page "/piano/skins/:user/:name",
        PianoSkinEditor = Page "/piano/skin",
        /// Puts one's own skin into its editor, and goes there.
        PianoSkinEdit { name } = Page "/piano/skin/:name",
    }
}

pub fn song_route(id: &str) -> Address {
    song_id::origin(id).map_or_else(|| Route::PianoSong { song: id.into() }.into(), shared_song_route)
}

pub fn shared_song_route(Origin { owner, name }: Origin) -> Address {
    Route::PianoShared { user: owner.as_str().into(), name: name.as_str().into() }.into()
}

pub fn shared_skin_route(Origin { owner, name }: Origin) -> Address {
    Route::PianoSharedSkin { user: owner.as_str().into(), name: name.as_str().into() }.into()
}

/// Where Back leads from a song's screen.
pub fn back_from_song(id: &str) -> Route {
    match id {
        song_id::DRAFT => Route::PianoEditor,
        _ if song_id::origin(id).is_some() => Route::PianoGallery,
        _ => Route::Piano,
    }
}

/// Where Back leads from a replay of a song. Only a song of the campaign is sure to exist still.
pub fn back_from_replay(id: &str) -> Route {
    campaign::find(id).map_or(Route::Piano, |song| Route::PianoScores { song: song.id.into() })
}

/// Where a replay is shown. A guest's replay has no owner.
pub fn replay_route(owner: Option<&str>, name: &str) -> Address {
    match owner {
        Some(owner) => Route::PianoReplay { user: owner.into(), name: name.into() }.into(),
        None => Route::OwnPianoReplay { name: name.into() }.into(),
    }
}
