//! Sends the outbox, a batch at a time.

use futures_util::future::{OptionFuture, join};

use super::round::{Round, Ticket};
use super::settle::Verdict;
use super::space::Link;
use super::{Access, ApiError, Disk, Host, SyncError};
use crate::json::to_json;
use crate::record::Key;
use crate::sync::wire::{Change, PushReply, PushRequest, code};

/// An outcome can free the change behind it, so the outbox is walked more than once. A player who
/// saves without pause still lets a round come to its pull.
const MAX_PASSES: usize = 8;

struct Batch {
    ticket: Ticket,
    keys: Vec<Key>,
    changes: Vec<Change>,
    bytes: usize,
    /// Where this batch starts.
    after: Option<Key>,
    /// Where the next batch of this pass starts; `None` after the last.
    next: Option<Key>,
}

/// What the batches of one round have shown.
#[derive(Default)]
struct Progress {
    /// Some change of this pass has had its final outcome.
    advanced: bool,
    /// The last answer showed that there is nothing to pull.
    in_step: bool,
    account_full: bool,
    too_large: Vec<Key>,
}

impl<D: Disk, H: Host> Round<'_, D, H> {
    /// Returns true if the answers showed that there is nothing to pull.
    pub(super) async fn push_all(&mut self) -> Result<bool, SyncError> {
        let mut progress = Progress::default();
        for _ in 0..MAX_PASSES {
            (progress.advanced, progress.account_full) = (false, false);
            self.pass(&mut progress).await?;
            if !progress.advanced {
                break;
            }
        }
        match progress.too_large.pop() {
            _ if progress.account_full => Err(SyncError::AccountFull),
            Some(key) => Err(SyncError::TooLarge(key)),
            None => Ok(progress.in_step),
        }
    }

    /// Walks the outbox once. Each batch is made ready while the one before it is on its way.
    async fn pass(&mut self, progress: &mut Progress) -> Result<(), SyncError> {
        let mut batch = self.freeze(None, &progress.too_large).await?;
        loop {
            let following = batch.next.as_ref().map(|after| self.freeze(Some(after), &progress.too_large));
            let answer = (!batch.changes.is_empty()).then(|| self.send(&batch));
            let (answer, following) = join(OptionFuture::from(answer), OptionFuture::from(following)).await;
            let link = match answer {
                None => None,
                Some(Err(SyncError::Api(error))) if error.is_too_large() && batch.keys.len() > 1 => {
                    self.pace.halve(batch.bytes);
                    batch = self.freeze(batch.after.as_ref(), &progress.too_large).await?;
                    continue;
                }
                Some(answer) => Some(self.receive(&batch, answer, progress).await?),
            };
            let Some(following) = following else { return Ok(()) };
            batch = following?;
            // Its request must carry the cursor that the answer before it has just brought.
            if let Some(link) = link.filter(|link| link.continues(&batch.ticket.link)) {
                batch.ticket.link = link;
            }
        }
    }

    /// Numbers the next changes and commits that, before any of them can reach the server.
    async fn freeze(&self, after: Option<&Key>, skipped: &[Key]) -> Result<Batch, SyncError> {
        let mut shelf = self.replica.open(Access::Write, None).await?;
        let ticket = Ticket::of(&shelf.space)?;
        let mut batch =
            Batch { ticket, keys: Vec::new(), changes: Vec::new(), bytes: 0, after: after.cloned(), next: None };
        if shelf.space.totals.unsent == 0 {
            return Ok(batch);
        }
        let stretch = shelf.outbox_stretch(after, self.pace.bytes()).await?;
        batch.next = stretch.next;
        let mut last_seq = shelf.space.link.last_seq;
        for key in stretch.keys.into_iter().filter(|key| !skipped.contains(key)) {
            let Some(bytes) = shelf.slot(&key).await?.next_bytes() else { continue };
            if batch.bytes + bytes > self.pace.bytes() && !batch.keys.is_empty() {
                batch.next = batch.keys.last().cloned();
                break;
            }
            if let Some(change) = shelf.slot_mut_unseen(&key).await?.freeze(&mut last_seq) {
                batch.bytes += bytes;
                batch.changes.push(change);
                batch.keys.push(key);
            }
        }
        // A batch of changes that were all frozen before has nothing to write.
        if last_seq != shelf.space.link.last_seq {
            shelf.space.link.last_seq = last_seq;
            self.replica.commit(shelf).await?;
        }
        Ok(batch)
    }

    async fn send(&self, batch: &Batch) -> Result<PushReply, SyncError> {
        let link = &batch.ticket.link;
        let request = PushRequest {
            client: link.client.clone(),
            epoch: link.epoch.clone(),
            seen: link.seen,
            cursor: link.cursor,
            settled: link.settled,
            now: Some(self.host.now()),
            defer: true,
            changes: batch.changes.iter().collect(),
        };
        self.call(&batch.ticket, "/sync/push".into(), Some(to_json(&request))).await
    }

    /// Acts on the answer to a batch, and returns the link as that leaves it.
    async fn receive(
        &mut self,
        batch: &Batch,
        answer: Result<PushReply, SyncError>,
        progress: &mut Progress,
    ) -> Result<Link, SyncError> {
        progress.in_step = false;
        match answer {
            Ok(reply) => {
                self.pace.recover();
                self.settle(batch, reply, progress).await
            }
            Err(SyncError::Api(error)) if error.is_too_large() => self.pass_over(batch, progress).await,
            Err(trouble) => {
                if batch.keys.len() > 1 && matches!(&trouble, SyncError::Api(error) if error.may_be_size()) {
                    self.pace.halve_gently(batch.bytes);
                }
                Err(trouble)
            }
        }
    }

    /// Leaves a change that is too large on its own for a later round. If the player has replaced
    /// it meanwhile, the replacement takes its place.
    async fn pass_over(&self, batch: &Batch, progress: &mut Progress) -> Result<Link, SyncError> {
        let (key, seq) = (&batch.keys[0], batch.changes[0].seq);
        let mut shelf = self.replica.open(Access::Write, Some(key)).await?;
        if !shelf.space.link.continues(&batch.ticket.link) {
            return Err(SyncError::Overtaken);
        }
        let before = shelf.slot(key).await?.next_bytes();
        shelf.settle(key, seq, Verdict::Postponed).await?;
        if shelf.slot(key).await?.next_bytes() == before {
            progress.too_large.push(key.clone());
        } else {
            progress.advanced = true;
        }
        Ok(self.replica.commit(shelf).await?.link)
    }

    async fn settle(&self, batch: &Batch, reply: PushReply, progress: &mut Progress) -> Result<Link, SyncError> {
        let (ticket, keys, seqs) = (&batch.ticket, &batch.keys, batch.changes.iter().map(|change| change.seq));
        let not_ours = SyncError::Api(ApiError::Foreign(200));
        if !reply.results.iter().map(|outcome| outcome.seq).eq(seqs.clone()) {
            return Err(not_ours);
        }
        let verdicts: Vec<Verdict> =
            reply.results.into_iter().map(Verdict::of).collect::<Option<_>>().ok_or(not_ours)?;
        let mut shelf = self.replica.open(Access::Write, None).await?;
        if !shelf.space.link.accept(&ticket.link, &reply.epoch, reply.head) {
            return Err(SyncError::Overtaken);
        }
        shelf.load(keys).await?;
        let (mut all_settled_here, mut number_reused) = (true, false);
        for ((key, seq), verdict) in keys.iter().zip(seqs).zip(verdicts) {
            if matches!(&verdict, Verdict::Refused(problem) if problem.code == code::SEQUENCE_REUSED) {
                number_reused |= shelf.slot(key).await?.is_frozen_as(seq);
                continue;
            }
            let postponed = matches!(verdict, Verdict::Postponed);
            progress.account_full |= postponed;
            let before = shelf.slot(key).await?.next_bytes();
            all_settled_here &= shelf.settle(key, seq, verdict).await?;
            progress.advanced |= !postponed || shelf.slot(key).await?.next_bytes() != before;
        }
        let link = &mut shelf.space.link;
        if number_reused {
            // This browser profile was copied, or put back from a backup. Under a new id the
            // change is judged afresh, which at worst makes a conflict copy.
            link.client = self.host.random_id();
            return self.replica.commit(shelf).await.map_err(SyncError::from).and(Err(SyncError::Overtaken));
        }
        if reply.cursor.is_some() && all_settled_here && link.cursor == ticket.link.cursor {
            link.cursor = reply.cursor;
            progress.in_step = true;
        }
        Ok(self.replica.commit(shelf).await?.link)
    }
}
