//! Long local jobs, done a few pages to a transaction so that they survive a crash and do not hold
//! up a save: adopting the guest's records, and queueing everything again for a new epoch.

use super::slot::{Merge, Slot};
use super::space::{Adoption, Phase};
use super::space_transaction::SpaceTransaction;
use super::{Access, ClientError, Disk, Replica, Space};
use crate::record::{Key, rank, setting};

impl<D: Disk> Replica<D> {
    /// Finishes whatever a login or a new epoch has left to do on this device. Needs no network.
    pub async fn catch_up(&self) -> Result<Space, ClientError> {
        let mut space = self.space().await?;
        while space.link.adopting.is_some() || matches!(space.link.phase, Phase::Requeue(_)) {
            let shelf = self.open(Access::Write, None).await?;
            space = match (shelf.space.link.phase.clone(), shelf.space.link.adopting.clone()) {
                (Phase::Requeue(after), _) => self.requeue(shelf, after).await?,
                (_, Some(adoption)) => self.adopt(shelf, adoption).await?,
                _ => shelf.space,
            };
        }
        Ok(space)
    }

    async fn requeue(
        &self,
        mut shelf: SpaceTransaction<D::Transaction>,
        after: Option<Key>,
    ) -> Result<Space, ClientError> {
        let stretch = shelf.stretch(after.as_ref()).await?;
        let is_moving = shelf.space.link.is_moving;
        for key in &stretch.keys {
            let slot = shelf.slot_mut(key).await?;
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
        shelf.space.link.is_moving &= stretch.next.is_some();
        shelf.space.link.phase = stretch.next.map_or(Phase::Compare, |key| Phase::Requeue(Some(key)));
        self.commit(shelf).await
    }

    async fn adopt(
        &self,
        mut shelf: SpaceTransaction<D::Transaction>,
        adoption: Adoption,
    ) -> Result<Space, ClientError> {
        let mut guest = shelf.guest().await?;
        let stretch = guest.stretch(adoption.after.as_ref()).await?;
        shelf.load(&stretch.keys).await?;
        for key in &stretch.keys {
            // Settings are copied, so that the device keeps its language after logging out.
            let is_setting = key.kind == setting::KIND.id;
            let comes_along = if is_setting { !rank::is_opt_in(key) } else { adoption.records };
            let Some(content) = guest.slot(key).await?.content().filter(|_| comes_along) else { continue };
            shelf.place(key, content.clone(), self.kinds).await?;
            shelf.space.edits += 1;
            if !is_setting {
                *guest.slot_mut(key).await? = Slot::new(key.clone());
            }
        }
        shelf.space.link.adopting = stretch.next.map(|key| Adoption { after: Some(key), ..adoption });
        let (transaction, commit) = shelf.finish_with(guest);
        self.apply(transaction, commit).await
    }
}
