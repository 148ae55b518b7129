//! Accounts, and the index of their names.

use std::fmt;
use std::str::FromStr;

use redb::ReadableTable;
use serde::{Deserialize, Serialize};
use tessera_engine::Millis;
use tessera_engine::account::Username;
use tessera_engine::sync::server::AccountState;

use super::tables::{Bytes, Part, Tables, row};
use super::{SessionId, StoreError, Writing};
use crate::system;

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
    pub created: Millis,
    pub state: AccountState,
}

fn name_row(username: &Username) -> Vec<u8> {
    [b"u", username.folded().as_bytes()].concat()
}

impl<T: ReadableTable<Bytes, Bytes>> Tables<'_, T> {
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

    /// `None` if the name is taken.
    pub fn create_account(
        &mut self,
        username: &Username,
        password: String,
        now: Millis,
    ) -> Result<Option<AccountId>, StoreError> {
        if self.account_named(username)?.is_some() {
            return Ok(None);
        }
        let id = AccountId(system::random());
        let account =
            Account { username: username.as_str().into(), password, created: now, state: AccountState::default() };
        self.put_account(id, &account)?;
        self.directory.insert(&name_row(username)[..], &id.0[..])?;
        Ok(Some(id))
    }

    /// Also ends every login but `keep`.
    pub fn set_password(&mut self, id: AccountId, password: String, keep: Option<SessionId>) -> Result<(), StoreError> {
        if let Some(account) = self.account(id)? {
            self.put_account(id, &Account { password, ..account })?;
        }
        self.end_sessions(id, |session, _| Some(session) != keep).map(drop)
    }

    pub fn delete_account(&mut self, id: AccountId) -> Result<(), StoreError> {
        let Some(account) = self.account(id)? else { return Ok(()) };
        let username = Username::new(&account.username).map_err(|_| StoreError::damaged("a username"))?;
        self.directory.remove(&name_row(&username)[..])?;
        self.unlist_all(id)?;
        self.show_ranks(id, false)?;
        self.unlist_rating(id)?;
        self.remove_all(&id.0)
    }
}
