//! The player's results as records.

use dioxus::core::spawn_forever;
use tessera_core::record::{Body, Key, MAX_NAME_CHARS};
use tessera_core::sync::client::SaveRequest;
use tessera_piano::record::{self, RESULT};

use crate::games::piano::model::results::StoredResults;
use crate::games::piano::model::song::LoadedSong;
use crate::games::piano::msg;
use crate::games::piano::screens::wording;
use crate::kit::records::{actions, progress};
use crate::kit::session::scope::Scoped;
use crate::kit::together::solo;

/// The results are known while a component that has called [`use_results`] is shown.
pub static RESULTS: Scoped<Option<StoredResults>> = Scoped::new(|| None);

pub fn use_results() {
    progress::use_saved_games(&RESULTS);
}

fn title(song_title: &str, accuracy: u32) -> String {
    let song_title: String = song_title.chars().take(MAX_NAME_CHARS - 10).collect();
    format!("{song_title} {}", wording::percent(accuracy))
}

/// Makes the title of a result whose song is built in or has no name. Other songs are called alike in every language.
pub fn title_of(body: &Body) -> Option<String> {
    let heading = record::heading(body).ok()?;
    let song_title = wording::built_in_song(&heading.song).map_or(msg::piano_untitled(), |(title, _)| title);
    Some(title(song_title, heading.summary.accuracy))
}

/// The save finishes even if the player leaves the screen.
pub fn store(song: &LoadedSong, name: String, body: Body, accuracy: u32) {
    solo::note_result(RESULT.id, &body);
    let title = Some(title(&wording::song_title(song), accuracy));
    let request = SaveRequest { title, ..SaveRequest::new(Key { kind: RESULT.id.into(), name }, body) };
    spawn_forever(async {
        actions::store(request).await;
    });
}
