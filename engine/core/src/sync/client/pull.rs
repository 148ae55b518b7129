//! Fetches the account's changes, a page at a time.

use super::round::{Round, Ticket};
use super::space::Phase;
use super::{Access, ApiError, Disk, Host, Space, SyncError};
use crate::record::{Key, rank};
use crate::sync::wire::{PullReply, Pulled};

impl<D: Disk, H: Host> Round<'_, D, H> {
    pub(super) async fn pull_all(&mut self) -> Result<(), SyncError> {
        let mut space = self.replica.space().await?;
        loop {
            let ticket = Ticket::of(&space)?;
            let reply: PullReply = match self.call(&ticket, self.pull_path(&ticket), None).await {
                Ok(reply) => reply,
                Err(trouble) => {
                    if matches!(&trouble, SyncError::Api(error) if error.may_be_size() && *error != ApiError::Unreachable)
                    {
                        self.pace.halve_gently(usize::MAX);
                    }
                    return Err(trouble);
                }
            };
            self.pace.recover();
            let more = reply.more;
            space = self.store_page(&ticket, reply).await?;
            if !more {
                return Ok(());
            }
        }
    }

    fn pull_path(&self, Ticket { link, .. }: &Ticket) -> String {
        let field = |name: &str, value: Option<String>| value.map(|it| format!("&{name}={it}")).unwrap_or_default();
        format!(
            "/sync/pull?bytes={}{}{}{}",
            self.pace.bytes(),
            field("cursor", link.cursor.map(|rev| rev.to_string())),
            field("seen", link.seen.map(|rev| rev.to_string())),
            field("epoch", link.epoch.clone()),
        )
    }

    /// Commits a page together with its cursor, if the space is still where the request left it.
    async fn store_page(&self, ticket: &Ticket, reply: PullReply) -> Result<Space, SyncError> {
        let changes: Option<(Vec<Key>, Vec<_>)> = reply.changes.into_iter().map(Pulled::into_version).collect();
        let (keys, versions) = changes.ok_or(ApiError::Foreign(200))?;
        let mut shelf = self.replica.open(Access::Write, None).await?;
        let link = &mut shelf.space.link;
        if link.cursor != ticket.link.cursor || !link.accept(&ticket.link, &reply.epoch, reply.head) {
            return Err(SyncError::Overtaken);
        }
        link.cursor = Some(reply.cursor);
        if !reply.more {
            link.phase = Phase::Steady;
        }
        link.is_merging &= reply.held;
        shelf.space.is_held = reply.held;
        shelf.load(&keys).await?;
        for (key, version) in keys.iter().zip(versions) {
            let slot = shelf.slot_mut(key).await?;
            slot.merges.retain(|merge| merge.seq.is_some() || !version.descends_from(merge.version.rev));
            let was_opted_in = rank::is_opt_in(key) && rank::has_opted_in(slot.content());
            slot.absorb(version);
            if was_opted_in && !rank::has_opted_in(slot.content()) {
                shelf.withdraw_results(self.replica.kinds, true).await?;
            }
        }
        Ok(self.replica.commit(shelf).await?)
    }
}
