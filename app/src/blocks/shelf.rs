//! The player's games as records. Bests and history are worked out from the results, and never stored.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::listing::Entry;
use tessera_app::platform::memo::Memo;
use tessera_app::platform::random_id;
use tessera_engine::blocks::{Mode, Recording, Replay};
use tessera_engine::record::blocks::{self, Heading, IN_PROGRESS, RESULT};
use tessera_engine::record::{Body, Key, Visibility};
use tessera_engine::sync::client::Draft;
use tessera_engine::sync::to_json;

use super::words;
use crate::records::actions::{self, change};
use crate::records::catalogue::use_catalogue;
use crate::settings::preferences::LEADERBOARDS;
use crate::shell::state;
use crate::text::msg;

/// A game in progress is named by the game's id, this, and the device's.
pub const DEVICE_MARK: char = '@';
const UNSAVED_MEMO: &str = "blocks-unsaved";

#[derive(Clone, PartialEq)]
pub struct Played {
    pub entry: Rc<Entry>,
    pub heading: Heading,
}

#[derive(Clone, Default, PartialEq)]
pub struct Shelf {
    /// The latest first.
    pub results: Vec<Played>,
    /// For each game that has no result, the record of the device that got furthest.
    pub unfinished: Vec<Played>,
}

pub static SHELF: GlobalSignal<Option<Shelf>> = Signal::global(|| None);

impl Shelf {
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
            .filter_map(|it| Some((it.heading.standing()?.order, it.entry.created, it)))
            .min_by_key(|it| (it.0, it.1))
            .map(|it| it.2)
    }
}

async fn heading_of(entry: &Entry) -> Option<Heading> {
    thread_local!(static KNOWN: RefCell<BTreeMap<u64, Heading>> = const { RefCell::new(BTreeMap::new()) });
    if let Some(known) = KNOWN.with_borrow(|known| known.get(&entry.fingerprint.0).cloned()) {
        return Some(known);
    }
    let body = match entry.body.clone() {
        Some(body) => body,
        None => state::records().get(&entry.key).await.ok()?.content?.body,
    };
    let heading = blocks::heading(&body).ok()?;
    if entry.key.kind == RESULT.id {
        KNOWN.with_borrow_mut(|known| known.insert(body.fingerprint().0, heading.clone()));
    }
    Some(heading)
}

/// Keeps [`SHELF`] up to date for as long as the component is there.
pub fn use_shelf() {
    let catalogue = use_catalogue();
    use_hook(|| spawn_forever(recover_unsaved()));
    use_resource(move || async move {
        let is_ours = |entry: &&Rc<Entry>| [RESULT.id, IN_PROGRESS.id].contains(&entry.key.kind.as_str());
        let entries: Option<Vec<_>> =
            catalogue.read().as_ref().map(|it| it.entries().filter(is_ours).cloned().collect());
        let Some(entries) = entries else { return *SHELF.write() = None };
        let mut shelf = Shelf::default();
        for entry in entries {
            let list = if entry.key.kind == RESULT.id { &mut shelf.results } else { &mut shelf.unfinished };
            list.extend(heading_of(&entry).await.map(|heading| Played { entry, heading }));
        }
        shelf.results.sort_by_key(|it| Reverse(it.entry.created));
        shelf.unfinished.sort_by_key(|it| {
            (it.heading.game.clone(), Reverse((it.heading.summary.duration_ms, it.heading.summary.pieces)))
        });
        shelf.unfinished.dedup_by_key(|it| it.heading.game.clone());
        let has_result =
            |game: &mut Played| shelf.results.iter().any(|result| result.heading.game == game.heading.game);
        shelf.unfinished.extract_if(.., has_result).for_each(|game| retire(game.heading.game));
        shelf.unfinished.sort_by_key(|it| Reverse(it.entry.updated));
        *SHELF.write() = Some(shelf);
    });
}

pub async fn replay_of(played: &Played) -> Option<Replay> {
    Some(blocks::decode(&state::records().get(&played.entry.key).await.ok()?.content?.body).ok()?.1)
}

fn draft(kind: &str, name: String, game: &str, recording: &Recording, title: String) -> Draft {
    let body = blocks::encode(game, &recording.replay(), recording.game());
    Draft { key: Key { kind: kind.into(), name }, body, visibility: None, title: Some(title), loaded: None }
}

/// `may_be_last` is for when the page may close before IndexedDB has answered. Web storage takes a copy at once.
pub fn keep_progress(game: &str, recording: &Recording, may_be_last: bool) {
    let device = Memo::Device.get("device").unwrap_or_else(random_id);
    Memo::Device.set("device", Some(&device));
    let title = msg::blocks_in_progress(words::mode(recording.game().mode()));
    let draft = draft(IN_PROGRESS.id, format!("{game}{DEVICE_MARK}{device}"), game, recording, title);
    let unsaved = may_be_last.then(|| to_json(&(&state::SPACE.peek().id, &draft.key.name, &draft.title, &draft.body)));
    Memo::Tab.set(UNSAVED_MEMO, unsaved.as_deref());
    spawn_forever(async move {
        if actions::store(draft).await.is_some() && Memo::Tab.get(UNSAVED_MEMO) == unsaved {
            forget_unsaved();
        }
    });
}

pub fn forget_unsaved() {
    Memo::Tab.set(UNSAVED_MEMO, None);
}

/// Stores what a reload has kept from being stored.
async fn recover_unsaved() {
    let unsaved = Memo::Tab
        .take(UNSAVED_MEMO)
        .and_then(|json| serde_json::from_str::<(String, String, Option<String>, Body)>(&json).ok());
    if let Some((_, name, title, body)) = unsaved.filter(|it| it.0 == state::SPACE.peek().id) {
        actions::store(Draft {
            key: Key { kind: IN_PROGRESS.id.into(), name },
            body,
            visibility: None,
            title,
            loaded: None,
        })
        .await;
    }
}

/// Stores a finished game under a name. One that beats the player's public ones joins them, if that was asked for.
pub fn keep_result(name: String, game: String, recording: &Recording, is_best_public: bool) {
    let mode = recording.game().mode();
    let title = format!("{} {}", words::mode(mode), words::outcome(mode, recording.game().summary()));
    let visibility = (is_best_public && mode != Mode::Zen && LEADERBOARDS.get() == "on").then_some(Visibility::Public);
    let draft = Draft { visibility, ..draft(RESULT.id, name, &game, recording, title) };
    spawn_forever(async move {
        if actions::store(draft).await.is_some() {
            retire(game);
        }
    });
}

/// Deletes every device's record of a game in progress.
pub fn retire(game: String) {
    let start = Key { kind: IN_PROGRESS.id.into(), name: format!("{game}{DEVICE_MARK}") };
    let work = async move |records: &tessera_app::storage::Records| {
        let is_of_game = |key: &Key| key.kind == start.kind && key.name.starts_with(&start.name);
        let mut after = Some(start.clone());
        while let Some(key) = after.take().filter(is_of_game) {
            let scan = records.scan(Some(&key)).await?;
            for (key, content) in scan
                .found
                .iter()
                .filter(|it| is_of_game(&it.key))
                .filter_map(|it| Some((&it.key, it.content.as_ref()?)))
            {
                // Another tab may have been quicker, and whatever is left is found again.
                let _ = records.delete(key, content.body.fingerprint()).await;
            }
            after = scan.next;
        }
        Ok(())
    };
    change(work, |(), _| {});
}

/// Makes the best result of each ranked mode public, for a player who has just opted in.
pub fn publish_bests(today: u64) {
    let shelf = SHELF.peek();
    let modes = Mode::ALL.into_iter().filter(|&mode| mode != Mode::Zen);
    for best in modes
        .filter_map(|mode| shelf.as_ref()?.best(mode, today))
        .filter(|it| it.entry.visibility == Visibility::Private)
    {
        let entry = best.entry.clone();
        change(
            async move |records| records.set_visibility(&entry.key, entry.fingerprint, Visibility::Public).await,
            |(), _| {},
        );
    }
}
