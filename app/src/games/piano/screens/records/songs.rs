//! Finds a song by its id: in the campaign, among the player's records, on the server, or in the editor.

use tessera_core::record::gallery::Origin;
use tessera_core::record::{Body, Content, Key};
use tessera_piano::campaign;
use tessera_piano::record::{self, SONG, Song, song_id};

use super::song_draft;
use crate::games::piano::model::song::LoadedSong;
use crate::games::piano::msg;
use crate::games::piano::screens::wording;
use crate::kit::records::{lookup, public};
use crate::kit::session::state;
use crate::kit::text;
use crate::kit::together::solo;

/// A song whose text has not been parsed yet, and may have mistakes.
pub struct FoundSong {
    pub song: Song,
    pub is_public: bool,
    /// The player's own song comes with its record.
    pub own_record: Option<(Key, Content)>,
}

pub fn published_id(owner: &str, name: &str) -> String {
    song_id::published_id(state::username().as_deref(), owner, name)
}

/// Whether a copy still has the text that its author last published, as far as this device has seen.
async fn is_as_published(song: &Song) -> bool {
    let Some(Origin { owner, name }) = song.links.origins.first() else { return false };
    let Some(published) = public::seen_body(SONG.id, owner, name).await else { return false };
    Song::decode(&published).is_ok_and(|published| published.text == song.text)
}

fn decode(body: &Body) -> Result<Song, String> {
    Song::decode(body).map_err(|error| text::body_error(&error))
}

async fn find_own(name: &str) -> Result<FoundSong, String> {
    let key = Key::new(SONG.id, name).map_err(|_| msg::piano_no_such_song())?;
    let record = state::records().get(&key).await.map_err(|error| text::client_error(&error))?;
    let content = record.content.ok_or(msg::piano_no_such_song())?;
    let song = decode(&content.body)?;
    let is_public = content.is_public() || is_as_published(&song).await;
    Ok(FoundSong { song, is_public, own_record: Some((key, content)) })
}

pub async fn find(id: &str) -> Result<FoundSong, String> {
    if let Some(name) = song_id::own_name(id) {
        return find_own(name).await;
    }
    let song = if id == song_id::DRAFT {
        song_draft::EDITOR.restored().await;
        song_draft::song()
    } else if let Some(challenge) = song_id::challenge(id) {
        Song::new(&record::score(&solo::run_of(challenge).await?).ok_or(msg::piano_no_such_song())?)
    } else if let Some(Origin { owner, name }) = song_id::origin(id) {
        decode(&lookup::find(SONG.id, Some(owner), name).await?.body)?
    } else {
        Song::new(campaign::find(id).ok_or(msg::piano_no_such_song())?.text)
    };
    Ok(FoundSong { song, is_public: id != song_id::DRAFT && song_id::challenge(id).is_none(), own_record: None })
}

pub async fn load(id: &str) -> Result<LoadedSong, String> {
    let FoundSong { song, is_public, .. } = find(id).await?;
    LoadedSong::read(id, song, is_public).map_err(|error| wording::score_error(&error))
}
