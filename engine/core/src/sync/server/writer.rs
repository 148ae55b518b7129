//! Carries out the decisions on one account's records.

use super::check::{CheckedChange, Edit, Proposal};
use super::decide::{EditDecision, MergeDecision, decide_edit, decide_merge};
use super::{AccountState, Ledger, PushError, Server};
use crate::digest::digest;
use crate::record::{Content, Key, Publication, rank};
use crate::sync::version::same_content;
use crate::sync::wire::{Cause, Intent, Merged, Outcome, Problem, Status, code};
use crate::sync::{Rev, Version};

/// One push may read this much. Everyone's writes wait while it runs, and a short change can name a very large record.
pub(super) const MAX_READ_BYTES: usize = 32 << 20;
const MAX_RENAMES_FOLLOWED: usize = 8;

pub struct AccountWriter<'a, L> {
    pub(super) server: &'a Server<'a>,
    pub(super) account: &'a mut AccountState,
    pub(super) ledger: &'a mut L,
    pub(super) client: &'a str,
    /// The client has pulled up to this revision.
    pub(super) cursor: Option<Rev>,
    /// Whether a record was made private by a write that no outcome tells the client of.
    pub(super) has_withdrawn: bool,
    read_bytes: usize,
}

pub(super) type WriteResult<T, L> = Result<T, PushError<<L as Ledger>::Error>>;

impl<'a, L: Ledger> AccountWriter<'a, L> {
    pub fn new(server: &'a Server<'a>, account: &'a mut AccountState, ledger: &'a mut L) -> Self {
        Self { server, account, ledger, client: "", cursor: None, has_withdrawn: false, read_bytes: 0 }
    }

    /// Adds a record that the server itself has made, unless its name is in use.
    pub fn grant(&mut self, key: &Key, content: Content) -> WriteResult<(), L> {
        let content = Some(content);
        let intent = Intent::default();
        self.edit(0, key, Edit { base: None, if_absent: true, states_visibility: true, content, intent }).map(drop)
    }

    /// Moves a record that the server has made to the trash.
    pub fn retract(&mut self, key: &Key) -> WriteResult<(), L> {
        let Some(head) = self.read(key)?.filter(|head| head.content.is_some()) else { return Ok(()) };
        let (base, intent) = (Some(head.rev), Intent::default());
        self.edit(0, key, Edit { base, if_absent: false, states_visibility: false, content: None, intent }).map(drop)
    }

    /// Merges a version from another copy of the database, as if a device had offered it.
    pub fn offer(&mut self, key: &Key, version: Version) -> WriteResult<(), L> {
        self.merge(0, key, version).map(drop)
    }

    pub(super) fn apply(&mut self, CheckedChange { seq, checked, .. }: CheckedChange) -> WriteResult<Outcome, L> {
        match checked {
            _ if self.read_bytes > MAX_READ_BYTES => Err(PushError::TooMuchWork),
            Ok((key, Proposal::Edit(edit))) => self.edit(seq, &key, edit),
            Ok((key, Proposal::Merge(offered))) => self.merge(seq, &key, offered),
            Ok((key, Proposal::Refused { problem, edit })) => {
                self.withdraw_for(&key, &edit)?;
                Ok(Outcome::refused(seq, Status::Rejected, problem))
            }
            Err(problem) => Ok(Outcome::refused(seq, Status::Rejected, problem)),
        }
    }

    fn edit(&mut self, seq: u64, key: &Key, mut edit: Edit) -> WriteResult<Outcome, L> {
        let mut head = self.read(key)?;
        edit.complete_visibility(
            key,
            head.as_ref(),
            Publication::new(key, &self.account.next_rev(self.server).to_string()),
        );
        // A withdrawal takes effect whatever becomes of the body that it comes with.
        let is_stale = head.as_ref().is_some_and(|head| Some(head.rev) != edit.base);
        if is_stale && edit.withdraws(key, head.as_ref()) {
            self.withdraw_for(key, &edit)?;
            head = self.read(key)?;
        }
        let outcome = self.store(seq, key, head, &edit);
        match outcome.as_ref().map(|outcome| outcome.status) {
            Ok(Status::Applied) if edit.intent.erases_history => self.erase_history(key)?,
            Ok(Status::Rejected) | Err(PushError::AccountFull(_)) => self.withdraw_for(key, &edit)?,
            _ => {}
        }
        outcome
    }

    fn store(&mut self, seq: u64, key: &Key, head: Option<Version>, edit: &Edit) -> WriteResult<Outcome, L> {
        if let Some(head) = head.as_ref().filter(|head| edit.if_absent && head.content.is_some()) {
            return Ok(Outcome::stored(seq, Status::Conflict, head));
        }
        let mut content = edit.content.clone();
        if let Some(publication) = content.as_ref().and_then(|content| content.publication)
            && !self.may_publish(key, head.as_ref(), publication)?
        {
            content = content.map(Content::into_private);
        }
        let decision = match &head {
            Some(head) if head.content.is_some() && self.was_renamed_back(key, edit)? => EditDecision::KeepStored,
            Some(head) => decide_edit(self.server.kinds, key, head, edit.base, content.as_ref()),
            None => EditDecision::Store(content.clone()),
        };
        let is_stale = head.as_ref().is_some_and(|head| Some(head.rev) != edit.base);
        let stored = match (decision, head) {
            (EditDecision::Store(content), head) => self.replace(key, head.as_ref(), content, edit)?,
            (EditDecision::KeepStored, Some(head)) => head,
            (EditDecision::Immutable, _) => {
                let problem = Problem::new(code::INVALID, "the body of a result cannot change");
                return Ok(Outcome::refused(seq, Status::Rejected, problem.because(Cause::ChangedResult)));
            }
            (EditDecision::KeepBoth | EditDecision::KeepStored, _) => {
                let (copy_key, _) = self.find_copy(key, digest(&[self.client.as_bytes(), &seq.to_le_bytes()]), None)?;
                return self.write_copy(seq, key, copy_key, Version::new(self.account.next_rev(self.server), content));
            }
        };
        let matches_edit = same_content(stored.content.as_ref(), edit.content.as_ref());
        let has_body = stored.content.as_ref().map(|it| &it.body) == edit.content.as_ref().map(|it| &it.body);
        let merged = (has_body && (is_stale || !matches_edit)).then(|| Merged::of(key, stored.content.as_ref()));
        Ok(Outcome {
            merged,
            ..Outcome::stored(seq, if matches_edit { Status::Applied } else { Status::Conflict }, &stored)
        })
    }

    /// Whether an edit is the delete that ends a rename, and another device has meanwhile renamed the record back to
    /// its old name. Each of the two renames would otherwise delete the name that the other one needs.
    fn was_renamed_back(&mut self, key: &Key, edit: &Edit) -> Result<bool, L::Error> {
        let mut next_name = edit.intent.moved_to.clone().filter(|_| edit.intent.ends_rename && edit.content.is_none());
        for _ in 0..MAX_RENAMES_FOLLOWED {
            let Some(name) = next_name else { break };
            next_name = self.read(&key.sibling(&name))?.and_then(|version| version.renamed_to());
            if next_name.as_ref() == Some(&key.name) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn replace(
        &mut self,
        key: &Key,
        head: Option<&Version>,
        content: Option<Content>,
        edit: &Edit,
    ) -> WriteResult<Version, L> {
        let mut new = Version::new(self.account.next_rev(self.server), content);
        if let Some(head) = head {
            if let (Some(content), Some(stored)) = (&mut new.content, &head.content) {
                content.created = stored.created;
                content.updated = content.updated.max(stored.created);
            }
            new = new.superseding(head);
        }
        let is_withdrawal = !new.is_public() && edit.withdraws(key, head);
        let stored = self.write(key, head, new, is_withdrawal, edit.intent.moved_to.as_deref())?;
        if let Some(publication) = head.and_then(|head| head.publication(key)).filter(|_| is_withdrawal) {
            self.withdraw(publication)?;
        }
        Ok(stored)
    }

    /// A merged version keeps its revision, so that other devices' later versions still follow it.
    fn merge(&mut self, seq: u64, key: &Key, offered: Version) -> WriteResult<Outcome, L> {
        let head = self.read(key)?;
        // If two versions have diverged, the private one may have been withdrawn.
        let private_wins = head.as_ref().is_some_and(|head| {
            head.is_public() != offered.is_public()
                && !head.descends_from(offered.rev)
                && !offered.descends_from(head.rev)
        });
        let outcome = match head {
            Some(head) => self.merge_contents(seq, key, head, offered),
            None => self.write(key, None, offered, false, None).map(|it| Outcome::stored(seq, Status::Applied, &it)),
        };
        if !matches!(outcome, Err(PushError::Storage(_)))
            && let Some(publication) = self.ledger.record(key)?.and_then(|stored| stored.publication(key))
            && (private_wins || self.ledger.is_withdrawn(publication)?)
        {
            self.unpublish(key)?;
        }
        outcome
    }

    fn merge_contents(&mut self, seq: u64, key: &Key, head: Version, offered: Version) -> WriteResult<Outcome, L> {
        let decision = decide_merge(self.server.kinds, key, &head, &offered);
        if matches!(decision, MergeDecision::TakeDiverged | MergeDecision::KeepBoth) {
            let origin = digest(&[offered.rev.to_string().as_bytes()]);
            match self.find_copy(key, origin, Some(offered.rev))? {
                // Another device offered this version first. Its copy may have changed since.
                (_, true) => return Ok(Outcome::stored(seq, Status::Conflict, &head)),
                (copy_key, false) if decision == MergeDecision::KeepBoth => {
                    let copy = Version::new(self.account.next_rev(self.server), offered.content);
                    return self.write_copy(seq, key, copy_key, Version { ancestry: vec![offered.rev], ..copy });
                }
                _ => {}
            }
        }
        // Two devices may each have published the same contents. The one that offers takes the stored publication.
        let merged = (decision == MergeDecision::SameContents && head.publication(key) != offered.publication(key))
            .then(|| Merged::of(key, head.content.as_ref()));
        let (status, winner) = match decision {
            MergeDecision::SameContents => (Status::Applied, head.clone().superseding(&offered)),
            MergeDecision::KeepStored => (Status::Conflict, head.clone().superseding(&offered)),
            _ => (Status::Applied, offered.superseding(&head)),
        };
        if (winner.rev, &winner.ancestry) == (head.rev, &head.ancestry) {
            return Ok(Outcome { merged, ..Outcome::stored(seq, status, &head) });
        }
        // What happened between the two versions is not known, and may have been a withdrawal.
        let is_withdrawal = !winner.is_public();
        let stored = self.write(key, Some(&head), winner, is_withdrawal, None)?;
        Ok(Outcome { merged, ..Outcome::stored(seq, status, &stored) })
    }

    pub(super) fn read(&mut self, key: &Key) -> Result<Option<Version>, L::Error> {
        let version = self.ledger.record(key)?;
        self.read_bytes += version.as_ref().map_or(0, Version::bytes);
        Ok(version)
    }

    /// Returns the key for a conflict copy, and whether a copy of the revision `copied` is there already.
    fn find_copy(&mut self, key: &Key, origin: u64, copied: Option<Rev>) -> Result<(Key, bool), L::Error> {
        for candidate in key.copy_keys(origin) {
            match self.read(&candidate)? {
                None => return Ok((candidate, false)),
                Some(taken) if copied.is_some_and(|rev| taken.descends_from(rev)) => return Ok((candidate, true)),
                Some(_) => {}
            }
        }
        unreachable!("there are more names for a copy than records in an account")
    }

    fn write_copy(&mut self, seq: u64, original: &Key, copy_key: Key, mut copy: Version) -> WriteResult<Outcome, L> {
        copy.content = copy.content.map(|content| content.into_copy_of(&original.name));
        let outcome = Outcome::stored(seq, Status::Conflict, &self.write(&copy_key, None, copy, false, None)?);
        Ok(Outcome { copy: Some(copy_key.name), ..outcome })
    }

    /// Stores a version, and returns it as it is stored. Every write goes through here.
    pub(super) fn write(
        &mut self,
        key: &Key,
        old: Option<&Version>,
        mut new: Version,
        is_withdrawal: bool,
        moved_to: Option<&str>,
    ) -> WriteResult<Version, L> {
        if !self.account.count_write(self.server, key, old, &new) {
            let limits = self.server.limits;
            return Err(PushError::AccountFull(format!(
                "the account is full: its limits are {} records and {} bytes",
                limits.account_records, limits.account_bytes
            )));
        }
        if let Some(old) = old.filter(|old| old.rev != new.rev) {
            if self.server.kinds.policy(&key.kind).is_for_sharing() {
                new.remember(key, old, is_withdrawal, moved_to);
            }
            self.keep_in_history(key, old, &new, moved_to)?;
        }
        self.ledger.put_record(key, &new, self.account.head().count)?;
        let is_opted_in = |version: &Version| rank::has_opted_in(version.content.as_ref());
        if rank::is_opt_in(key) && old.is_some_and(is_opted_in) && !is_opted_in(&new) {
            self.unpublish_results()?;
        } else if let Some(publication) = Publication::withdrawn_by(key) {
            self.withdraw(publication)?;
        }
        Ok(new)
    }
}
