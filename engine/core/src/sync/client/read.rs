//! Reading a device's records.

use super::slot::Slot;
use super::{Access, ClientError, Disk, Replica, Space};
use crate::record::{Content, Key};
use crate::sync::wire::Problem;

/// How far the latest change to a record has come.
#[derive(Clone, Debug, PartialEq)]
pub enum Delivery {
    Synced,
    Unsent,
    Refused(Problem),
}

/// A record as the player sees it.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub key: Key,
    /// This is `None` if the record is deleted or has never existed.
    pub content: Option<Content>,
    pub delivery: Delivery,
    /// Whether the record has been made private here, while others may still read it because the server has not been
    /// told.
    pub is_being_withdrawn: bool,
}

/// One step of a walk over all records, in the order of their keys.
#[derive(Clone, Debug)]
pub struct Scan<T> {
    pub found: Vec<T>,
    /// The walk goes on after this key. At the end there is none.
    pub next: Option<Key>,
}

impl From<&Slot> for Record {
    fn from(slot: &Slot) -> Self {
        let delivery = match slot.refusal() {
            Some(problem) => Delivery::Refused(problem.clone()),
            None if slot.is_unsent() => Delivery::Unsent,
            None => Delivery::Synced,
        };
        let is_being_withdrawn = !slot.is_public() && slot.may_be_public_on_server();
        Self { key: slot.key.clone(), content: slot.content().cloned(), delivery, is_being_withdrawn }
    }
}

impl<D: Disk> Replica<D> {
    pub async fn space(&self) -> Result<Space, ClientError> {
        Ok(self.open(Access::Read, None).await?.space)
    }

    pub async fn get(&self, key: &Key) -> Result<Record, ClientError> {
        Ok(self.open(Access::Read, Some(key)).await?.slot(key).await?.into())
    }

    /// Lists the names of a kind's records. It is for kinds of which a player has few.
    pub async fn names(&self, kind: &str) -> Result<Vec<String>, ClientError> {
        let keys = self.open(Access::Read, None).await?.keys_with_prefix(kind, "").await?;
        let live = self.get_many(&keys).await?.into_iter().filter(|record| record.content.is_some());
        Ok(live.map(|record| record.key.name).collect())
    }

    pub async fn get_many(&self, keys: &[Key]) -> Result<Vec<Record>, ClientError> {
        let mut transaction = self.open(Access::Read, None).await?;
        transaction.load(keys).await?;
        let mut records = Vec::with_capacity(keys.len());
        for key in keys {
            records.push(transaction.slot(key).await?.into());
        }
        Ok(records)
    }

    /// Reads the next records after a key, deleted ones included.
    pub async fn scan(&self, after: Option<&Key>) -> Result<Scan<Record>, ClientError> {
        self.walk(after, |slot, found| found.push(slot.into())).await
    }

    /// Reads the next records for an export. Besides the live records, it includes any hidden version that waits to be
    /// merged, which an import would keep as a conflict copy.
    pub async fn scan_for_export(&self, after: Option<&Key>) -> Result<Scan<(Key, Content)>, ClientError> {
        self.walk(after, |slot, found| {
            let hidden = slot.merges.iter().rev().skip(1).filter_map(|merge| merge.version.content.as_ref());
            found.extend(slot.content().into_iter().chain(hidden).map(|content| (slot.key.clone(), content.clone())));
        })
        .await
    }

    async fn walk<T>(&self, after: Option<&Key>, visit: fn(&Slot, &mut Vec<T>)) -> Result<Scan<T>, ClientError> {
        let mut transaction = self.open(Access::Read, None).await?;
        let run = transaction.next_keys(after).await?;
        let mut found = Vec::with_capacity(run.keys.len());
        for key in &run.keys {
            visit(transaction.slot(key).await?, &mut found);
        }
        Ok(Scan { found, next: run.next })
    }
}
