//! Publishing records, and making them private again. Nothing else on a device makes a record public.

use super::slot::Slot;
use super::space_transaction::SpaceTransaction;
use super::{ClientError, Disk, GUEST, Replica, StorageError, Transaction, Undo};
use crate::record::{Body, Content, Fingerprint, Key, Kinds, Publication, Visibility};

impl<D: Disk> Replica<D> {
    pub(super) fn require_publishable(&self, kind: &str, body: &Body) -> Result<(), ClientError> {
        if self.space == GUEST {
            Err(ClientError::GuestCannotPublish)
        } else if self.kinds.has_gallery(kind) && self.kinds.card(kind, body).is_none() {
            Err(ClientError::NotPresentable)
        } else {
            Ok(())
        }
    }

    /// Publishes the version that was shown, and no other.
    pub async fn publish(&self, key: &Key, shown: Fingerprint) -> Result<Undo, ClientError> {
        let mut transaction = self.begin_edit(Some(key)).await?;
        let content = Content { visibility: Visibility::Public, ..transaction.require_unchanged(key, shown).await? };
        self.require_publishable(&key.kind, &content.body)?;
        transaction.note_for_undo(key, Some(&content)).await?;
        transaction.stage(key, Some(content)).await?;
        self.commit_undoable(transaction).await
    }

    /// Makes a record private, whichever version it has by now.
    pub async fn withdraw(&self, key: &Key) -> Result<(), ClientError> {
        let mut transaction = self.begin_edit(Some(key)).await?;
        let content = transaction.slot(key).await?.content().cloned().ok_or(ClientError::Missing)?;
        transaction.stage(key, Some(content.into_private())).await?;
        self.commit(transaction).await?;
        Ok(())
    }
}

impl<T: Transaction> SpaceTransaction<T> {
    /// Queues a player's change. One that makes the record public begins a publication, and one that takes it out of
    /// view withdraws that.
    pub(super) async fn stage(&mut self, key: &Key, mut content: Option<Content>) -> Result<(), StorageError> {
        let is_guest = self.space.id == GUEST;
        let origin = format!("{} {}", self.space.link.client, self.space.edits);
        let slot = self.slot_mut(key).await?;
        let current = slot.content().and_then(|content| Publication::of(key, content));
        match &mut content {
            // No server has heard of a guest's record, so there is nobody to tell.
            None if is_guest => *slot = Slot::new(key.clone()),
            Some(public) if public.is_public() => {
                let new = || Publication::new(key, &format!("{origin} {}", public.body.fingerprint().0));
                public.publication = Some(current.unwrap_or_else(new));
                slot.stage(content);
            }
            _ => {
                slot.stage(content).intent.withdraws |= current.is_some();
                self.withdraw_publication(current).await?;
            }
        }
        Ok(())
    }

    pub(super) async fn withdraw_publication(&mut self, publication: Option<Publication>) -> Result<(), StorageError> {
        if let Some(publication) = publication {
            self.slot_mut_silently(&publication.withdrawal_key()).await?.stage(None);
        }
        Ok(())
    }

    /// Makes results private, for a player who has left the leaderboards.
    pub(super) async fn withdraw_results(&mut self, kinds: Kinds, only_unsent: bool) -> Result<(), StorageError> {
        for kind in kinds.ranked() {
            for key in self.keys_with_prefix(kind, "").await? {
                let slot = self.slot(&key).await?;
                if slot.is_public() && (slot.has_edits() || !only_unsent) {
                    let private = slot.content().cloned().map(Content::into_private);
                    self.stage(&key, private).await?;
                }
            }
        }
        Ok(())
    }
}
