//! Fetches the account's changes, a page at a time.

use super::round::{RequestState, Round};
use super::space::Phase;
use super::{Access, ApiError, Disk, Host, Space, SyncError};
use crate::record::{Key, rank};
use crate::sync::wire::{PullReply, Pulled};

impl<D: Disk, H: Host> Round<'_, D, H> {
    pub(super) async fn pull_all(&mut self) -> Result<(), SyncError> {
        let mut space = self.replica.space().await?;
        loop {
            let state = RequestState::of(&space)?;
            let reply: PullReply = match self.call(&state, self.pull_path(&state), None).await {
                Ok(reply) => reply,
                Err(error) => {
                    if let SyncError::Api(cause) = &error
                        && cause.may_be_due_to_size()
                        && *cause != ApiError::Unreachable
                    {
                        self.pace.halve_if_large(usize::MAX);
                    }
                    return Err(error);
                }
            };
            self.pace.recover();
            let more = reply.more;
            space = self.store_page(&state, reply).await?;
            if !more {
                return Ok(());
            }
        }
    }

    fn pull_path(&self, RequestState { link, .. }: &RequestState) -> String {
        let field = |name: &str, value: Option<String>| value.map(|it| format!("&{name}={it}")).unwrap_or_default();
        format!(
            "/sync/pull?bytes={}{}{}{}",
            self.pace.bytes(),
            field("cursor", link.cursor.map(|rev| rev.to_string())),
            field("seen", link.seen.map(|rev| rev.to_string())),
            field("epoch", link.epoch.clone()),
        )
    }

    /// Commits a page together with its cursor, if the space is still in the state that the request was made in.
    async fn store_page(&self, state: &RequestState, reply: PullReply) -> Result<Space, SyncError> {
        let changes: Option<(Vec<Key>, Vec<_>)> = reply.changes.into_iter().map(Pulled::into_version).collect();
        let (keys, versions) = changes.ok_or(ApiError::Foreign(200))?;
        let mut transaction = self.replica.open(Access::Write, None).await?;
        transaction.space.mail.announced = reply.mail;
        let link = &mut transaction.space.link;
        if link.cursor != state.link.cursor || !link.accept(&state.link, &reply.epoch, reply.head) {
            return Err(SyncError::Overtaken);
        }
        link.cursor = Some(reply.cursor);
        if !reply.more {
            link.phase = Phase::Steady;
        }
        link.is_merging &= reply.held;
        transaction.space.is_held = reply.held;
        transaction.load(&keys).await?;
        for (key, version) in keys.iter().zip(versions) {
            let slot = transaction.slot_mut(key).await?;
            slot.merges.retain(|merge| merge.seq.is_some() || !version.descends_from(merge.version.rev));
            let was_opted_in = rank::is_opt_in(key) && rank::has_opted_in(slot.content());
            slot.note_server_version(version);
            if was_opted_in && !rank::has_opted_in(slot.content()) {
                transaction.withdraw_results(self.replica.kinds, true).await?;
            }
        }
        Ok(self.replica.commit(transaction).await?)
    }
}
