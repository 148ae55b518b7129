//! The player's games, as they were last read from the records.

use crate::games::gomoku::model::saved_games::SavedGames;
use crate::kit::records::progress;
use crate::kit::session::scope::Scoped;

/// This is `None` until the records have been read.
pub static SAVED_GAMES: Scoped<Option<SavedGames>> = Scoped::new(|| None);

/// Keeps [`SAVED_GAMES`] up to date for as long as the component is there.
pub fn use_saved_games() {
    progress::use_saved_games(&SAVED_GAMES);
}
