//! What a restore must not undo: ended logins, changed passwords, deleted accounts and withdrawn publications.
//!
//! These are taken from the database that is being replaced. Where that cannot tell, the account's logins end, and
//! nothing of it is shown until one of its devices has brought it up to date.

use tessera_engine::record::{Key, rank};
use tessera_engine::{KINDS, Millis};

use super::tables::{Part, row};
use super::{Account, AccountId, Reading, StoreError, Writing};
use crate::system;

pub(super) struct Replaced<'a> {
    pub tables: Reading<'a>,
    /// Whether it is the very database that the backup was made from.
    pub has_same_epoch: bool,
    pub last_written: Millis,
}

/// Numbers of accounts.
#[derive(Default)]
pub struct CarriedOver {
    pub up_to_date: usize,
    pub deleted: usize,
    pub held: usize,
}

impl Replaced<'_> {
    /// An account that is merely missing may be missing from a new, empty database.
    fn has_deleted(&self, id: AccountId, account: &Account) -> Result<bool, StoreError> {
        Ok(self.has_same_epoch && account.created < self.last_written || self.tables.deleted_accounts()?.contains(&id))
    }
}

impl Writing<'_> {
    pub(super) fn carry_over(&mut self, replaced: Option<&Replaced>) -> Result<CarriedOver, StoreError> {
        let mut count = CarriedOver::default();
        for id in self.account_ids()? {
            let mut account = self.account(id)?.ok_or_else(|| StoreError::damaged("an account"))?;
            match (replaced, replaced.map(|replaced| replaced.tables.account(id)).transpose()?.flatten()) {
                (Some(replaced), Some(later)) => {
                    self.carry_over_logins(id, account, later, &replaced.tables)?;
                    self.carry_over_withdrawals(id, &replaced.tables)?;
                    count.up_to_date += 1;
                }
                (Some(replaced), None) if replaced.has_deleted(id, &account)? => {
                    self.delete_account(id, system::now())?;
                    count.deleted += 1;
                }
                _ => {
                    account.state.is_held = true;
                    self.put_account(id, &account)?;
                    self.end_sessions(id, |_, _| true)?;
                    count.held += 1;
                }
            }
        }
        // An even older backup may be restored next.
        for id in replaced.map(|replaced| replaced.tables.deleted_accounts()).transpose()?.unwrap_or_default() {
            self.note_deleted_account(id)?;
        }
        Ok(count)
    }

    fn carry_over_logins(
        &mut self,
        id: AccountId,
        own: Account,
        later: Account,
        replaced: &Reading,
    ) -> Result<(), StoreError> {
        self.end_sessions(id, |_, _| true)?;
        // The operator may be replacing a database that is older than the backup.
        if later.credentials_changed < own.credentials_changed {
            return Ok(());
        }
        for (session, login) in replaced.sessions(id)? {
            self.put_session(id, session, &login)?;
        }
        let mut state = own.state;
        state.is_held |= later.state.is_held;
        self.put_account(id, &Account { state, ..later })
    }

    fn carry_over_withdrawals(&mut self, id: AccountId, replaced: &Reading) -> Result<(), StoreError> {
        let mut shown: Vec<Key> = self.has_opted_in(id)?.then(rank::opt_in_key).into_iter().collect();
        for kind in KINDS.0 {
            shown.extend(self.public_names(id, kind.id)?.into_iter().map(|name| Key { kind: kind.id.into(), name }));
        }
        // The later version is merged as if a device had offered it, so that the devices' own versions still follow it.
        for key in shown {
            if let Some((_, later)) = replaced.entry(id, &key)?.filter(|(_, later)| !later.version.is_public()) {
                self.write_as_server(id, |writer| writer.offer(&key, later.version))?;
            }
        }
        for publication in replaced.withdrawn_publications(id)? {
            self.write_as_server(id, |writer| writer.withdraw(publication))?;
        }
        // What was deleted for good stays so.
        for (_, earlier) in self.list::<super::history::Summary>(&row(id, Part::EarlierSummary, &[]))? {
            if replaced.earlier_positions(id, &earlier.key)?.is_empty() && replaced.entry(id, &earlier.key)?.is_some() {
                self.write_as_server(id, |writer| writer.erase_history(&earlier.key))?;
            }
        }
        Ok(())
    }
}
