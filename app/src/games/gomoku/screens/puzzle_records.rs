//! Reads and writes the records about puzzles: the player's own puzzles, and the marks on the solved ones.

use std::cmp::Reverse;
use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::now;
use tessera_core::record::{Key, setting};
use tessera_core::sync::client::SaveRequest;
use tessera_gomoku::puzzle::Puzzle;
use tessera_gomoku::record::{self, PUZZLE};

use crate::games::gomoku::model::puzzle_list::{PuzzleList, solved_key};
use crate::games::gomoku::msg;
use crate::kit::change::change;
use crate::kit::model::listing::Entry;
use crate::kit::records::actions;
use crate::kit::records::catalogue::use_catalogue;
use crate::kit::records::progress::body_of;
use crate::kit::session::state::{self, SPACE};

/// Returns whether the puzzle is among the records now.
pub async fn save_puzzle(puzzle: &Puzzle) -> bool {
    let key = Key { kind: PUZZLE.id.into(), name: puzzle.id() };
    if state::records().get(&key).await.is_ok_and(|record| record.content.is_some()) {
        return true;
    }
    let title = Some(msg::gomoku_missed_title(puzzle.length.into()));
    actions::store(SaveRequest { title, ..SaveRequest::new(key, record::encode_puzzle(puzzle)) }).await.is_some()
}

pub fn save_as_solved(id: &str) {
    let request = SaveRequest::new(solved_key(id), setting::encode(&true));
    change(async move |records| records.save(request, now()).await, |_, _| {});
}

async fn read_latest_first(mut entries: Vec<Rc<Entry>>) -> Vec<(String, Puzzle)> {
    entries.sort_by_key(|entry| Reverse(entry.created));
    let mut puzzles = Vec::new();
    for entry in entries {
        if let Some(Ok(puzzle)) = body_of(&entry).await.as_ref().map(record::decode_puzzle) {
            puzzles.push((entry.key.name.clone(), puzzle));
        }
    }
    puzzles
}

/// Returns `None` until the records have been read.
pub fn use_puzzle_list() -> Option<PuzzleList> {
    let catalogue = use_catalogue();
    let own_entries = use_memo(move || {
        let catalogue = catalogue.read();
        Some(catalogue.as_ref()?.entries().filter(|it| it.key.kind == PUZZLE.id).cloned().collect::<Vec<_>>())
    });
    // Reading a puzzle plays its moves, so the list is made again only when the player's own puzzles have changed.
    let unmarked = use_resource(move || async move { Some(PuzzleList::new(read_latest_first(own_entries()?).await)) });
    let marked = use_resource(move || async move {
        // The catalogue leaves the settings out, but the space changes with every write.
        SPACE.read();
        let mut list = unmarked().flatten()?;
        let marks = state::records().get_many(&list.solved_keys()).await.unwrap_or_default();
        list.mark_solved(marks.iter().map(|mark| mark.content.is_some()));
        Some(list)
    });
    marked().flatten()
}
