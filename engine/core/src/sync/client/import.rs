//! Adding records from elsewhere: a file, the trash, or the guest's space. Nothing is replaced, and nothing is
//! published.

use super::space_transaction::SpaceTransaction;
use super::{ClientError, Disk, Replica, StorageError, Transaction};
use crate::digest::digest;
use crate::record::{Content, Key, Kinds, Policy, rank};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ImportCount {
    pub added: usize,
    /// These records were added as copies, because other records had their names.
    pub copied: usize,
    pub present: usize,
}

/// Where [`SpaceTransaction::place`] found room for a record.
pub(super) enum Placed {
    Added(Key),
    Present(Key),
}

impl Placed {
    pub fn into_key(self) -> Key {
        let (Self::Added(key) | Self::Present(key)) = self;
        key
    }
}

impl<D: Disk> Replica<D> {
    /// Adds records as private ones. Importing the same records again changes nothing.
    pub async fn import(&self, mut records: Vec<(Key, Content)>) -> Result<ImportCount, ClientError> {
        records.retain(|(key, _)| !rank::is_opt_in(key));
        let mut transaction = self.begin_edit(None).await?;
        transaction.load(&records.iter().map(|(key, _)| key.clone()).collect::<Vec<_>>()).await?;
        let mut count = ImportCount::default();
        for (key, content) in records {
            match transaction.place(&key, content.into_private(), self.kinds).await? {
                Placed::Added(placed) if placed == key => count.added += 1,
                Placed::Added(_) => count.copied += 1,
                Placed::Present(_) => count.present += 1,
            }
        }
        self.commit(transaction).await?;
        Ok(count)
    }
}

impl<T: Transaction> SpaceTransaction<T> {
    /// Adds a record under its name, or as a copy if another record has that name. A setting is added only if neither
    /// this device nor the server has a value for it.
    pub(super) async fn place(&mut self, key: &Key, content: Content, kinds: Kinds) -> Result<Placed, StorageError> {
        let policy = kinds.policy(&key.kind);
        match self.slot(key).await?.content() {
            Some(current) if policy == Policy::LastWins || current.body == content.body => {
                Ok(Placed::Present(key.clone()))
            }
            Some(current)
                if policy == Policy::GameInProgress && kinds.continues(&key.kind, &current.body, &content.body) =>
            {
                Ok(Placed::Present(key.clone()))
            }
            // Two lines of a game are two games, and need no choice between them.
            Some(_) if policy == Policy::GameInProgress => self.place_copy(key, content).await,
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
