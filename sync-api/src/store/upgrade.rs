//! Brings a database of format 1 up to the present one.

use tessera_engine::KINDS;
use tessera_engine::account::Username;
use tessera_engine::record::Key;

use super::tables::{FORMAT, FORMAT_ROW};
use super::{StoreError, WriteTables};
use crate::system;

impl WriteTables<'_> {
    pub(super) fn upgrade_first_format(&mut self) -> Result<(), StoreError> {
        for id in self.account_ids()? {
            let account = self.account(id)?.ok_or_else(|| StoreError::damaged("an account"))?;
            self.index_lookalike_forms(
                id,
                &Username::new(&account.username).map_err(|_| StoreError::damaged("a username"))?,
            )?;
            for kind in KINDS.0 {
                for name in self.public_names(id, kind.id)? {
                    let key = Key { kind: kind.id.into(), name };
                    let (_, entry) = self.entry(id, &key)?.ok_or_else(|| StoreError::damaged("a public record"))?;
                    self.index_publication(id, &key, &entry.version)?;
                }
            }
            // Format 1 listed every rating, whether or not its player had agreed.
            self.set_rating_shown(id, self.has_opted_in(id)?)?;
        }
        self.directory.insert(FORMAT_ROW, FORMAT)?;
        // Format 1 left deleted accounts readable in the file's free pages.
        self.schedule_erasure(system::now())
    }
}
