//! Finds where a record is stored without reading it, since reading a large record takes time and memory.

use tessera_engine::account::Username;
use tessera_engine::record::Key;

use super::{AccountId, ReadTables, StoreError};

/// An address stands for one version of one record, because every write moves a record to a new position in the log.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RecordAddress {
    account: AccountId,
    position: u64,
}

impl ReadTables<'_> {
    /// Returns a record's address, and the size of its owner's account. The record may be private, but one that is
    /// out of view for any other reason has no address.
    pub fn locate_record(&self, user: &Username, key: &Key) -> Result<Option<(RecordAddress, u64)>, StoreError> {
        let Some((id, account)) = self.owner_unless_hidden(user, key)? else { return Ok(None) };
        Ok(self.position(id, key)?.map(|position| (RecordAddress { account: id, position }, account.state.bytes)))
    }
}
