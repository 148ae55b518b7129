//! Games as records: one for each game in progress on each device, and one for its result, which retires them all.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::listing::Entry;
use tessera_app::platform::memo::Memo;
use tessera_app::platform::{page, random_id};
use tessera_app::storage::Records;
use tessera_engine::record::{Body, Key, Visibility};
use tessera_engine::sync::client::Draft;
use tessera_engine::sync::to_json;

use super::actions::{self, change};
use super::catalogue::use_catalogue;
use crate::shell::rest::later;
use crate::shell::state;
use crate::text::msg;

/// A game in progress is named by the game's id, this, and the device's.
const DEVICE_MARK: char = '@';

/// What a body says of its game.
pub trait GameRecord: Clone + 'static {
    const RESULT: &str;
    /// A game that is too short to be left unfinished has no such kind, and needs only `read`.
    const IN_PROGRESS: &str = "";

    fn read(body: &Body) -> Option<Self>;

    fn game_id(&self) -> &str {
        ""
    }

    /// Of two records of one game, the one with more is continued.
    fn progress(&self) -> (u32, u32) {
        (0, 0)
    }
}

#[derive(Clone, PartialEq)]
pub struct Played<H> {
    pub entry: Rc<Entry>,
    pub heading: H,
}

#[derive(Clone, PartialEq)]
pub struct Shelf<H> {
    /// Whose records these are.
    pub space: String,
    /// The latest first.
    pub results: Vec<Played<H>>,
    /// For each game that has no result, the record of the device that got furthest.
    pub unfinished: Vec<Played<H>>,
}

/// A record's body. Only small ones are kept with their entries.
pub async fn body_of(entry: &Entry) -> Option<Body> {
    match entry.body.clone() {
        Some(body) => Some(body),
        None => Some(state::reader().get(&entry.key).await.ok()?.content?.body),
    }
}

/// Keeps a shelf up to date for as long as the component is there. It is `None` until the records have been read.
pub fn use_shelf<H: GameRecord>(shelf: &'static GlobalSignal<Option<Shelf<H>>>) {
    let catalogue = use_catalogue();
    use_hook(Shelf::<H>::recover_unsaved);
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
        let read = Shelf::read(entries, known).await;
        *shelf.write() = Some(read);
    });
}

fn draft(kind: &str, name: String, body: Body, title: Option<String>) -> Draft {
    Draft { key: Key { kind: kind.into(), name }, body, visibility: None, title, loaded: None }
}

impl<H: GameRecord> Shelf<H> {
    /// `known` has what was read before, by the bodies' fingerprints.
    async fn read(entries: Vec<Rc<Entry>>, mut known: BTreeMap<u64, H>) -> Self {
        let (space, mut results, mut unfinished) = (state::SPACE.peek().id.clone(), Vec::new(), Vec::new());
        let mut busy_since = page::clock();
        for (index, entry) in entries.into_iter().enumerate() {
            if index % 64 == 63 {
                page::breathe(&mut busy_since).await;
            }
            let heading = match known.remove(&entry.fingerprint.0) {
                Some(heading) => Some(heading),
                None => body_of(&entry).await.and_then(|body| H::read(&body)),
            };
            let list = if entry.key.kind == H::RESULT { &mut results } else { &mut unfinished };
            list.extend(heading.map(|heading| Played { entry, heading }));
        }
        results.sort_by_key(|it| Reverse(it.entry.created));
        unfinished.sort_by_key(|it| Reverse(it.heading.progress()));
        let (finished, mut seen): (BTreeSet<_>, _) =
            (results.iter().map(|it| it.heading.game_id()).collect(), BTreeSet::new());
        unfinished.retain(|it| seen.insert(it.heading.game_id().to_owned()));
        unfinished
            .extract_if(.., |it| finished.contains(it.heading.game_id()))
            .for_each(|it| Self::retire(it.heading.game_id().into()));
        unfinished.sort_by_key(|it| Reverse(it.entry.updated));
        Self { space, results, unfinished }
    }

    fn unsaved_memo() -> String {
        format!("{}-unsaved", H::RESULT)
    }

    /// `may_be_last` is for when the page may close before IndexedDB has answered. Web storage takes a copy at once.
    pub fn keep_progress(game: &str, body: Body, title: String, may_be_last: bool) {
        let device = Memo::Device.get("device").unwrap_or_else(random_id);
        Memo::Device.set("device", Some(&device));
        let draft = draft(H::IN_PROGRESS, format!("{game}{DEVICE_MARK}{device}"), body, Some(title));
        let unsaved =
            may_be_last.then(|| to_json(&(&state::SPACE.peek().id, &draft.key.name, &draft.title, &draft.body)));
        Memo::Tab.set(&Self::unsaved_memo(), unsaved.as_deref());
        spawn_forever(async move {
            if actions::store(draft).await.is_some() && Memo::Tab.get(&Self::unsaved_memo()) == unsaved {
                Self::forget_unsaved();
            }
        });
    }

    pub fn forget_unsaved() {
        Memo::Tab.set(&Self::unsaved_memo(), None);
    }

    /// Stores what a reload has kept from being stored.
    fn recover_unsaved() {
        let unsaved = Memo::Tab.take(&Self::unsaved_memo());
        let unsaved =
            unsaved.and_then(|json| serde_json::from_str::<(String, String, Option<String>, Body)>(&json).ok());
        if let Some((_, name, title, body)) = unsaved.filter(|it| it.0 == state::SPACE.peek().id) {
            let draft = draft(H::IN_PROGRESS, name, body, title);
            later!(draft: Draft => _ = spawn_forever(async { drop(actions::store(draft).await) }));
        }
    }

    /// Stores a finished game under a name. Only then do its records in progress go.
    pub fn keep_result(name: String, game: String, body: Body, title: String, visibility: Option<Visibility>) {
        spawn_forever(async move {
            let stored = actions::store(Draft { visibility, ..draft(H::RESULT, name, body, Some(title)) }).await;
            if stored.is_some() && !H::IN_PROGRESS.is_empty() {
                Self::retire(game);
            }
        });
    }

    /// Deletes every device's record of a game in progress.
    pub fn retire(game: String) {
        let start = Key { kind: H::IN_PROGRESS.into(), name: format!("{game}{DEVICE_MARK}") };
        later!(start: Key => delete_all(start));
    }
}

/// Deletes every device's record of an unfinished game, and offers to put back the one that was shown.
pub fn discard<H: GameRecord>(Played { entry, heading }: Played<H>) {
    let key = entry.key.clone();
    change(
        async move |records| records.delete(&key, entry.fingerprint).await.map(|content| (entry, content)),
        move |(entry, content), records| {
            Shelf::<H>::retire(heading.game_id().into());
            actions::offer_undo(msg::deleted(&entry.label), records, entry.key.clone(), content);
        },
    );
}

/// Deletes the records whose names begin as this one does.
fn delete_all(start: Key) {
    let work = async move |records: &Records| {
        let is_of_game = |key: &Key| key.kind == start.kind && key.name.starts_with(&start.name);
        let mut after = Some(start.clone());
        while let Some(key) = after.take().filter(is_of_game) {
            let scan = records.scan(Some(&key)).await?;
            let found = scan.found.iter().filter(|it| is_of_game(&it.key));
            for (key, content) in found.filter_map(|it| Some((&it.key, it.content.as_ref()?))) {
                // Another tab may have been quicker, and whatever is left is found again.
                let _ = records.delete(key, content.body.fingerprint()).await;
            }
            after = scan.next;
        }
        Ok(())
    };
    change(work, |(), _| {});
}
