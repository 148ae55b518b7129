//! Sends the outbox, a batch at a time.

use futures_util::future::{OptionFuture, join};

use super::freezing::FrozenPages;
use super::round::{RequestState, Round};
use super::settle::Settlement;
use super::space::ServerLink;
use super::{Access, ApiError, Disk, Host, SyncError};
use crate::json::to_json;
use crate::record::Key;
use crate::sync::wire::{Change, PushReply, PushRequest, Status, code};

/// An outcome can let the next change to its record go out, so the outbox is walked more than once. The limit lets a
/// round reach its pull even if the player saves without pause.
const MAX_PASSES: usize = 8;

struct Batch {
    state: RequestState,
    keys: Vec<Key>,
    changes: Vec<Change>,
    pages: FrozenPages,
    bytes: usize,
    /// The batch starts after this key.
    after: Option<Key>,
    /// The next batch of this pass starts after this key. The last batch has none.
    next: Option<Key>,
}

impl Batch {
    /// Only after such an answer may the next batch go out before the answer is stored. Any other can change what the
    /// device has to send, or under which id.
    fn is_all_applied_by(&self, reply: &PushReply) -> bool {
        let applied = reply.results.iter().filter(|outcome| outcome.status == Status::Applied);
        applied.map(|outcome| outcome.seq).eq(self.changes.iter().map(|change| change.seq))
    }

    /// Returns the link as storing the answer will leave it, unless another tab comes between.
    fn link_after(&self, reply: &PushReply) -> ServerLink {
        let mut link = self.state.link.clone();
        if link.accept(&self.state.link, &reply.epoch, reply.head) {
            link.cursor = reply.cursor.or(link.cursor);
        }
        link
    }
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
            progress.advanced = false;
            progress.account_full = false;
            self.push_outbox_once(&mut progress).await?;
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

    /// Walks the outbox once. While a batch is on its way, the answer to the one before it is stored, and the one after
    /// it is made ready.
    async fn push_outbox_once(&mut self, progress: &mut Progress) -> Result<(), SyncError> {
        let mut batch = self.prepare_batch(None, &progress.too_large).await?;
        let mut answered: Option<(Batch, PushReply)> = None;
        loop {
            let answer = (!batch.changes.is_empty()).then(|| self.send(&batch));
            let meanwhile = async {
                if let Some((earlier, reply)) = answered.take() {
                    self.settle(earlier, reply, progress).await?;
                }
                let following = batch.next.as_ref().map(|after| self.prepare_batch(Some(after), &progress.too_large));
                Ok::<_, SyncError>(OptionFuture::from(following).await)
            };
            let (answer, following) = join(OptionFuture::from(answer), meanwhile).await;
            let (link, following) = match (answer, following?) {
                (None, following) => (None, following),
                (Some(Err(SyncError::Api(error))), _) if error.is_too_large() && batch.keys.len() > 1 => {
                    self.pace.halve(batch.bytes);
                    batch = self.prepare_batch(batch.after.as_ref(), &progress.too_large).await?;
                    continue;
                }
                (Some(Ok(reply)), following @ Some(Ok(_))) if batch.is_all_applied_by(&reply) => {
                    self.pace.recover();
                    let link = batch.link_after(&reply);
                    answered = Some((batch, reply));
                    (Some(link), following)
                }
                (Some(answer), following) => (Some(self.receive(batch, answer, progress).await?), following),
            };
            let Some(following) = following else { return Ok(()) };
            batch = following?;
            // The next request must carry the cursor that the last answer has just brought.
            if let Some(link) = link.filter(|link| link.continues(&batch.state.link)) {
                batch.state.link = link;
            }
        }
    }

    /// Numbers the next changes and commits that, before any of them can reach the server.
    async fn prepare_batch(&self, after: Option<&Key>, skipped: &[Key]) -> Result<Batch, SyncError> {
        let mut transaction = self.replica.open(Access::Write, None).await?;
        let state = RequestState::of(&transaction.space)?;
        let (keys, changes, pages) = Default::default();
        let mut batch = Batch { state, keys, changes, pages, bytes: 0, after: after.cloned(), next: None };
        if transaction.space.totals.unsent == 0 {
            return Ok(batch);
        }
        let run = transaction.next_outbox_keys(after, self.pace.bytes()).await?;
        batch.next = run.next;
        for key in run.keys.into_iter().filter(|key| !skipped.contains(key)) {
            let Some(bytes) = transaction.slot(&key).await?.next_bytes() else { continue };
            if batch.bytes + bytes > self.pace.bytes() && !batch.keys.is_empty() {
                batch.next = batch.keys.last().cloned();
                break;
            }
            if let Some(change) = transaction.freeze(&key).await? {
                batch.bytes += bytes;
                batch.changes.push(change);
                batch.keys.push(key);
            }
        }
        let (disk_transaction, commit, pages) = transaction.finish_freezing();
        self.replica.apply(disk_transaction, commit).await?;
        Ok(Batch { pages, ..batch })
    }

    async fn send(&self, batch: &Batch) -> Result<PushReply, SyncError> {
        let link = &batch.state.link;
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
        self.call(&batch.state, "/sync/push".into(), Some(to_json(&request))).await
    }

    /// Acts on the answer to a batch, and returns the link as that leaves it.
    async fn receive(
        &mut self,
        batch: Batch,
        answer: Result<PushReply, SyncError>,
        progress: &mut Progress,
    ) -> Result<ServerLink, SyncError> {
        progress.in_step = false;
        match answer {
            Ok(reply) => {
                self.pace.recover();
                self.settle(batch, reply, progress).await
            }
            Err(SyncError::Api(error)) if error.is_too_large() => self.postpone_too_large(&batch, progress).await,
            Err(error) => {
                if batch.keys.len() > 1 && matches!(&error, SyncError::Api(cause) if cause.may_be_due_to_size()) {
                    self.pace.halve_if_large(batch.bytes);
                }
                Err(error)
            }
        }
    }

    /// Leaves a change that is too large on its own for a later round. If the player has replaced
    /// it meanwhile, the replacement takes its place.
    async fn postpone_too_large(&self, batch: &Batch, progress: &mut Progress) -> Result<ServerLink, SyncError> {
        let (key, seq) = (&batch.keys[0], batch.changes[0].seq);
        let mut transaction = self.replica.open(Access::Write, Some(key)).await?;
        if !transaction.space.link.continues(&batch.state.link) {
            return Err(SyncError::Overtaken);
        }
        let before = transaction.slot(key).await?.next_bytes();
        transaction.settle(key, seq, Settlement::Postponed).await?;
        if transaction.slot(key).await?.next_bytes() == before {
            progress.too_large.push(key.clone());
        } else {
            progress.advanced = true;
        }
        Ok(self.replica.commit(transaction).await?.link)
    }

    async fn settle(&self, batch: Batch, reply: PushReply, progress: &mut Progress) -> Result<ServerLink, SyncError> {
        let state = &batch.state;
        let keys = &batch.keys;
        let seqs = batch.changes.iter().map(|change| change.seq);
        let foreign_answer = SyncError::Api(ApiError::Foreign(200));
        if !reply.results.iter().map(|outcome| outcome.seq).eq(seqs.clone()) {
            return Err(foreign_answer);
        }
        let settlements: Vec<Settlement> =
            reply.results.into_iter().map(Settlement::of).collect::<Option<_>>().ok_or(foreign_answer)?;
        let mut transaction = self.replica.open(Access::Write, None).await?;
        if !transaction.space.link.accept(&state.link, &reply.epoch, reply.head) {
            return Err(SyncError::Overtaken);
        }
        transaction.space.mail.announced = reply.mail;
        transaction.reuse(batch.pages);
        transaction.load(keys).await?;
        let mut all_settled_here = true;
        let mut number_reused = false;
        for ((key, seq), settlement) in keys.iter().zip(seqs).zip(settlements) {
            if matches!(&settlement, Settlement::Refused(problem) if problem.code == code::SEQUENCE_REUSED) {
                number_reused |= transaction.slot(key).await?.is_frozen_as(seq);
                continue;
            }
            let postponed = matches!(settlement, Settlement::Postponed);
            progress.account_full |= postponed;
            let before = transaction.slot(key).await?.next_bytes();
            all_settled_here &= transaction.settle(key, seq, settlement).await?;
            progress.advanced |= !postponed || transaction.slot(key).await?.next_bytes() != before;
        }
        let link = &mut transaction.space.link;
        if number_reused {
            // This browser profile was copied, or put back from a backup. Under a new id the
            // change is judged afresh, which at worst makes a conflict copy.
            link.client = self.host.random_id();
            self.replica.commit(transaction).await?;
            return Err(SyncError::Overtaken);
        }
        progress.in_step = reply.cursor.is_some() && all_settled_here && link.cursor == state.link.cursor;
        if progress.in_step {
            link.cursor = reply.cursor;
        }
        Ok(self.replica.commit(transaction).await?.link)
    }
}
