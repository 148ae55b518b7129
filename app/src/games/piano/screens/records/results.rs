//! The player's results as records.

use dioxus::core::spawn_forever;
use tessera_core::record::{Body, Key, MAX_NAME_CHARS};
use tessera_core::sync::client::SaveRequest;
use tessera_piano::record::RESULT;

use crate::games::piano::model::results::StoredResults;
use crate::games::piano::model::song::LoadedSong;
use crate::games::piano::screens::wording;
use crate::kit::records::{actions, progress};
use crate::kit::session::scope::Scoped;

/// The results are known while a component that has called [`use_results`] is shown.
pub static RESULTS: Scoped<Option<StoredResults>> = Scoped::new(|| None);

pub fn use_results() {
    progress::use_saved_games(&RESULTS);
}

/// The save finishes even if the player leaves the screen.
pub fn store(song: &LoadedSong, name: String, body: Body, accuracy: u32) {
    let song_title: String = wording::song_title(song).chars().take(MAX_NAME_CHARS - 10).collect();
    let title = Some(format!("{song_title} {}", wording::percent(accuracy)));
    let request = SaveRequest { title, ..SaveRequest::new(Key { kind: RESULT.id.into(), name }, body) };
    spawn_forever(async {
        actions::store(request).await;
    });
}
