//! Accounts, and the index of their names.

use std::fmt;
use std::str::FromStr;

use redb::ReadableTable;
use serde::{Deserialize, Serialize};
use tessera_engine::Millis;
use tessera_engine::account::Username;
use tessera_engine::sync::server::AccountState;

use super::tables::{Bytes, Part, Tables, beyond, row};
use super::{SessionId, StoreError, Writing};
use crate::auth::{NameRefusal, appearances, check_new_name};
use crate::system;

/// The directory remembers the ids of deleted accounts, so that no restore brings one back.
const DELETED: &[u8] = b"d";

/// Random, so that a name that is registered again is another account.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AccountId(#[serde(with = "hex")] pub(super) [u8; 16]);

impl AccountId {
    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, StoreError> {
        bytes.try_into().map(Self).map_err(|_| StoreError::damaged("an account id"))
    }
}

impl fmt::Display for AccountId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&hex::encode(self.0))
    }
}

impl FromStr for AccountId {
    type Err = hex::FromHexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text).map(Self)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Account {
    pub username: String,
    /// An Argon2id hash in PHC form.
    pub password: String,
    /// The hash of the recovery code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recovery: Option<String>,
    /// When the password or the recovery code was last replaced.
    #[serde(default)]
    pub credentials_changed: Millis,
    pub created: Millis,
    pub state: AccountState,
}

fn name_row(username: &Username) -> Vec<u8> {
    [b"u", username.folded().as_bytes()].concat()
}

/// An account's id follows each of these, since names from before this check may look alike.
fn appearance_rows(username: &Username) -> [Vec<u8>; 2] {
    appearances(username).map(|appearance| [b"k", appearance.as_bytes(), &[0]].concat())
}

impl<T: ReadableTable<Bytes, Bytes>> Tables<'_, T> {
    /// Why a name that no account has cannot be given to a new account or a guest.
    pub fn refusal_of(&self, username: &Username) -> Result<Option<NameRefusal>, StoreError> {
        if let Err(refusal) = check_new_name(username) {
            return Ok(Some(refusal));
        }
        for prefix in appearance_rows(username) {
            if self.directory.range(&prefix[..]..&beyond(&prefix)[..])?.next().is_some() {
                return Ok(Some(NameRefusal::Confusable));
            }
        }
        Ok(None)
    }

    /// An account whose records, results and rating may be shown to others now.
    pub(super) fn shown_account(&self, id: AccountId) -> Result<Option<Account>, StoreError> {
        let account = self.account(id)?.ok_or_else(|| StoreError::damaged("the owner of something public"))?;
        Ok(Some(account).filter(|account| !account.state.is_held))
    }

    pub(super) fn deleted_accounts(&self) -> Result<Vec<AccountId>, StoreError> {
        let rows = self.directory.range(DELETED..&beyond(DELETED)[..])?;
        rows.map(|row| AccountId::from_bytes(&row?.0.value()[DELETED.len()..])).collect()
    }

    pub fn account(&self, id: AccountId) -> Result<Option<Account>, StoreError> {
        self.get(&row(id, Part::Account, &[]))
    }

    pub fn account_named(&self, username: &Username) -> Result<Option<(AccountId, Account)>, StoreError> {
        let Some(id) = self.directory.get(&name_row(username)[..])? else { return Ok(None) };
        let id = AccountId::from_bytes(id.value())?;
        Ok(self.account(id)?.map(|account| (id, account)))
    }

    pub(super) fn account_ids(&self) -> Result<Vec<AccountId>, StoreError> {
        self.directory.range(&b"u"[..]..&b"v"[..])?.map(|row| AccountId::from_bytes(row?.1.value())).collect()
    }
}

impl Writing<'_> {
    pub(super) fn put_account(&mut self, id: AccountId, account: &Account) -> Result<(), StoreError> {
        self.put(&row(id, Part::Account, &[]), account)
    }

    /// `None` if the name is taken or refused. `recovery` is the hash of a recovery code.
    pub fn create_account(
        &mut self,
        username: &Username,
        password: String,
        recovery: Option<String>,
        now: Millis,
    ) -> Result<Option<AccountId>, StoreError> {
        if self.account_named(username)?.is_some() || self.refusal_of(username)?.is_some() {
            return Ok(None);
        }
        let (id, name, state) = (AccountId(system::random()), username.as_str().into(), AccountState::default());
        self.put_account(
            id,
            &Account { username: name, password, recovery, credentials_changed: now, created: now, state },
        )?;
        self.directory.insert(&name_row(username)[..], &id.0[..])?;
        self.index_appearances(id, username).map(|()| Some(id))
    }

    pub(super) fn index_appearances(&mut self, id: AccountId, username: &Username) -> Result<(), StoreError> {
        for prefix in appearance_rows(username) {
            self.directory.insert(&[&prefix[..], &id.0].concat()[..], &[][..])?;
        }
        Ok(())
    }

    fn change_account(&mut self, id: AccountId, change: impl FnOnce(&mut Account)) -> Result<(), StoreError> {
        let Some(mut account) = self.account(id)? else { return Ok(()) };
        change(&mut account);
        self.put_account(id, &account)
    }

    /// Also ends every login but `keep`.
    pub fn set_password(&mut self, id: AccountId, password: String, keep: Option<SessionId>) -> Result<(), StoreError> {
        self.change_account(id, |account| (account.password, account.credentials_changed) = (password, system::now()))?;
        self.end_sessions(id, |session, _| Some(session) != keep).map(drop)
    }

    /// Takes the hash of the new code. The one before it stops working.
    pub fn set_recovery_code(&mut self, id: AccountId, hash: Option<String>) -> Result<(), StoreError> {
        self.change_account(id, |account| (account.recovery, account.credentials_changed) = (hash, system::now()))
    }

    /// Shows an account's public records again after a restore. False if `epoch` names an epoch that is over.
    pub fn release(&mut self, id: AccountId, epoch: Option<&str>) -> Result<bool, StoreError> {
        let is_current = epoch.is_none_or(|epoch| epoch == self.epoch);
        self.change_account(id, |account| account.state.is_held &= !is_current).map(|()| is_current)
    }

    pub(super) fn note_deleted_account(&mut self, id: AccountId) -> Result<(), StoreError> {
        self.directory.insert(&[DELETED, &id.0].concat()[..], &[][..])?;
        Ok(())
    }

    pub fn delete_account(&mut self, id: AccountId, now: Millis) -> Result<(), StoreError> {
        let Some(account) = self.account(id)? else { return Ok(()) };
        let username = Username::new(&account.username).map_err(|_| StoreError::damaged("a username"))?;
        self.directory.remove(&name_row(&username)[..])?;
        for prefix in appearance_rows(&username) {
            self.directory.remove(&[&prefix[..], &id.0].concat()[..])?;
        }
        self.unlist_all(id)?;
        self.show_ranks(id, false)?;
        self.show_rating(id, false)?;
        self.remove_all(&id.0)?;
        self.note_deleted_account(id)?;
        self.ask_for_erasure(now)
    }
}
