//! Reads the player's stored games for the screens.

use tessera_app::platform::now;
use tessera_blocks::{Replay, record};
use tessera_core::day_of;

use crate::games::blocks::model::saved_games::{SavedGame, SavedGames};
use crate::kit::records::progress;
use crate::kit::session::scope::Scoped;
use crate::kit::session::state;

/// This is `None` until the records have been read, and is up to date while a component uses [`use_saved_games`].
pub static SAVED_GAMES: Scoped<Option<SavedGames>> = Scoped::new(|| None);

pub fn use_saved_games() {
    progress::use_saved_games(&SAVED_GAMES);
}

/// Returns the UTC day, which is the seed of today's Daily game.
pub fn today() -> u64 {
    day_of(now())
}

pub async fn load_replay(game: &SavedGame) -> Option<Replay> {
    let content = state::records().get(&game.entry.key).await.ok()?.content?;
    record::decode(&content.body).ok().map(|(_, replay)| replay)
}
