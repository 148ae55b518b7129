//! Keeps a restore from undoing ended logins, changed passwords, disabled or deleted accounts, withdrawn publications
//! and what players have done together.
//!
//! These are read from the database that is being replaced. If that has no information about an account, the account's
//! logins end, and nothing of it is public until one of its devices has brought it up to date.

use tessera_engine::record::{Key, rank};
use tessera_engine::{KINDS, Millis};
use tessera_referee::Reader;

use super::games::record_key;
use super::history::VersionSummary;
use super::tables::{RowKind, account_row};
use super::{Account, AccountId, ReadTables, StoreError, StoredRoom, WriteTables};
use crate::system;

pub(super) struct ReplacedDatabase<'a> {
    pub tables: ReadTables<'a>,
    /// This is true if the backup was made from this very database.
    pub has_same_epoch: bool,
    pub last_written: Millis,
}

/// Counts the accounts that a restore has treated in each way.
#[derive(Default)]
pub struct CarryOverCounts {
    pub up_to_date: usize,
    pub deleted: usize,
    pub held: usize,
}

impl ReplacedDatabase<'_> {
    /// That an account is missing does not prove that it was deleted, since this may be a new, empty database.
    fn has_deleted(&self, id: AccountId, account: &Account) -> Result<bool, StoreError> {
        Ok(self.has_same_epoch && account.created < self.last_written || self.tables.deleted_accounts()?.contains(&id))
    }
}

impl WriteTables<'_> {
    pub(super) fn carry_over(&mut self, replaced: Option<&ReplacedDatabase>) -> Result<CarryOverCounts, StoreError> {
        let mut count = CarryOverCounts::default();
        self.carry_over_mailboxes(replaced)?;
        for id in self.account_ids()? {
            let mut account = self.account(id)?.ok_or_else(|| StoreError::damaged("an account"))?;
            let later = match replaced {
                Some(replaced) => replaced.tables.account(id)?,
                None => None,
            };
            match (replaced, later) {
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
        // The list of deleted accounts is carried over too, because an even older backup may be restored next.
        if let Some(replaced) = replaced {
            for id in replaced.tables.deleted_accounts()? {
                self.note_deleted_account(id)?;
            }
        }
        // The backup's invitations may have been used or cancelled since.
        self.cancel_invitations()?;
        self.carry_over_rooms(replaced)?;
        Ok(count)
    }

    fn carry_over_mailboxes(&mut self, replaced: Option<&ReplacedDatabase>) -> Result<(), StoreError> {
        let accounts = Vec::from_iter(self.account_ids()?.iter().map(AccountId::to_string));
        replaced.map_or(Ok(()), |replaced| self.carry_over_keys(&replaced.tables))?;
        let ruling = self.resume_referee(|referee| {
            referee.distrust_backup()?;
            replaced.map_or(Ok(()), |replaced| referee.carry_over(&accounts, Reader(&replaced.tables)))
        });
        ruling.map(drop)
    }

    /// The backup's own rooms are never used, because their games have moved on or ended since.
    fn carry_over_rooms(&mut self, replaced: Option<&ReplacedDatabase>) -> Result<(), StoreError> {
        let mut rooms = Vec::new();
        if let Some(replaced) = replaced {
            for room in replaced.tables.stored_rooms()? {
                if !self.has_recorded_end_of_game_in(&room)? {
                    rooms.push(room);
                }
            }
        }
        self.replace_rooms(&rooms)
    }

    /// This is true if the replaced database is older than the backup, and has a game in progress that ended later.
    fn has_recorded_end_of_game_in(&self, room: &StoredRoom) -> Result<bool, StoreError> {
        let Some(round) = room.round.as_ref().filter(|round| round.game.outcome().is_none()) else { return Ok(false) };
        for seat in room.seats.iter().flatten() {
            if let Some((account, own)) = seat.key.account().zip(seat.colour)
                && self.entry(account, &record_key(round, own))?.is_some()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn carry_over_logins(
        &mut self,
        id: AccountId,
        own: Account,
        later: Account,
        replaced: &ReadTables,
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

    fn carry_over_withdrawals(&mut self, id: AccountId, replaced: &ReadTables) -> Result<(), StoreError> {
        let mut shown = Vec::new();
        if self.has_opted_in(id)? {
            shown.push(rank::opt_in_key());
        }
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
        // A history that was erased for good after the backup is erased again.
        for (_, earlier) in self.list::<VersionSummary>(&account_row(id, RowKind::EarlierSummary, &[]))? {
            if replaced.earlier_positions(id, &earlier.key)?.is_empty() && replaced.entry(id, &earlier.key)?.is_some() {
                self.write_as_server(id, |writer| writer.erase_history(&earlier.key))?;
            }
        }
        Ok(())
    }
}
