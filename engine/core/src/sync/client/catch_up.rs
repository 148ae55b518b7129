//! Two long local jobs: moving the guest's records into an account, and queueing everything again for a new epoch. Each
//! transaction handles a few pages, so that a job survives a crash and does not hold up a save.

use super::slot::{Merge, Slot};
use super::space::{GuestTransfer, Phase};
use super::space_transaction::SpaceTransaction;
use super::{Access, ClientError, Disk, Replica, Space};
use crate::record::{Key, rank, setting};

impl<D: Disk> Replica<D> {
    /// Finishes whatever a login or a new epoch has left to do on this device. It needs no network.
    pub async fn catch_up(&self) -> Result<Space, ClientError> {
        let mut space = self.space().await?;
        while space.link.adopting.is_some() || matches!(space.link.phase, Phase::Requeue(_)) {
            let transaction = self.open(Access::Write, None).await?;
            space = match (transaction.space.link.phase.clone(), transaction.space.link.adopting.clone()) {
                (Phase::Requeue(after), _) => self.requeue(transaction, after).await?,
                (_, Some(transfer)) => self.transfer_guest_records(transaction, transfer).await?,
                _ => transaction.space,
            };
        }
        Ok(space)
    }

    async fn requeue(
        &self,
        mut transaction: SpaceTransaction<D::Transaction>,
        after: Option<Key>,
    ) -> Result<Space, ClientError> {
        let run = transaction.next_keys(after.as_ref()).await?;
        let is_moving = transaction.space.link.is_moving;
        for key in &run.keys {
            let slot = transaction.slot_mut(key).await?;
            if is_moving && rank::is_opt_in(key) {
                *slot = Slot::new(key.clone());
            } else if is_moving {
                slot.make_all_private();
            }
            let unqueued =
                |version: &crate::sync::Version| slot.merges.iter().all(|merge| merge.version.rev != version.rev);
            if let Some(version) = slot.synced.take().filter(unqueued) {
                // What the player sees is the last merge, and any edit is built on that one.
                let place = slot.merges.len().saturating_sub(1);
                slot.merges.insert(place, Merge { version, seq: None });
            }
        }
        transaction.space.link.is_moving &= run.next.is_some();
        transaction.space.link.phase = run.next.map_or(Phase::Compare, |key| Phase::Requeue(Some(key)));
        self.commit(transaction).await
    }

    async fn transfer_guest_records(
        &self,
        mut transaction: SpaceTransaction<D::Transaction>,
        transfer: GuestTransfer,
    ) -> Result<Space, ClientError> {
        let mut guest = transaction.guest().await?;
        let run = guest.next_keys(transfer.after.as_ref()).await?;
        transaction.load(&run.keys).await?;
        for key in &run.keys {
            // Settings are copied, so that the device keeps its language after logging out.
            let is_setting = key.kind == setting::KIND.id;
            let comes_along = if is_setting { !rank::is_opt_in(key) } else { transfer.records };
            let Some(content) = guest.slot(key).await?.content().filter(|_| comes_along) else { continue };
            transaction.place(key, content.clone(), self.kinds).await?;
            transaction.space.edits += 1;
            if !is_setting {
                *guest.slot_mut(key).await? = Slot::new(key.clone());
            }
        }
        transaction.space.link.adopting = run.next.map(|key| GuestTransfer { after: Some(key), ..transfer });
        let (disk_transaction, commit) = transaction.finish_with(guest);
        self.apply(disk_transaction, commit).await
    }
}
