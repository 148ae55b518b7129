//! A game's records as its screens list them: the results, and the lines that can be continued.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::platform::page;
use tessera_app::platform::web_storage::WebStorage;
use tessera_app::storage::journal;
use tessera_core::record::{Body, Key, PlayedLine, Policy, superseder};
use tessera_core::sync::client::StoredCopy;
use tessera_engine::KINDS;

use super::catalogue::use_catalogue;
use crate::kit::lazy_chunk::{self, lazy_future};
use crate::kit::model::listing::Entry;
use crate::kit::model::saved_games::{GameRecord, Played, SavedGames};
use crate::kit::session::scope::Scoped;
use crate::kit::session::state;
use crate::kit::text::msg;
use crate::kit::ui::{Glyph, Icon, toast};

/// The ids of the latest games whose two lines the player has been told of.
const TOLD_MEMO: &str = "diverged";
const MAX_TOLD: usize = 50;

/// A record's body. Only small ones are kept with their entries.
pub async fn body_of(entry: &Entry) -> Option<Body> {
    match entry.body.clone() {
        Some(body) => Some(body),
        None => Some(state::reader().get(&entry.key).await.ok()?.content?.body),
    }
}

/// Keeps a shelf up to date for as long as the component is there. It is `None` until the records have been read.
pub fn use_saved_games<H: GameRecord>(shelf: &'static Scoped<Option<SavedGames<H>>>) {
    let catalogue = use_catalogue();
    // A game that the last page left unstored is taken in by the rest.
    use_hook(|| (journal::count(&state::SPACE.peek().id) > 0).then(lazy_chunk::preload));
    use_resource(move || async move {
        let is_ours = |entry: &&Rc<Entry>| [H::RESULT, H::IN_PROGRESS].contains(&entry.key.kind.as_str());
        let entries = catalogue.read().as_ref().map(|it| it.entries().filter(is_ours).cloned().collect());
        let Some(entries) = entries else { return *shelf.write() = None };
        let known = shelf
            .peek()
            .iter()
            .flat_map(|it| &it.results)
            .map(|it| (it.entry.fingerprint.0, it.heading.clone()))
            .collect();
        let read = read(entries, known).await;
        *shelf.write() = Some(read);
    });
}

/// `known` has what was read before, by the bodies' fingerprints.
async fn read<H: GameRecord>(entries: Vec<Rc<Entry>>, mut known: BTreeMap<u64, H>) -> SavedGames<H> {
    let (mut results, mut unfinished, mut busy_since) = (Vec::new(), Vec::<Played<H>>::new(), page::clock());
    for (index, entry) in entries.into_iter().enumerate() {
        if index % 64 == 63 {
            page::yield_to_browser(&mut busy_since).await;
        }
        let heading = match known.remove(&entry.fingerprint.0) {
            Some(heading) => Some(heading),
            None => body_of(&entry).await.and_then(|body| H::read(&body)),
        };
        let list = if entry.key.kind == H::RESULT { &mut results } else { &mut unfinished };
        list.extend(heading.map(|heading| Played { entry, heading, has_diverged: false }));
    }
    let mut games: Vec<String> = unfinished.iter().map(|it| it.heading.game_id().into()).collect();
    while let Some(game) = games.pop() {
        games.retain(|other| *other != game);
        let of_game = results.iter().chain(&unfinished).filter(|it| it.heading.game_id() == game);
        let entries: Vec<_> = of_game.map(|it| it.entry.clone()).collect();
        let Some(needless) = retire_continued(&entries).await else { continue };
        unfinished.retain(|it| !needless.contains(&it.entry.key));
        for played in unfinished.iter_mut().filter(|it| it.heading.game_id() == game) {
            played.has_diverged = entries.len() - needless.len() > 1;
            played.has_diverged.then(|| tell_of_divergence(&game));
        }
    }
    results.sort_by_key(|it| Reverse(it.entry.created));
    unfinished.sort_by_key(|it| Reverse(it.entry.updated));
    SavedGames { results, unfinished }
}

/// Given the records of one game, deletes those in progress that another continues, and returns their keys. `None` if
/// there is nothing to compare.
async fn retire_continued(entries: &[Rc<Entry>]) -> Option<Vec<Key>> {
    let mut records = Vec::new();
    for entry in Some(entries).filter(|entries| entries.len() > 1)? {
        records.push((entry.key.clone(), body_of(entry).await?));
    }
    lazy_future!(records: Vec<(Key, Body)> => Vec<Key>, retire_among(&records)).await
}

fn retire_among(records: &[(Key, Body)]) -> Vec<Key> {
    let lines = records.iter().filter_map(|(key, body)| Some((key.clone(), (KINDS.get(&key.kind)?.line)(body)?)));
    let (copies, results): (Vec<(Key, PlayedLine)>, Vec<_>) =
        lines.partition(|(key, _)| KINDS.policy(&key.kind) == Policy::GameInProgress);
    let stored = |key: &Key| {
        let (key, body) = records.iter().find(|record| record.0 == *key)?;
        Some(StoredCopy { key: key.clone(), fingerprint: body.fingerprint() })
    };
    let retire = |(key, line): &(Key, PlayedLine)| {
        let (copy, successor) = (stored(key)?, stored(superseder((key, line), &copies, &results)?)?);
        let records = state::records();
        // Another tab may have been quicker, and whatever is left is found again.
        spawn_forever(async move { _ = records.retire_game(&copy, &successor).await });
        Some(key.clone())
    };
    copies.iter().filter_map(retire).collect()
}

fn tell_of_divergence(game: &str) {
    let told = WebStorage::Device.get(TOLD_MEMO).unwrap_or_default();
    if told.lines().all(|known| known != game) {
        let latest: Vec<_> = [game].into_iter().chain(told.lines()).take(MAX_TOLD).collect();
        WebStorage::Device.set(TOLD_MEMO, Some(&latest.join("\n")));
        toast::notice(msg::game_diverged()).precious().show();
    }
}

#[component]
pub fn DivergedBadge() -> Element {
    rsx! { span { class: "badge warn", title: msg::game_diverged(), Icon { glyph: Glyph::SWAP } {msg::badge_diverged()} } }
}
