//! The player's games as records. Bests and history are worked out from the results, and never stored.

use dioxus::prelude::*;
use tessera_blocks::record::{self as blocks, Heading, IN_PROGRESS, RESULT};
use tessera_blocks::{Mode, Recording, Replay};
use tessera_core::record::{Body, Key, Visibility};

use super::words;
use crate::games::blocks::msg;
use crate::kit::model::calendar::Calendar;
use crate::kit::model::saved_games;
use crate::kit::model::saved_games::GameRecord;
use crate::kit::records::game_saver::GameSaver;
use crate::kit::records::{leaderboard, progress};
use crate::kit::session::scope::Scoped;
use crate::kit::session::state;

pub type Played = saved_games::Played<Heading>;
pub type SavedGames = saved_games::SavedGames<Heading>;

impl GameRecord for Heading {
    const RESULT: &str = RESULT.id;
    const IN_PROGRESS: &str = IN_PROGRESS.id;

    fn read(body: &Body) -> Option<Self> {
        blocks::heading(body).ok()
    }

    fn game_id(&self) -> &str {
        &self.game
    }
}

pub static SHELF: Scoped<Option<SavedGames>> = Scoped::new(|| None);

pub fn use_shelf() {
    progress::use_saved_games(&SHELF);
}

impl SavedGames {
    /// The days whose Daily game was played to its end.
    pub fn dailies(&self) -> Calendar {
        self.results.iter().filter(|it| it.heading.mode == Mode::Daily).map(|it| it.heading.seed).collect()
    }

    /// Daily has a best for each seed, which is its day.
    pub fn best(&self, mode: Mode, seed: u64) -> Option<&Played> {
        self.best_among(mode, seed, false)
    }

    pub fn best_among(&self, mode: Mode, seed: u64, only_public: bool) -> Option<&Played> {
        let alike = self
            .results
            .iter()
            .filter(|it| it.heading.mode == mode && (mode != Mode::Daily || it.heading.seed == seed));
        alike
            .filter(|it| !only_public || it.entry.visibility == Visibility::Public)
            .filter_map(|it| Some((it.heading.board_position()?.order, it.entry.created, it)))
            .min_by_key(|it| (it.0, it.1))
            .map(|it| it.2)
    }
}

pub async fn replay_of(played: &Played) -> Option<Replay> {
    Some(blocks::decode(&state::records().get(&played.entry.key).await.ok()?.content?.body).ok()?.1)
}

pub fn body(game: &str, recording: &Recording) -> Body {
    blocks::encode(game, &recording.replay(), recording.game())
}

pub fn title_in_progress(recording: &Recording) -> String {
    msg::blocks_in_progress(words::mode(recording.game().mode()))
}

/// Stores a finished game under a name. One that beats the player's public ones joins them, if that was asked for.
pub fn keep_result(saver: &GameSaver, name: String, game: &str, recording: &Recording, is_best_public: bool) {
    let mode = recording.game().mode();
    let title = format!("{} {}", words::mode(mode), words::outcome(mode, recording.game().summary()));
    let publishes = is_best_public && mode != Mode::Zen && leaderboard::has_consent();
    let visibility = if publishes { Visibility::Public } else { Visibility::Private };
    saver.save(body(game, recording), title, Some((Key { kind: RESULT.id.into(), name }, visibility)));
}

/// Makes the best result of each ranked mode public, for a player who has just opted in.
pub fn publish_bests(today: u64) {
    let shelf = SHELF.peek();
    let modes = Mode::ALL.into_iter().filter(|&mode| mode != Mode::Zen);
    modes.filter_map(|mode| shelf.as_ref()?.best(mode, today)).for_each(|best| leaderboard::enter(&best.entry));
}
