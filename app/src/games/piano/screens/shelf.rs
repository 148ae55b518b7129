//! The player's performances as records. Stars, bests and what comes next are worked out from them, and never stored.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::platform::random_id;
use tessera_core::record::{Body, Key, MAX_NAME_CHARS, Visibility};
use tessera_core::sync::client::SaveRequest;
use tessera_piano::campaign::{self, Song};
use tessera_piano::record::{self as piano, Heading, RESULT};
use tessera_piano::{Hands, Performance};

use super::tune::Tune;
use super::words;
use crate::kit::model::saved_games;
use crate::kit::model::saved_games::GameRecord;
use crate::kit::records::{actions, leaderboard, progress};
use crate::kit::session::scope::Scoped;

pub const ALL_STARS: usize = 3 * campaign::SONGS.len();

pub type Played = saved_games::Played<Heading>;
pub type SavedGames = saved_games::SavedGames<Heading>;

impl GameRecord for Heading {
    const RESULT: &str = RESULT.id;

    fn read(body: &Body) -> Option<Self> {
        piano::heading(body).ok()
    }
}

pub static SHELF: Scoped<Option<SavedGames>> = Scoped::new(|| None);

pub fn use_shelf() {
    progress::use_saved_games(&SHELF);
}

/// Lower is better. What is ranked comes before what was slowed down, and that before a failure.
fn merit(heading: &Heading) -> (bool, bool, u64) {
    (heading.board_position().is_none(), heading.summary.stars == 0, heading.summary.order())
}

impl SavedGames {
    fn best_of(&self, is_wanted: impl Fn(&Played) -> bool) -> Option<&Played> {
        self.results.iter().filter(|it| is_wanted(it)).min_by_key(|it| (merit(&it.heading), it.entry.created))
    }

    /// Among the clears of a song of the campaign.
    pub fn best(&self, song: &str) -> Option<&Played> {
        self.best_of(|it| it.heading.song == song && it.heading.summary.stars > 0)
    }

    /// Among the clears of a tune, with these hands or with any.
    pub fn best_at(&self, tune: &Tune, hands: Option<Hands>) -> Option<&Played> {
        let is_played_so = |it: &Heading| it.summary.stars > 0 && hands.is_none_or(|hands| it.setup.hands == hands);
        self.best_of(|it| is_played_so(&it.heading) && tune.was_played_in(&it.heading))
    }

    pub fn stars(&self, song: &str) -> u32 {
        self.best(song).map_or(0, |best| best.heading.summary.stars)
    }

    pub fn all_stars(&self) -> u32 {
        campaign::SONGS.iter().map(|song| self.stars(song.id)).sum()
    }

    /// The first song of the campaign that has not been cleared, or else the first that lacks a star.
    pub fn next(&self) -> Song {
        let below = |stars| campaign::SONGS.into_iter().find(|song| self.stars(song.id) < stars);
        below(1).or_else(|| below(3)).unwrap_or(campaign::SONGS[0])
    }
}

/// A result holds its score, so only those of songs that everyone has are made public unasked.
fn may_be_ranked(heading: &Heading, tune: &Tune) -> bool {
    heading.board_position().is_some()
        && (campaign::find(&heading.song).is_some() || tune.is_public && heading.holds(&tune.text))
}

/// Stores a performance that has ended. Returns the name of its record, and whether it is the best so far.
pub fn keep(tune: &Tune, performance: &Performance) -> Option<(String, bool)> {
    let body = piano::encode(&tune.id, &tune.text, performance.judge(), performance.inputs());
    let (heading, name, shelf) = (piano::heading(&body).ok()?, random_id(), SHELF.peek());
    let beats = |other: Option<&Played>| other.is_none_or(|other| merit(&heading) < merit(&other.heading));
    let is_best = heading.summary.stars > 0
        && shelf.as_ref().is_some_and(|it| beats(it.best_at(tune, Some(heading.setup.hands))));
    let is_rival = |it: &Played| it.heading.board == heading.board && it.entry.visibility == Visibility::Public;
    let publishes = leaderboard::has_consent()
        && may_be_ranked(&heading, tune)
        && beats(shelf.as_ref().and_then(|it| it.best_of(is_rival)));
    let title: String = tune.title().chars().take(MAX_NAME_CHARS - 10).collect();
    let title = format!("{title} {}", words::percent(heading.summary.accuracy));
    let key = Key { kind: RESULT.id.into(), name: name.clone() };
    let request = SaveRequest { publishes, title: Some(title), ..SaveRequest::new(key, body) };
    spawn_forever(async { drop(actions::store(request).await) });
    Some((name, is_best))
}

/// Makes the best results on the campaign's boards and on this tune's public, for a player who has opted in.
pub fn publish_bests(tune: &Tune) {
    let Some(shelf) = &*SHELF.peek() else { return };
    let boards: std::collections::BTreeSet<&str> = shelf.results.iter().map(|it| &*it.heading.board).collect();
    let best = |board| shelf.best_of(|it| it.heading.board == board && may_be_ranked(&it.heading, tune));
    boards.into_iter().filter_map(best).for_each(|best| leaderboard::enter(&best.entry));
}
