//! The changes a player makes. Each writes the record and its outbox entry in one transaction.

use super::login::{active_in, all_spaces};
use super::shelf::Shelf;
use super::slot::Slot;
use super::{Access, ClientError, Disk, GUEST, Replica, StorageError, Transaction};
use crate::Millis;
use crate::digest::digest;
use crate::record::{Body, Content, Fingerprint, Key, MAX_BODY_BYTES, Policy, Visibility};

/// What an editor wants to save.
#[derive(Clone, Debug)]
pub struct Draft {
    pub key: Key,
    pub body: Body,
    /// What the player chose for this save. With `None`, a record stays as it is, and a new one
    /// gets its kind's default, so a stale form never publishes what was made private elsewhere.
    pub visibility: Option<Visibility>,
    pub title: Option<String>,
    /// The version of this record that the editor started from. With `None`, the player has typed
    /// the name and means to replace whatever has it.
    pub loaded: Option<Fingerprint>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SaveKind {
    Created,
    Updated {
        previous: Content,
    },
    /// The record had moved on since it was loaded, so the draft became a conflict copy.
    Copied,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Saved {
    /// Where the draft went. The editor goes on under this name.
    pub key: Key,
    pub kind: SaveKind,
    pub content: Content,
}

/// The player's answer to a conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Original,
    Copy,
    Both,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ImportCount {
    pub added: usize,
    /// Added as conflict copies, because their names were taken by something else.
    pub copied: usize,
    pub present: usize,
}

/// Where [`Shelf::place`] found room for a record.
pub(super) enum Placed {
    Added(Key),
    Present(Key),
}

impl<D: Disk> Replica<D> {
    async fn edit(&self, key: Option<&Key>) -> Result<Shelf<D::Transaction>, ClientError> {
        let mut shelf = self.open(Access::Write, key).await?;
        // A tab that has missed a login would put the record where its owner never looks.
        if self.space == GUEST && active_in(shelf.read(all_spaces()).await?)?.id != GUEST {
            return Err(ClientError::LoggedIn);
        }
        shelf.space.edits += 1;
        Ok(shelf)
    }

    pub async fn save(&self, draft: Draft, now: Millis) -> Result<Saved, ClientError> {
        let Draft { mut key, body, mut visibility, title, loaded } = draft;
        self.kinds.validate(&key.kind, &body, MAX_BODY_BYTES)?;
        let policy = self.kinds.policy(&key.kind);
        let usual = self.kinds.get(&key.kind).map(|kind| kind.visibility).unwrap_or_default();
        let mut content = Content {
            body,
            visibility: visibility.unwrap_or(usual),
            title,
            conflict_of: None,
            created: now,
            updated: now,
        };
        let mut shelf = self.edit(Some(&key)).await?;

        if let Some(copy) = shelf.follow(&key, loaded).await? {
            (key, visibility) = (copy, None);
        }
        let kind = match shelf.slot(&key).await?.content().cloned() {
            None => SaveKind::Created,
            Some(current) => {
                let replaceable = match policy {
                    Policy::Document => loaded.is_none_or(|loaded| loaded == current.body.fingerprint()),
                    Policy::Result => false,
                    Policy::LastWins => true,
                };
                if !replaceable && current.body != content.body {
                    SaveKind::Copied
                } else if self.kinds.needs_update(&key.kind, &current.body) {
                    return Err(ClientError::NeedsUpdate);
                } else {
                    (content.created, content.conflict_of) = (current.created, current.conflict_of.clone());
                    content.visibility = visibility.unwrap_or(current.visibility);
                    SaveKind::Updated { previous: current }
                }
            }
        };
        if kind == SaveKind::Copied {
            content = content.into_copy_of(&key.name);
            let (Placed::Added(copy) | Placed::Present(copy)) = shelf.place_copy(&key, content.clone()).await?;
            key = copy;
        } else {
            shelf.slot_mut(&key).await?.stage(Some(content.clone()));
        }
        self.commit(shelf).await?;
        Ok(Saved { key, kind, content })
    }

    /// Deletes the version that was shown, and returns it for [`Self::import`] to undo that.
    pub async fn delete(&self, key: &Key, shown: Fingerprint) -> Result<Content, ClientError> {
        let mut shelf = self.edit(Some(key)).await?;
        let content = shelf.expect(key, shown).await?;
        shelf.remove(key, None).await?;
        self.commit(shelf).await?;
        Ok(content)
    }

    pub async fn set_visibility(
        &self,
        key: &Key,
        shown: Fingerprint,
        visibility: Visibility,
    ) -> Result<(), ClientError> {
        let mut shelf = self.edit(Some(key)).await?;
        let content = shelf.expect(key, shown).await?;
        shelf.slot_mut(key).await?.stage(Some(Content { visibility, ..content }));
        self.commit(shelf).await.map(drop)
    }

    /// Gives a record another name, or a result another title. Returns its key.
    pub async fn rename(&self, key: &Key, typed_name: &str) -> Result<Key, ClientError> {
        let target = Key::new(&key.kind, typed_name)?;
        let mut shelf = self.edit(Some(key)).await?;
        let content = shelf.slot(key).await?.content().cloned().ok_or(ClientError::Missing)?;
        if self.kinds.policy(&key.kind) == Policy::Result {
            shelf.slot_mut(key).await?.stage(Some(Content { title: Some(target.name), ..content }));
            return self.commit(shelf).await.map(|_| key.clone());
        } else if target == *key {
            return Ok(target);
        } else if shelf.slot(&target).await?.content().is_some() {
            return Err(ClientError::NameTaken);
        }
        // Giving a conflict copy a name of its own is a way to keep both.
        shelf.slot_mut(&target).await?.stage(Some(Content { conflict_of: None, ..content }));
        shelf.remove(key, Some(&target)).await?;
        self.commit(shelf).await.map(|_| target)
    }

    /// Settles a conflict between the two versions that were shown. The original may be gone.
    pub async fn resolve(
        &self,
        (copy_key, copy_shown): (&Key, Fingerprint),
        original_shown: Option<Fingerprint>,
        keep: Keep,
    ) -> Result<(), ClientError> {
        let mut shelf = self.edit(Some(copy_key)).await?;
        let mut copy = shelf.expect(copy_key, copy_shown).await?;
        let original_key = copy_key.sibling(&copy.conflict_of.take().ok_or(ClientError::Changed)?);
        let original = shelf.slot(&original_key).await?.content().cloned();
        if original.as_ref().map(|content| content.body.fingerprint()) != original_shown {
            return Err(ClientError::Changed);
        }
        match keep {
            Keep::Original => shelf.remove(copy_key, None).await?,
            // A result's body cannot change, so the copy stays where it is and the other goes.
            Keep::Copy if self.kinds.policy(&copy_key.kind) != Policy::Result && original_key != *copy_key => {
                let winner = match original {
                    Some(original) => Content { body: copy.body, updated: copy.updated, ..original },
                    None => copy,
                };
                shelf.slot_mut(&original_key).await?.stage(Some(winner));
                shelf.remove(copy_key, Some(&original_key)).await?;
            }
            Keep::Copy | Keep::Both => {
                if keep == Keep::Copy && original.is_some() {
                    shelf.remove(&original_key, None).await?;
                }
                shelf.slot_mut(copy_key).await?.stage(Some(copy));
            }
        }
        self.commit(shelf).await.map(drop)
    }

    /// Sends a refused change again, as after the server's limits have been raised.
    pub async fn retry_refused(&self, key: &Key) -> Result<(), ClientError> {
        let mut shelf = self.edit(Some(key)).await?;
        let edit = shelf.slot_mut(key).await?.waiting.as_mut();
        edit.and_then(|edit| edit.refused.take()).ok_or(ClientError::Changed)?;
        self.commit(shelf).await.map(drop)
    }

    /// Drops a refused change, and returns what it held. If it was a rename, the old name is back.
    pub async fn discard_refused(&self, key: &Key) -> Result<Option<Content>, ClientError> {
        let mut shelf = self.edit(Some(key)).await?;
        let waiting = &mut shelf.slot_mut(key).await?.waiting;
        let edit = waiting.take_if(|edit| edit.refused.is_some()).ok_or(ClientError::Changed)?;
        let mut names = edit.releases;
        while let Some(name) = names.pop() {
            let held = shelf.slot_mut(&key.sibling(&name)).await?.waiting.take_if(|delete| delete.held);
            names.extend(held.into_iter().flat_map(|delete| delete.releases));
        }
        self.commit(shelf).await.map(|_| edit.content)
    }

    /// Adds records without replacing any. Importing the same records again changes nothing.
    pub async fn import(&self, records: Vec<(Key, Content)>) -> Result<ImportCount, ClientError> {
        let mut shelf = self.edit(None).await?;
        shelf.load(&records.iter().map(|(key, _)| key.clone()).collect::<Vec<_>>()).await?;
        let mut count = ImportCount::default();
        for (key, content) in records {
            match shelf.place(&key, content, self.kinds.policy(&key.kind)).await? {
                Placed::Added(placed) if placed == key => count.added += 1,
                Placed::Added(_) => count.copied += 1,
                Placed::Present(_) => count.present += 1,
            }
        }
        self.commit(shelf).await.map(|_| count)
    }
}

impl<T: Transaction> Shelf<T> {
    async fn expect(&mut self, key: &Key, shown: Fingerprint) -> Result<Content, ClientError> {
        let content = self.slot(key).await?.content().ok_or(ClientError::Missing)?;
        if content.body.fingerprint() == shown { Ok(content.clone()) } else { Err(ClientError::Changed) }
    }

    /// The conflict copy that now holds the version an editor loaded, if it has gone to one.
    async fn follow(&mut self, key: &Key, loaded: Option<Fingerprint>) -> Result<Option<Key>, StorageError> {
        let holds = |slot: &Slot| loaded.is_some() && slot.content().map(|it| it.body.fingerprint()) == loaded;
        let slot = self.slot(key).await?;
        let Some(copy) = slot.moved_to.as_ref().filter(|_| !holds(slot)).map(|name| key.sibling(name)) else {
            return Ok(None);
        };
        Ok(holds(self.slot(&copy).await?).then_some(copy))
    }

    /// Deletes a record; with a `successor`, only once that one's pending edit is on the server.
    async fn remove(&mut self, key: &Key, successor: Option<&Key>) -> Result<(), StorageError> {
        if self.space.id == GUEST {
            // No server has heard of a guest's record, so there is nobody to tell.
            *self.slot_mut(key).await? = Slot::new(key.clone());
            return Ok(());
        }
        self.slot_mut(key).await?.stage(None).held = successor.is_some();
        if let Some(successor) = successor
            && let Some(edit) = &mut self.slot_mut(successor).await?.waiting
        {
            edit.releases.push(key.name.clone());
        }
        Ok(())
    }

    /// Adds a record under its name, or as a conflict copy if something else has that name. Of two
    /// settings, the one that is here stays, and so does the server's.
    pub(super) async fn place(&mut self, key: &Key, content: Content, policy: Policy) -> Result<Placed, StorageError> {
        match self.slot(key).await?.content() {
            Some(current) if policy == Policy::LastWins || current.body == content.body => {
                Ok(Placed::Present(key.clone()))
            }
            Some(_) => self.place_copy(key, content.into_copy_of(&key.name)).await,
            None => {
                let slot = self.slot_mut(key).await?;
                let unknown = slot.is_vacant();
                slot.stage(Some(content)).if_absent = unknown && policy == Policy::LastWins;
                Ok(Placed::Added(key.clone()))
            }
        }
    }

    pub(super) async fn place_copy(&mut self, original: &Key, copy: Content) -> Result<Placed, StorageError> {
        let origin = digest(&[copy.body.canonical().as_bytes()]);
        for key in original.copy_keys(origin) {
            match self.slot(&key).await?.content() {
                Some(current) if current.body == copy.body => return Ok(Placed::Present(key)),
                Some(_) => {}
                None => {
                    self.slot_mut(&key).await?.stage(Some(copy));
                    return Ok(Placed::Added(key));
                }
            }
        }
        unreachable!("there are more names for a copy than records on a device")
    }
}
