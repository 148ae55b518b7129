//! A device's copy of its account's mailbox, with the acts that wait to be sent.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::disk::decode_value;
use super::space_transaction::SpaceTransaction;
use super::{Access, ClientError, Disk, Query, Replica, StorageError, Table, Transaction, Write};
use crate::record::Body;
use crate::sync::mail::ActOutcome;
use crate::together::{Act, Item, ItemKind, Refusal};

/// Something has not gone as the player left it. The notice stays until the player dismisses it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub id: String,
    pub setback: Setback,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Setback {
    Refused(Act, Refusal),
    /// The server has lost this game, and cannot take the device's copy back.
    Lost(Item),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Mailbox {
    pub items: Vec<Item>,
    /// These are in the order in which the player made them.
    pub unsent: Vec<Act>,
    pub notices: Vec<Notice>,
    /// A screen keeps here what only this device knows about an item, under the item's id.
    pub notes: BTreeMap<String, Body>,
}

/// This is the one row of a space that is not an item.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct MailState {
    pub versions: BTreeMap<String, String>,
    pub awaiting: BTreeSet<String>,
    pub unsent: Vec<Act>,
    pub notices: Vec<Notice>,
    #[serde(default)]
    pub notes: BTreeMap<String, Body>,
    /// This counts the replies that have been stored, so that a late one cannot undo a newer one.
    pub replies: u64,
}

impl MailState {
    /// Takes an act out of the queue. One that was refused becomes a notice.
    pub fn settle(&mut self, ActOutcome { id, refusal }: ActOutcome) {
        let act = self.unsent.extract_if(.., |act| act.id == id).next();
        self.notices
            .extend(act.zip(refusal).map(|(act, refusal)| Notice { id, setback: Setback::Refused(act, refusal) }));
    }
}

/// The row of the state has the empty id. No space's id has a slash.
pub(super) fn row_name(space: &str, item_id: &str) -> String {
    format!("{space}/{item_id}")
}

pub(super) fn erase(space: &str) -> Write {
    Write::Delete { table: Table::Mailbox, first: row_name(space, ""), last: row_name(space, "\u{ffff}") }
}

impl<T: Transaction> SpaceTransaction<T> {
    pub(super) async fn mail_state(&self) -> Result<MailState, StorageError> {
        let rows = self.read(Query::row(Table::Mailbox, &row_name(&self.space.id, ""))).await?;
        Ok(decode_value(&rows)?.unwrap_or_default())
    }

    pub(super) async fn mail_item(&self, id: &str) -> Result<Option<Item>, StorageError> {
        decode_value(&self.read(Query::row(Table::Mailbox, &row_name(&self.space.id, id))).await?)
    }

    pub(super) fn put_mail_state(&mut self, state: &MailState) {
        let is_answered = |id: &String| state.unsent.iter().any(|act| act.answers.as_ref() == Some(id));
        self.space.totals.acts = state.unsent.len() as u64;
        self.space.mail.awaiting = state.awaiting.iter().filter(|id| !is_answered(id)).count() as u64;
        self.space.mail.notices = state.notices.len() as u64;
        self.space.mail.changes += 1;
        self.other_writes.push(Write::value(Table::Mailbox, row_name(&self.space.id, ""), state));
    }
}

impl<D: Disk> Replica<D> {
    /// Reads the mailbox without its runs, which may be large.
    pub async fn mailbox(&self) -> Result<Mailbox, ClientError> {
        self.mailbox_before(ItemKind::Run.prefix()).await
    }

    pub async fn whole_mailbox(&self) -> Result<Mailbox, ClientError> {
        self.mailbox_before("\u{ffff}").await
    }

    async fn mailbox_before(&self, end: &str) -> Result<Mailbox, ClientError> {
        let transaction = self.open(Access::Read, None).await?;
        let MailState { unsent, notices, notes, .. } = transaction.mail_state().await?;
        let query = Query::range(Table::Mailbox, row_name(&self.space, " "), row_name(&self.space, end), u32::MAX);
        let rows = transaction.read(query).await?;
        let items = rows.chunks(1).filter_map(|row| decode_value(row).transpose()).collect::<Result<_, _>>()?;
        Ok(Mailbox { items, unsent, notices, notes })
    }

    pub async fn mail_item(&self, id: &str) -> Result<Option<Item>, ClientError> {
        Ok(self.open(Access::Read, None).await?.mail_item(id).await?)
    }

    /// Queues an act. An answer that only repeats the last act, as after a double tap, is left out.
    pub async fn act(&self, act: Act) -> Result<(), ClientError> {
        let mut transaction = self.open(Access::Write, None).await?;
        if transaction.space.login.is_none() {
            return Err(ClientError::LoggedOut);
        }
        let mut state = transaction.mail_state().await?;
        if act.answers.is_none() || state.unsent.last().is_none_or(|last| last.action != act.action) {
            state.unsent.push(act);
            transaction.space.edits += 1;
            transaction.put_mail_state(&state);
        }
        self.commit(transaction).await.map(drop)
    }

    /// Keeps a note for as long as its item is in the mailbox. Screens are not told of it.
    pub async fn keep_note(&self, item_id: &str, note: Body) -> Result<(), ClientError> {
        let transaction = self.open(Access::Write, None).await?;
        let mut state = transaction.mail_state().await?;
        if state.versions.contains_key(item_id) {
            state.notes.insert(item_id.into(), note);
        }
        let write = Write::value(Table::Mailbox, row_name(&self.space, ""), &state);
        Ok(transaction.finish().0.commit(vec![write], None).await?)
    }

    pub async fn dismiss_notice(&self, id: &str) -> Result<(), ClientError> {
        let mut transaction = self.open(Access::Write, None).await?;
        let mut state = transaction.mail_state().await?;
        state.notices.retain(|notice| notice.id != id);
        transaction.put_mail_state(&state);
        self.commit(transaction).await.map(drop)
    }
}
