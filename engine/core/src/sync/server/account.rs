//! An account's latest revisions, and how much of its limits it uses.

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::record::{Content, Key, Kinds, MAX_BODY_BYTES, WITHDRAWAL_KIND};
use crate::sync::version::same_content;
use crate::sync::{Rev, Version, is_default};

/// An account remembers this many terms. A device that has been away for more merges once, as it does after a restore.
const MAX_TERMS: usize = 256;
/// Each record counts this much besides its texts, so that tombstones are bounded too.
const ROW_BYTES: u64 = 128;
/// Withdrawals, and nothing else, may exceed an account's limit by this much.
const SPARE_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub body_bytes: usize,
    pub push_changes: usize,
    pub account_bytes: u64,
    pub account_records: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { body_bytes: MAX_BODY_BYTES, push_changes: 5_000, account_bytes: 512 << 20, account_records: 200_000 }
    }
}

/// What the server knows while it handles one request.
#[derive(Clone, Copy, Debug)]
pub struct Server<'a> {
    /// The epoch is new on an empty database and after a restore.
    pub epoch: &'a str,
    /// The term is random, and differs for every account and every run of the server.
    pub term: u64,
    pub now: Millis,
    pub kinds: Kinds,
    pub limits: Limits,
}

/// Reading a larger record takes about as long as reading a whole page of ordinary ones.
const LARGE_RECORD_BYTES: u64 = 512 << 10;

/// The part of an account that sync reads and writes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AccountState {
    /// This lists the last write of each term, oldest first.
    history: Vec<Rev>,
    /// This counts the changes to the account's mailbox.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mail: u64,
    pub records: u64,
    pub bytes: u64,
    /// Earlier versions and the trash take this much. They may use the room that live records leave.
    #[serde(default)]
    pub history_bytes: u64,
    /// Whether nothing of the account is shown to others, because a restore may have undone a withdrawal.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_held: bool,
    /// No record that was written after this position in the log is large.
    #[serde(default, skip_serializing_if = "is_default")]
    pub last_large_write: u64,
}

impl AccountState {
    /// The term is a part of this, so that each device looks at its mailbox after a restart. The deadlines have then
    /// moved, and the server may have lost something.
    pub fn mail_head(&self, term: u64) -> Option<Rev> {
        (self.mail > 0).then_some(Rev { term, count: self.mail })
    }

    /// Returns the revision of the latest write.
    pub fn head(&self) -> Rev {
        self.history.last().copied().unwrap_or_default()
    }

    /// Whether this server has all that a client says it has seen. Besides a restore, this notices
    /// a database file that was put back from a copy, which keeps its epoch.
    pub(super) fn has_all_seen_by_client(
        &self,
        server: &Server,
        epoch: Option<&str>,
        points: [Option<Rev>; 2],
    ) -> bool {
        let known = |point: Rev| point == Rev::default() || self.history.iter().any(|end| end.covers(point));
        epoch.is_none_or(|epoch| epoch == server.epoch) && points.into_iter().flatten().all(known)
    }

    /// Returns the revision that the next write will have.
    pub(super) fn next_rev(&self, server: &Server) -> Rev {
        Rev { term: server.term, count: self.head().count + 1 }
    }

    /// Counts a write that replaces `old` with `new`. If there is no room, it changes nothing and returns false. A
    /// delete, or a write that takes no more room, always fits, so that a full account can be emptied. So does a write
    /// that keeps the body and is private, so that a full account can withdraw a record.
    pub(super) fn count_write(&mut self, server: &Server, key: &Key, old: Option<&Version>, new: &Version) -> bool {
        let (old_records, old_bytes) = cost(key, old);
        let (new_records, new_bytes) = cost(key, Some(new));
        let records = self.records.saturating_sub(old_records) + new_records;
        let bytes = self.bytes.saturating_sub(old_bytes) + new_bytes;
        let is_over = records > self.records.max(server.limits.account_records)
            || bytes > self.bytes.max(server.limits.account_bytes);
        let hidden = |old: &Version| old.content.clone().map(Content::into_private);
        let only_hides = || old.is_some_and(|old| same_content(hidden(old).as_ref(), new.content.as_ref()));
        let fits_withdrawal =
            key.kind == WITHDRAWAL_KIND && bytes <= server.limits.account_bytes.saturating_add(SPARE_BYTES);
        if is_over && records >= self.records && !only_hides() && !fits_withdrawal {
            return false;
        }
        let head = self.next_rev(server);
        self.history.pop_if(|last| last.term == head.term);
        self.history.push(head);
        self.history.drain(..self.history.len().saturating_sub(MAX_TERMS));
        self.records = records;
        self.bytes = bytes;
        if new_bytes > LARGE_RECORD_BYTES {
            self.last_large_write = head.count;
        }
        true
    }

    /// A withdrawn publication is remembered for good, so it counts against the account as a tombstone does.
    pub(super) fn count_withdrawal(&mut self) {
        const PUBLICATION_BYTES: u64 = 32;
        self.bytes += PUBLICATION_BYTES;
    }

    /// Invalidates every cursor given out so far. A restore needs this, since a cursor does not name its epoch.
    pub fn start_new_epoch(&mut self, term: u64) {
        self.history = vec![Rev { term, count: self.head().count }];
    }
}

/// Returns how many records and how many bytes a version counts for.
fn cost(key: &Key, version: Option<&Version>) -> (u64, u64) {
    let Some(version) = version else { return (0, 0) };
    (version.content.is_some().into(), ROW_BYTES + (key.name.len() + version.bytes()) as u64)
}
