//! Reads a game's records into [`SavedGames`], and keeps that up to date.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::platform::page;
use tessera_app::platform::web_storage::WebStorage;
use tessera_app::storage::journal;
use tessera_core::record::{Body, Key};
use tessera_engine::KINDS;

use super::catalogue::use_catalogue;
use crate::kit::lazy_chunk::{self, lazy_future};
use crate::kit::model::listing::Entry;
use crate::kit::model::saved_games::{GameRecord, SavedGame, SavedGames, superseded};
use crate::kit::session::scope::Scoped;
use crate::kit::session::state;
use crate::kit::text::msg;
use crate::kit::ui::{Glyph, Icon, toast};

/// This note in web storage lists the latest games whose two lines the player has been told of.
const TOLD_NOTE: &str = "diverged";
const MAX_TOLD: usize = 50;

/// A record's body. Only small ones are kept with their entries.
pub async fn body_of(entry: &Entry) -> Option<Body> {
    match entry.body.clone() {
        Some(body) => Some(body),
        None => Some(state::reader().get(&entry.key).await.ok()?.content?.body),
    }
}

/// Keeps the list up to date for as long as the component is there. It is `None` until the records have been read.
pub fn use_saved_games<H: GameRecord>(saved: &'static Scoped<Option<SavedGames<H>>>) {
    let catalogue = use_catalogue();
    use_hook(|| {
        // The lazy chunk has the code that stores a game which the last page left unstored.
        if journal::count(&state::SPACE.peek().id) > 0 {
            lazy_chunk::preload();
        }
    });
    use_resource(move || async move {
        let is_ours = |entry: &&Rc<Entry>| [H::RESULT, H::IN_PROGRESS].contains(&entry.key.kind.as_str());
        let entries = catalogue.read().as_ref().map(|it| it.entries().filter(is_ours).cloned().collect());
        let mut known = BTreeMap::new();
        for result in saved.peek().iter().flat_map(|saved| &saved.results) {
            known.insert(result.entry.fingerprint.0, result.heading.clone());
        }
        let fresh = match entries {
            Some(entries) => Some(read(entries, known).await),
            None => None,
        };
        *saved.write() = fresh;
    });
}

/// Puts results in the order of their making and games in progress in that of their last change, the latest first.
/// This is not generic, because each use of a sort adds several kilobytes to the home screen's download.
fn sort_latest_first(entries: &mut [Rc<Entry>], kind_of_results: &str) {
    entries.sort_by_key(|entry| Reverse(if entry.key.kind == kind_of_results { entry.created } else { entry.updated }));
}

/// `known` has the headings that were read before, by the fingerprints of their bodies.
async fn read<H: GameRecord>(mut entries: Vec<Rc<Entry>>, mut known: BTreeMap<u64, H>) -> SavedGames<H> {
    sort_latest_first(&mut entries, H::RESULT);
    let mut saved = SavedGames { results: Vec::new(), unfinished: Vec::new() };
    let mut busy_since = page::clock();
    for (index, entry) in entries.into_iter().enumerate() {
        if index % 64 == 63 {
            page::yield_to_browser(&mut busy_since).await;
        }
        let heading = match known.remove(&entry.fingerprint.0) {
            Some(heading) => Some(heading),
            None => body_of(&entry).await.and_then(|body| H::read(&body)),
        };
        let list = if entry.key.kind == H::RESULT { &mut saved.results } else { &mut saved.unfinished };
        list.extend(heading.map(|heading| SavedGame { entry, heading, has_diverged: false }));
    }
    let mut games: Vec<String> = saved.unfinished.iter().map(|it| it.heading.game_id().into()).collect();
    while let Some(game) = games.pop() {
        games.retain(|other| *other != game);
        let entries: Vec<_> = saved.records_of(&game).into_iter().map(|played| played.entry).collect();
        let Some(retired) = retire_continued(&entries).await else { continue };
        saved.unfinished.retain(|played| !retired.contains(&played.entry.key));
        if entries.len() - retired.len() > 1 {
            for played in saved.unfinished.iter_mut().filter(|it| it.heading.game_id() == game) {
                played.has_diverged = true;
                tell_of_divergence(&game);
            }
        }
    }
    saved
}

/// Given the records of one game, deletes those in progress that another continues, and returns their keys. It returns
/// `None` if there is nothing to compare.
async fn retire_continued(entries: &[Rc<Entry>]) -> Option<Vec<Key>> {
    if entries.len() < 2 {
        return None;
    }
    let mut records = Vec::new();
    for entry in entries {
        records.push((entry.key.clone(), body_of(entry).await?));
    }
    lazy_future!(records: Vec<(Key, Body)> => Vec<Key>, retire_among(&records)).await
}

fn retire_among(of_one_game: &[(Key, Body)]) -> Vec<Key> {
    let mut retired = Vec::new();
    for (copy, successor) in superseded(of_one_game, KINDS) {
        retired.push(copy.key.clone());
        let records = state::records();
        // Another tab may have been quicker, and whatever is left is found again at the next reading.
        spawn_forever(async move { _ = records.retire_game(&copy, &successor).await });
    }
    retired
}

fn tell_of_divergence(game: &str) {
    let told = WebStorage::Device.get(TOLD_NOTE).unwrap_or_default();
    if told.lines().all(|known| known != game) {
        let latest: Vec<_> = [game].into_iter().chain(told.lines()).take(MAX_TOLD).collect();
        WebStorage::Device.set(TOLD_NOTE, Some(&latest.join("\n")));
        toast::notice(msg::game_diverged()).outlasting_others().show();
    }
}

#[component]
pub fn DivergedBadge() -> Element {
    rsx! {
        span { class: "badge warn", title: msg::game_diverged(), Icon { glyph: Glyph::SWAP } {msg::badge_diverged()} }
    }
}
