//! Work on its way into IndexedDB. Web storage takes a copy at once, so a page that closes or crashes before the
//! database has answered loses nothing: the next page to open stores what is left.

use serde::{Deserialize, Serialize};
use tessera_core::json::to_json;
use tessera_core::sync::client::{ClientError, Draft, GameSave};

use super::Records;
use crate::platform::now;
use crate::platform::web_storage::WebStorage;

const PREFIX: &str = "unstored.";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unstored {
    Game(GameSave),
    Draft(Draft),
}

/// One copy in web storage.
pub struct JournalEntry {
    name: String,
    json: String,
}

impl JournalEntry {
    /// Takes the place of the entry that has the same `id`.
    pub fn write(space: &str, id: &str, work: &Unstored) -> Self {
        let (name, json) = (format!("{PREFIX}{space}.{id}"), to_json(work));
        WebStorage::Device.set(&name, Some(&json));
        Self { name, json }
    }

    /// Removes the entry, unless a later one has taken its place.
    pub fn remove(self) {
        if WebStorage::Device.get(&self.name) == Some(self.json) {
            WebStorage::Device.set(&self.name, None);
        }
    }
}

fn names(space: &str) -> Vec<String> {
    WebStorage::Device.names(&format!("{PREFIX}{space}."))
}

/// How many games and drafts of a space the database has yet to take.
pub fn count(space: &str) -> u64 {
    names(space).len() as u64
}

/// Stores what any tab has left for a space. Storing something twice changes nothing.
pub async fn replay(records: &Records, space: &str) -> Result<(), ClientError> {
    for name in names(space) {
        let Some(json) = WebStorage::Device.get(&name) else { continue };
        match serde_json::from_str(&json) {
            Ok(Unstored::Game(save)) => drop(records.save_game(save, now()).await?),
            Ok(Unstored::Draft(draft)) => records.save_draft(&draft).await?,
            // A later version has written it, and will read it.
            Err(_) => continue,
        }
        JournalEntry { name, json }.remove();
    }
    Ok(())
}

pub fn erase(space: &str) {
    for name in names(space) {
        WebStorage::Device.set(&name, None);
    }
}
