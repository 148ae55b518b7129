//! Taking a change back. Whatever a player replaces or deletes goes through here, so that it can be restored.

use super::slot::HeldDelete;
use super::space_transaction::SpaceTransaction;
use super::{ClientError, Disk, GUEST, Replica, StorageError, Transaction};
use crate::Millis;
use crate::record::{Content, Fingerprint, Key, Policy, Visibility};
use crate::sync::history::{EarlierVersion, is_worth_keeping};

/// What takes one operation back.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Undo(Vec<Step>);

#[derive(Clone, Debug, PartialEq)]
struct Step {
    key: Key,
    before: Option<Content>,
    after: Option<(Fingerprint, Visibility)>,
}

impl<T: Transaction> SpaceTransaction<T> {
    /// Notes how to get back from `after` to the content that the player sees now, and returns that content.
    pub(super) async fn note_for_undo(
        &mut self,
        key: &Key,
        after: Option<&Content>,
    ) -> Result<Option<Content>, StorageError> {
        let before = self.slot(key).await?.content().cloned();
        let after = after.map(|content| (content.body.fingerprint(), content.visibility));
        self.undo.0.push(Step { key: key.clone(), before: before.clone(), after });
        Ok(before)
    }

    /// Replaces or deletes a record. The old version goes into the local history, unless the server will keep it.
    pub(super) async fn replace_undoably(
        &mut self,
        key: &Key,
        content: Option<Content>,
        policy: Policy,
        now: Millis,
    ) -> Result<(), StorageError> {
        let before = self.note_for_undo(key, content.as_ref()).await?;
        if let Some(before) = before.filter(|before| is_worth_keeping(policy, before, content.as_ref()))
            && self.slot(key).await?.confirmed_content().is_none_or(|confirmed| confirmed.body != before.body)
        {
            self.keep_version(EarlierVersion::new(key, before, None, now, content.is_none())).await?;
        }
        self.stage(key, content).await
    }

    /// Deletes a record that lives on in `successor`. The delete is sent only once that one is on the server.
    pub(super) async fn delete_in_favour_of(&mut self, key: &Key, successor: &Key) -> Result<(), StorageError> {
        self.note_for_undo(key, None).await?;
        self.rename_versions(key, successor).await?;
        if self.space.id == GUEST {
            return self.stage(key, None).await;
        }
        let slot = self.slot_mut_silently(successor).await?;
        let pending = slot.waiting.as_mut().or(slot.sent.as_mut().map(|sent| &mut sent.edit));
        let is_held = pending.is_some();
        if let Some(edit) = pending {
            let is_same_kind = key.kind == successor.kind;
            edit.releases.push(if is_same_kind {
                HeldDelete::Name(key.name.clone())
            } else {
                HeldDelete::Key(key.clone())
            });
        }
        let delete = self.slot_mut(key).await?.stage(None);
        delete.held = is_held;
        delete.intent.moved_to.get_or_insert_with(|| successor.name.clone());
        Ok(())
    }
}

impl<D: Disk> Replica<D> {
    /// Puts back what an operation changed. Where a record has changed again since, it stays, and the earlier version
    /// becomes a conflict copy. Returns the records that were put back.
    pub async fn undo(&self, undo: Undo, now: Millis) -> Result<Vec<(Key, Content)>, ClientError> {
        let mut transaction = self.begin_edit(None).await?;
        let mut restored = Vec::new();
        for Step { key, before, after } in undo.0.into_iter().rev() {
            let policy = self.kinds.policy(&key.kind);
            let current = transaction.slot(&key).await?.content().cloned();
            if current.as_ref().map(|content| content.body.fingerprint()) != after.map(|after| after.0) {
                if let Some(before) = before.map(Content::into_private) {
                    restored.push((transaction.place(&key, before.clone(), self.kinds).await?.into_key(), before));
                }
                continue;
            }
            // Someone has chosen a visibility since, and Undo must not publish against that choice.
            let is_rechosen = current.map(|content| content.visibility) != after.map(|after| after.1);
            let before = before.map(|content| if is_rechosen { content.into_private() } else { content });
            transaction.replace_undoably(&key, before.clone(), policy, now).await?;
            if let Some(edit) = transaction.slot_mut(&key).await?.waiting.as_mut().filter(|_| after.is_none()) {
                edit.intent.moved_to = None;
            }
            restored.extend(before.map(|content| (key, content)));
        }
        self.commit(transaction).await?;
        Ok(restored)
    }

    /// Commits a change of the player's, and returns what takes it back.
    pub(super) async fn commit_undoable(
        &self,
        mut transaction: SpaceTransaction<D::Transaction>,
    ) -> Result<Undo, ClientError> {
        let undo = std::mem::take(&mut transaction.undo);
        self.commit(transaction).await?;
        Ok(undo)
    }
}
