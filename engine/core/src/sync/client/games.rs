//! Saving games. A save replaces only the copies that it continues, and the one that its screen started from.
//!
//! A game in progress is named `GAME@DEVICE`, so that two devices do not write to one record.

use serde::{Deserialize, Serialize};

use super::space_transaction::SpaceTransaction;
use super::{ClientError, Disk, Replica, StorageError, Transaction};
use crate::Millis;
use crate::record::{Body, BodyError, Content, Fingerprint, Key, MAX_BODY_BYTES, PlayedLine};

/// One version of one record of a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredCopy {
    pub key: Key,
    pub fingerprint: Fingerprint,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameSave {
    /// The kind of the game's records in progress.
    pub kind: String,
    pub device: String,
    pub body: Body,
    pub title: String,
    /// A game that has ended has the key of its result here.
    pub result: Option<Key>,
    /// The screen last loaded or saved this copy. The player has seen it, so moves may be taken back from it.
    pub loaded: Option<StoredCopy>,
}

impl StoredCopy {
    fn of(key: Key, body: &Body) -> Self {
        Self { key, fingerprint: body.fingerprint() }
    }
}

impl<D: Disk> Replica<D> {
    fn line_of(&self, kind: &str, body: &Body) -> Option<PlayedLine> {
        (self.kinds.get(kind)?.line)(body)
    }

    /// Saves a game, and returns the record that holds it now. If a stored copy already continues the game, nothing is
    /// written and that copy is returned.
    pub async fn save_game(&self, save: GameSave, now: Millis) -> Result<StoredCopy, ClientError> {
        let GameSave { kind, device, body, title, result, loaded } = save;
        self.kinds.validate(result.as_ref().map_or(&kind, |key| &key.kind), &body, MAX_BODY_BYTES)?;
        let line = self.line_of(&kind, &body).ok_or_else(|| BodyError::Invalid("it is not a game".into()))?;
        let mut transaction = self.begin_edit(None).await?;
        let prefix = format!("{}@", line.game);

        let mut superseded = Vec::new();
        for key in transaction.keys_with_prefix(&kind, &prefix).await? {
            let Some(content) = transaction.slot(&key).await?.content() else { continue };
            let Some(other) = self.line_of(&kind, &content.body) else { continue };
            let copy = StoredCopy::of(key, &content.body);
            if result.is_none() && other.continues(&line) {
                return Ok(copy);
            } else if line.continues(&other) || loaded.as_ref() == Some(&copy) {
                superseded.push(copy.key);
            }
        }
        let key = match result {
            Some(key) => key,
            None => transaction.key_for_game(&kind, &(prefix + &device), &superseded).await?,
        };
        let saved = StoredCopy::of(key.clone(), &body);
        let stored = transaction.slot(&key).await?.content();
        // A result that is there already has been stored by another tab or device, and may have been retitled since.
        if stored.is_none() || superseded.contains(&key) {
            let created = stored.map_or(now, |content| content.created);
            transaction.stage(&key, Some(Content { created, ..Content::new(body, Some(title), now) })).await?;
        }
        for other in superseded.iter().filter(|other| **other != key) {
            transaction.delete_in_favour_of(other, &key).await?;
        }
        self.commit(transaction).await?;
        Ok(saved)
    }

    /// Deletes a game that has hardly begun, without putting it into the trash.
    pub async fn drop_game(&self, StoredCopy { key, fingerprint }: &StoredCopy) -> Result<(), ClientError> {
        let mut transaction = self.begin_edit(Some(key)).await?;
        transaction.require_unchanged(key, *fingerprint).await?;
        transaction.stage(key, None).await?;
        // The server puts no game into the trash that is marked as moved.
        if let Some(delete) = &mut transaction.slot_mut(key).await?.waiting {
            delete.intent.moved_to = Some(key.name.clone());
        }
        self.commit(transaction).await?;
        Ok(())
    }

    /// Deletes a game in progress that another record continues, if both are still as they were found.
    pub async fn retire_game(&self, copy: &StoredCopy, superseder: &StoredCopy) -> Result<(), ClientError> {
        let mut transaction = self.begin_edit(Some(&copy.key)).await?;
        transaction.require_unchanged(&copy.key, copy.fingerprint).await?;
        transaction.require_unchanged(&superseder.key, superseder.fingerprint).await?;
        transaction.delete_in_favour_of(&copy.key, &superseder.key).await?;
        self.commit(transaction).await?;
        Ok(())
    }
}

impl<T: Transaction> SpaceTransaction<T> {
    /// Picks one of this device's names for a game. It needs several if it holds diverged lines, for example from two
    /// tabs.
    async fn key_for_game(&mut self, kind: &str, stem: &str, superseded: &[Key]) -> Result<Key, StorageError> {
        if let Some(own) = superseded.iter().find(|key| key.name.starts_with(stem)) {
            return Ok(own.clone());
        }
        for number in 1.. {
            let key =
                Key { kind: kind.into(), name: if number == 1 { stem.into() } else { format!("{stem}-{number}") } };
            let slot = self.slot(&key).await?;
            // A delete that has yet to be sent may find that another device has played on under that name.
            if slot.content().is_none() && !slot.has_edits() {
                return Ok(key);
            }
        }
        unreachable!("there are more names for a game than records on a device")
    }
}
