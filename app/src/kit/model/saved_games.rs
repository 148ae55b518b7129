//! A game's records as its screens list them: the results, and the lines that can be continued.

use std::rc::Rc;

use tessera_core::record::{Body, Key, Kinds, PlayedLine, Policy, superseder};
use tessera_core::sync::client::StoredCopy;

use super::listing::Entry;

/// What a list needs to know of a saved game. Each game has such a type, and reads it from a record's body.
pub trait GameRecord: Clone + 'static {
    const RESULT: &str;
    /// A game that is too short to be left unfinished has no such kind, and needs only `read`.
    const IN_PROGRESS: &str = "";

    fn read(body: &Body) -> Option<Self>;

    fn game_id(&self) -> &str {
        ""
    }
}

#[derive(Clone, PartialEq)]
pub struct SavedGame<H> {
    pub entry: Rc<Entry>,
    pub heading: H,
    /// Whether the same game was also played on in another way, which has a record of its own.
    pub has_diverged: bool,
}

impl<H: GameRecord> SavedGame<H> {
    pub fn copy(&self) -> StoredCopy {
        StoredCopy { key: self.entry.key.clone(), fingerprint: self.entry.fingerprint }
    }

    pub fn is_result(&self) -> bool {
        self.entry.key.kind == H::RESULT
    }
}

#[derive(Clone, PartialEq)]
pub struct SavedGames<H> {
    /// The finished games, the latest first.
    pub results: Vec<SavedGame<H>>,
    /// The games in progress that no other record continues, the latest first.
    pub unfinished: Vec<SavedGame<H>>,
}

impl<H: GameRecord> SavedGames<H> {
    /// The results and the lines in progress of one game.
    pub fn records_of(&self, game: &str) -> Vec<SavedGame<H>> {
        self.results.iter().chain(&self.unfinished).filter(|it| it.heading.game_id() == game).cloned().collect()
    }
}

/// Given the records of one game, finds each copy in progress that another record continues, and pairs it with that
/// one.
pub fn superseded(records: &[(Key, Body)], kinds: Kinds) -> Vec<(StoredCopy, StoredCopy)> {
    let lines = records.iter().filter_map(|(key, body)| Some((key.clone(), (kinds.get(&key.kind)?.line)(body)?)));
    let (copies, results): (Vec<(Key, PlayedLine)>, Vec<_>) =
        lines.partition(|(key, _)| kinds.policy(&key.kind) == Policy::GameInProgress);
    let stored = |wanted: &Key| {
        let (key, body) = records.iter().find(|(key, _)| key == wanted)?;
        Some(StoredCopy { key: key.clone(), fingerprint: body.fingerprint() })
    };
    let pair = |(key, line): &(Key, PlayedLine)| stored(key).zip(stored(superseder((key, line), &copies, &results)?));
    copies.iter().filter_map(pair).collect()
}
