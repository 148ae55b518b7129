//! Applies a push to one account, exactly once.

use serde::{Deserialize, Serialize};

use super::check::{CheckedChange, CheckedPush, Proposal};
use super::decide::{EditDecision, MergeDecision, decide_edit, decide_merge};
use super::{AccountState, Server};
use crate::digest::digest;
use crate::record::{Content, Key, Visibility};
use crate::sync::wire::{Outcome, Problem, PushReply, Status, code};
use crate::sync::{Rev, Version};

/// Everyone's writes wait while a push runs, and a short change can name a very large record.
const MAX_READ_BYTES: usize = 32 << 20;

/// One account's stored data, inside one transaction.
pub trait Ledger {
    type Error;

    fn record(&mut self, key: &Key) -> Result<Option<Version>, Self::Error>;
    /// Stores a version, which pulls will find at `position` and nowhere earlier.
    fn put_record(&mut self, key: &Key, version: &Version, position: u64) -> Result<(), Self::Error>;
    fn receipt(&mut self, client: &str, seq: u64) -> Result<Option<Receipt>, Self::Error>;
    fn put_receipt(&mut self, client: &str, receipt: &Receipt) -> Result<(), Self::Error>;
    /// Forgets a client's receipts up to `seq`. Returns the highest number ever forgotten, or 0.
    fn settle(&mut self, client: &str, seq: u64) -> Result<u64, Self::Error>;
}

/// Remembers the outcome of a change, to give it again if the change is repeated.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receipt {
    pub digest: u64,
    pub outcome: Outcome,
}

/// Only after `Storage` must the transaction be dropped. With `AccountFull` and `TooMuchWork`, the
/// changes before the one that did not fit have been applied, and have receipts.
#[derive(Debug, thiserror::Error)]
pub enum PushError<E> {
    #[error("this server lacks history that the client has seen; it may have been restored")]
    EpochMismatch,
    #[error("the push touches more than {MAX_READ_BYTES} bytes of stored records; send fewer changes at once")]
    TooMuchWork,
    #[error("{0}")]
    AccountFull(String),
    #[error(transparent)]
    Storage(#[from] E),
}

/// Handles a push. The caller commits `account` with the ledger, and answers only after that.
pub fn push<L: Ledger>(
    server: &Server,
    account: &mut AccountState,
    ledger: &mut L,
    CheckedPush(request): CheckedPush,
) -> Result<PushReply, PushError<L::Error>> {
    if !account.knows(server, request.epoch.as_deref(), [request.seen, request.cursor]) {
        return Err(PushError::EpochMismatch);
    }
    // The cursor may skip this push only if the client knows, or is about to be told, all of it.
    let mut in_step = request.cursor.unwrap_or_default().count == account.head().count;
    let forgotten = ledger.settle(&request.client, request.settled)?;
    let mut writer = Writer { server, account, ledger, client: &request.client, read_bytes: 0 };
    let mut results = Vec::with_capacity(request.changes.len());
    for change in request.changes {
        let (seq, digest) = (change.seq, change.digest);
        let outcome = match writer.ledger.receipt(&request.client, seq)? {
            Some(receipt) if receipt.digest == digest => receipt.outcome,
            Some(_) => reused(seq),
            None if forgotten > 0 && seq <= forgotten => reused(seq),
            None => {
                let outcome = match writer.apply(change) {
                    Err(PushError::AccountFull(message)) if request.defer => {
                        Outcome::refused(seq, Status::Deferred, Problem { code: code::ACCOUNT_FULL.into(), message })
                    }
                    other => other?,
                };
                let receipt = Receipt { digest, outcome };
                writer.ledger.put_receipt(&request.client, &receipt)?;
                receipt.outcome
            }
        };
        in_step &= outcome.status == Status::Applied;
        results.push(outcome);
    }
    let head = account.head();
    Ok(PushReply { epoch: server.epoch.into(), head, cursor: in_step.then_some(head), results })
}

/// Adds a record that the server itself has made, unless its name is in use.
pub fn grant<L: Ledger>(
    server: &Server,
    account: &mut AccountState,
    ledger: &mut L,
    key: &Key,
    content: Content,
) -> Result<(), PushError<L::Error>> {
    Writer { server, account, ledger, client: "", read_bytes: 0 }.edit(0, key, None, true, Some(content)).map(drop)
}

/// Makes a public record private, as an edit that its owner's devices will pull. Returns whether it was public.
pub fn unpublish<L: Ledger>(
    server: &Server,
    account: &mut AccountState,
    ledger: &mut L,
    key: &Key,
) -> Result<bool, PushError<L::Error>> {
    let head = ledger.record(key)?.and_then(|head| Some((head.rev, head.content?)));
    let Some((rev, content)) = head.filter(|head| head.1.visibility == Visibility::Public) else { return Ok(false) };
    let private = Some(Content { visibility: Visibility::Private, ..content });
    Writer { server, account, ledger, client: "", read_bytes: 0 }.edit(0, key, Some(rev), false, private).map(|_| true)
}

fn reused(seq: u64) -> Outcome {
    let message = format!("this client has already used the number {seq}");
    Outcome::refused(seq, Status::Rejected, Problem { code: code::SEQUENCE_REUSED.into(), message })
}

struct Writer<'a, L> {
    server: &'a Server<'a>,
    account: &'a mut AccountState,
    ledger: &'a mut L,
    client: &'a str,
    read_bytes: usize,
}

type Applied<L> = Result<Outcome, PushError<<L as Ledger>::Error>>;

impl<L: Ledger> Writer<'_, L> {
    fn apply(&mut self, CheckedChange { seq, verdict, .. }: CheckedChange) -> Applied<L> {
        match verdict {
            _ if self.read_bytes > MAX_READ_BYTES => Err(PushError::TooMuchWork),
            Ok((key, Proposal::Edit { base, if_absent, content })) => self.edit(seq, &key, base, if_absent, content),
            Ok((key, Proposal::Merge(offered))) => self.merge(seq, &key, offered),
            Err(problem) => Ok(Outcome::refused(seq, Status::Rejected, problem)),
        }
    }

    fn edit(
        &mut self,
        seq: u64,
        key: &Key,
        base: Option<Rev>,
        if_absent: bool,
        content: Option<Content>,
    ) -> Applied<L> {
        let mut new = Version { rev: self.account.next(self.server), ancestry: Vec::new(), content };
        let Some(head) = self.read(key)? else {
            return self.write(seq, Status::Applied, key, None, &new);
        };
        if if_absent && head.content.is_some() {
            return Ok(Outcome::stored(seq, Status::Conflict, &head));
        }
        match decide_edit(self.server.kinds.policy(&key.kind), &head, base, new.content.as_ref()) {
            EditDecision::Replace => {
                if let (Some(edit), Some(stored)) = (&mut new.content, &head.content) {
                    edit.created = stored.created;
                    edit.updated = edit.updated.max(stored.created);
                }
                self.write(seq, Status::Applied, key, Some(&head), &new.superseding(&head))
            }
            EditDecision::Agree => Ok(Outcome::stored(seq, Status::Applied, &head)),
            EditDecision::Yield => Ok(Outcome::stored(seq, Status::Conflict, &head)),
            EditDecision::KeepBoth => {
                let (copy_key, _) = self.find_copy(key, digest(&[self.client.as_bytes(), &seq.to_le_bytes()]), None)?;
                self.write_copy(seq, key, copy_key, new)
            }
            EditDecision::Immutable => {
                let message = "the body of a result cannot change".into();
                Ok(Outcome::refused(seq, Status::Rejected, Problem { code: code::INVALID.into(), message }))
            }
        }
    }

    /// A merged version keeps its revision, so that other devices' later versions still follow it.
    fn merge(&mut self, seq: u64, key: &Key, offered: Version) -> Applied<L> {
        let Some(head) = self.read(key)? else {
            return self.write(seq, Status::Applied, key, None, &offered);
        };
        let decision = decide_merge(self.server.kinds.policy(&key.kind), &head, &offered);
        if matches!(decision, MergeDecision::Revive | MergeDecision::KeepBoth) {
            let origin = digest(&[offered.rev.to_string().as_bytes()]);
            match self.find_copy(key, origin, Some(offered.rev))? {
                // Another device offered this version first. Its copy may have changed since.
                (_, true) => return Ok(Outcome::stored(seq, Status::Conflict, &head)),
                (copy_key, false) if decision == MergeDecision::KeepBoth => {
                    let rev = self.account.next(self.server);
                    let copy = Version { rev, ancestry: vec![offered.rev], content: offered.content };
                    return self.write_copy(seq, key, copy_key, copy);
                }
                _ => {}
            }
        }
        let (status, winner) = match decision {
            MergeDecision::Agree => (Status::Applied, head.clone().superseding(&offered)),
            MergeDecision::Yield => (Status::Conflict, head.clone().superseding(&offered)),
            _ => (Status::Applied, offered.superseding(&head)),
        };
        if (winner.rev, &winner.ancestry) == (head.rev, &head.ancestry) {
            return Ok(Outcome::stored(seq, status, &head));
        }
        self.write(seq, status, key, Some(&head), &winner)
    }

    fn read(&mut self, key: &Key) -> Result<Option<Version>, L::Error> {
        Ok(self.ledger.record(key)?.inspect(|version| self.read_bytes += version.bytes()))
    }

    /// The key for a copy, and whether the copy of the version `of` is there already.
    fn find_copy(&mut self, key: &Key, origin: u64, of: Option<Rev>) -> Result<(Key, bool), L::Error> {
        for candidate in key.copy_keys(origin) {
            match self.read(&candidate)? {
                None => return Ok((candidate, false)),
                Some(taken) if of.is_some_and(|rev| taken.descends_from(rev)) => return Ok((candidate, true)),
                Some(_) => {}
            }
        }
        unreachable!("there are more names for a copy than records in an account")
    }

    fn write_copy(&mut self, seq: u64, original: &Key, copy_key: Key, mut copy: Version) -> Applied<L> {
        copy.content = copy.content.map(|content| content.into_copy_of(&original.name));
        let outcome = self.write(seq, Status::Conflict, &copy_key, None, &copy)?;
        Ok(Outcome { copy: Some(copy_key.name), ..outcome })
    }

    fn write(&mut self, seq: u64, status: Status, key: &Key, old: Option<&Version>, new: &Version) -> Applied<L> {
        if !self.account.book(self.server, key, old, new) {
            let limits = self.server.limits;
            return Err(PushError::AccountFull(format!(
                "the account is full: its limits are {} records and {} bytes",
                limits.account_records, limits.account_bytes
            )));
        }
        self.ledger.put_record(key, new, self.account.head().count)?;
        Ok(Outcome::stored(seq, status, new))
    }
}
