//! What the outcome of a change does to its record, and to the changes queued behind it.

use super::import::Placed;
use super::slot::{Edit, Slot};
use super::space_transaction::SpaceTransaction;
use super::{StorageError, Transaction};
use crate::record::{Content, Key, Visibility};
use crate::sync::wire::{Merged, Outcome, Problem, Status, code};
use crate::sync::{Rev, Version};

/// An outcome, in the terms that matter here.
#[derive(Clone, Debug)]
pub(super) enum Verdict {
    /// The server holds the change at `rev`, under the record's name or as a copy.
    Stored {
        rev: Rev,
        outcome: Outcome,
    },
    /// The server's version stands, and nothing of the change needs keeping.
    Overruled,
    Refused(Problem),
    /// Not now; it may go out again under a new number.
    Postponed,
}

impl Verdict {
    /// `None` if the outcome lacks what its status promises.
    pub fn of(outcome: Outcome) -> Option<Self> {
        Some(match outcome.status {
            Status::Conflict if outcome.copy.is_none() && outcome.merged.is_none() => Self::Overruled,
            Status::Applied | Status::Conflict => Self::Stored { rev: outcome.rev?, outcome },
            Status::Deferred => Self::Postponed,
            Status::Rejected => Self::Refused(Problem {
                code: outcome.code.unwrap_or_else(|| code::INVALID.into()),
                message: outcome.reason.unwrap_or_default(),
            }),
        })
    }
}

/// Gives a later edit what a merge has changed in the edit that it was built on. Private wins.
fn carry_merge(merged: &Merged, sent: Option<&Content>, later: &mut Content) {
    if merged.publication.is_none() {
        *later = later.clone().into_private();
    } else if later.is_public() {
        later.publication = merged.publication;
    }
    if sent.is_some_and(|sent| (&later.title, &later.conflict_of) == (&sent.title, &sent.conflict_of)) {
        (later.title, later.conflict_of) = (merged.title.clone(), merged.conflict_of.clone());
    }
}

impl<T: Transaction> SpaceTransaction<T> {
    /// Settles the change frozen as `seq`. False if there is none: another tab was quicker.
    pub(super) async fn settle(&mut self, key: &Key, seq: u64, verdict: Verdict) -> Result<bool, StorageError> {
        let slot = self.slot(key).await?;
        if let Some(index) = slot.merges.iter().position(|merge| merge.seq == Some(seq)) {
            self.settle_merge(key, index, verdict).await?;
        } else if slot.is_frozen_as(seq) {
            self.settle_edit(key, verdict).await?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    async fn settle_edit(&mut self, key: &Key, verdict: Verdict) -> Result<(), StorageError> {
        let slot = self.slot_mut(key).await?;
        if matches!(verdict, Verdict::Refused(_) | Verdict::Postponed) {
            let replaced = slot.waiting.is_some();
            slot.thaw();
            if let (Verdict::Refused(problem), Some(edit), false) = (verdict, &mut slot.waiting, replaced) {
                edit.refused = Some(problem);
            }
            return Ok(());
        }
        let Some(sent) = slot.sent.take() else { return Ok(()) };
        let is_delete = sent.edit.content.is_none();
        if let Verdict::Stored { rev, outcome } = verdict {
            self.land(key, Version::new(rev, sent.edit.content), outcome, true).await?;
        }
        for release in sent.edit.releases {
            if let Some(delete) = &mut self.slot_mut(&release.key(key)).await?.waiting {
                delete.held = false;
                // The record was deleted or renamed again before it reached this name, so that is where it went.
                if is_delete && delete.intent.moved_to.as_ref() == Some(&key.name) {
                    delete.intent.moved_to = sent.edit.intent.moved_to.clone();
                }
            }
        }
        Ok(())
    }

    async fn settle_merge(&mut self, key: &Key, index: usize, verdict: Verdict) -> Result<(), StorageError> {
        let slot = self.slot_mut(key).await?;
        let mut merge = slot.merges.remove(index);
        let offered = merge.version.rev;
        let followed = slot.first_edit().is_some_and(|edit| edit.base == Some(offered));
        match verdict {
            Verdict::Stored { rev, outcome } => {
                // Under its old name and revision, the edits behind it fit as they are.
                let rebase = followed && rev != offered;
                if rebase {
                    slot.thaw();
                }
                self.land(key, Version { rev, ..merge.version }, outcome, rebase).await?;
            }
            Verdict::Overruled => {}
            // A record that does not fit must not block its own delete, which would make room.
            Verdict::Postponed if followed && slot.content().is_none() => {}
            Verdict::Postponed => {
                merge.seq = None;
                slot.merges.insert(index, merge);
            }
            Verdict::Refused(problem) => {
                if let Some(content) = merge.version.content.filter(|_| !followed) {
                    self.set_aside(key, content, offered, problem).await?;
                }
            }
        }
        Ok(())
    }

    /// Notes where the server put a version. With `rebase`, the waiting edit goes on from there.
    async fn land(
        &mut self,
        key: &Key,
        mut version: Version,
        outcome: Outcome,
        rebase: bool,
    ) -> Result<(), StorageError> {
        let rev = version.rev;
        version.ancestry = outcome.ancestry;
        if let Some(content) = &mut version.content {
            content.created = outcome.created.unwrap_or(content.created);
            content.updated = outcome.updated.unwrap_or(content.updated);
        }
        let Some(copy_name) = outcome.copy else {
            let slot =
                if outcome.merged.is_some() { self.slot_mut(key).await? } else { self.slot_mut_unseen(key).await? };
            let mut waiting = slot.waiting.as_mut().filter(|_| rebase);
            if let Some(merged) = outcome.merged {
                // A private edit on top of someone's publication must be merged by the server in its turn.
                waiting.take_if(|_| merged.publication.is_some() && !version.is_public());
                if let Some(later) = waiting.as_mut().and_then(|edit| edit.content.as_mut()) {
                    carry_merge(&merged, version.content.as_ref(), later);
                }
                if let Some(sent) = &mut version.content {
                    sent.visibility =
                        if merged.publication.is_some() { Visibility::Public } else { Visibility::Private };
                    (sent.publication, sent.title, sent.conflict_of) =
                        (merged.publication, merged.title, merged.conflict_of);
                }
            }
            if let Some(edit) = waiting {
                edit.base = Some(rev);
            }
            slot.absorb(version);
            return Ok(());
        };
        let as_copy = |content: Option<Content>| content.map(|content| content.into_copy_of(&key.name));
        let copy_key = key.sibling(&copy_name);
        version.content = as_copy(version.content);
        let copy = self.slot_mut(&copy_key).await?;
        copy.absorb(version);
        // If the copy was pulled and edited before this outcome came, the waiting edit stays
        // behind. Its base is stale, so it becomes a copy of its own. The delete of a rename stays
        // too, where the new name will look for it, and then yields to the other device's edit.
        let has_room = !copy.has_edits();
        let original = self.slot_mut_unseen(key).await?;
        original.moved_to = Some(copy_name);
        if let Some(edit) = original.waiting.take_if(|edit| rebase && has_room && !edit.held) {
            let moved = Edit { content: as_copy(edit.content), base: Some(rev), ..edit };
            self.slot_mut_unseen(&copy_key).await?.waiting = Some(moved);
        }
        Ok(())
    }

    /// Keeps a version that the server would not merge as a refused edit.
    async fn set_aside(
        &mut self,
        key: &Key,
        content: Content,
        base: Rev,
        problem: Problem,
    ) -> Result<(), StorageError> {
        let busy = |slot: &Slot| slot.has_edits() || !slot.merges.is_empty();
        if !busy(self.slot(key).await?) {
            let edit = Edit { content: Some(content), base: Some(base), refused: Some(problem), ..Edit::default() };
            self.slot_mut(key).await?.waiting = Some(edit);
        } else if let Placed::Added(copy) = self.place_copy(key, content.into_copy_of(&key.name)).await?
            && let Some(edit) = &mut self.slot_mut(&copy).await?.waiting
        {
            edit.refused = Some(problem);
        }
        Ok(())
    }
}
