//! Accounts, and the index of their names.

use std::fmt;
use std::str::FromStr;

use redb::ReadableTable;
use serde::{Deserialize, Serialize};
use tessera_engine::account::Username;
use tessera_engine::sync::server::AccountState;
use tessera_engine::{DAY_MS, Millis};

use super::tables::{Bytes, RowKind, Tables, account_row, prefix_end};
use super::{SessionId, StoreError, WriteTables};
use crate::fairness::Party;
use crate::system;
use crate::usernames::{NameRefusal, check_new_name, lookalike_forms};

/// The directory keeps the ids of deleted accounts under this prefix, so that no restore brings one back.
const DELETED_PREFIX: &[u8] = b"d";

/// An id is random, so that a name that is registered again belongs to a different account.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AccountId(#[serde(with = "hex")] pub(super) [u8; 16]);

impl AccountId {
    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, StoreError> {
        bytes.try_into().map(Self).map_err(|_| StoreError::damaged("an account id"))
    }
}

impl From<AccountId> for Party {
    fn from(id: AccountId) -> Self {
        Self::Account(id.0)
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
    /// The password is stored as an Argon2id hash in PHC form.
    pub password: String,
    /// The recovery code is stored as a hash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recovery: Option<String>,
    /// The operator has shut the account out. It has no logins, and nothing of it is public.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_disabled: bool,
    /// This is the last use of any login that has ended since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_ended_visit: Option<Millis>,
    /// This is when the password or the recovery code was last replaced, or the account was disabled or enabled.
    #[serde(default)]
    pub credentials_changed: Millis,
    pub created: Millis,
    pub state: AccountState,
}

impl Account {
    /// Whether the account's records, results and rating are out of public view, by a restore or by the operator.
    pub(super) fn is_hidden(&self) -> bool {
        self.state.is_held || self.is_disabled
    }
}

fn name_row(username: &Username) -> Vec<u8> {
    [b"u", username.folded().as_bytes()].concat()
}

/// Returns the prefixes of a name's rows in the index of look-alikes. The account's id completes each key, because
/// accounts that are older than this index may look alike.
fn lookalike_prefixes(username: &Username) -> [Vec<u8>; 2] {
    lookalike_forms(username).map(|form| [b"k", form.as_bytes(), &[0]].concat())
}

impl<T: ReadableTable<Bytes, Bytes>> Tables<'_, T> {
    /// Returns the reason, if there is one, why a new account or a guest may not have this name.
    pub fn name_refusal(&self, username: &Username) -> Result<Option<NameRefusal>, StoreError> {
        if let Err(refusal) = check_new_name(username) {
            return Ok(Some(refusal));
        }
        for prefix in lookalike_prefixes(username) {
            if self.directory.range(&prefix[..]..&prefix_end(&prefix)[..])?.next().is_some() {
                return Ok(Some(NameRefusal::Confusable));
            }
        }
        Ok(None)
    }

    /// Returns the account, unless it is hidden.
    pub(super) fn shown_account(&self, id: AccountId) -> Result<Option<Account>, StoreError> {
        let account = self.account(id)?.ok_or_else(|| StoreError::damaged("the owner of something public"))?;
        Ok(Some(account).filter(|account| !account.is_hidden()))
    }

    pub(super) fn deleted_accounts(&self) -> Result<Vec<AccountId>, StoreError> {
        let rows = self.directory.range(DELETED_PREFIX..&prefix_end(DELETED_PREFIX)[..])?;
        rows.map(|row| AccountId::from_bytes(&row?.0.value()[DELETED_PREFIX.len()..])).collect()
    }

    pub fn account(&self, id: AccountId) -> Result<Option<Account>, StoreError> {
        self.get(&account_row(id, RowKind::Account, &[]))
    }

    pub fn account_named(&self, username: &Username) -> Result<Option<(AccountId, Account)>, StoreError> {
        let Some(id) = self.directory.get(&name_row(username)[..])? else { return Ok(None) };
        let id = AccountId::from_bytes(id.value())?;
        Ok(self.account(id)?.map(|account| (id, account)))
    }

    /// Returns the ids of all accounts, in the order of their names.
    pub fn account_ids(&self) -> Result<Vec<AccountId>, StoreError> {
        self.directory.range(&b"u"[..]..&b"v"[..])?.map(|row| AccountId::from_bytes(row?.1.value())).collect()
    }
}

impl WriteTables<'_> {
    pub(super) fn put_account(&mut self, id: AccountId, account: &Account) -> Result<(), StoreError> {
        self.put(&account_row(id, RowKind::Account, &[]), account)
    }

    /// Returns `None` if the name is taken or refused. `password` and `recovery` are hashes.
    pub fn create_account(
        &mut self,
        username: &Username,
        password: String,
        recovery: Option<String>,
        now: Millis,
    ) -> Result<Option<AccountId>, StoreError> {
        if self.account_named(username)?.is_some() || self.name_refusal(username)?.is_some() {
            return Ok(None);
        }
        let id = AccountId(system::random());
        let account = Account {
            username: username.as_str().into(),
            password,
            recovery,
            is_disabled: false,
            last_ended_visit: None,
            credentials_changed: now,
            created: now,
            state: AccountState::default(),
        };
        self.put_account(id, &account)?;
        self.directory.insert(&name_row(username)[..], &id.0[..])?;
        self.index_lookalike_forms(id, username)?;
        Ok(Some(id))
    }

    pub(super) fn index_lookalike_forms(&mut self, id: AccountId, username: &Username) -> Result<(), StoreError> {
        for prefix in lookalike_prefixes(username) {
            self.directory.insert(&[&prefix[..], &id.0].concat()[..], &[][..])?;
        }
        Ok(())
    }

    pub(super) fn change_account(
        &mut self,
        id: AccountId,
        change: impl FnOnce(&mut Account),
    ) -> Result<(), StoreError> {
        let Some(mut account) = self.account(id)? else { return Ok(()) };
        change(&mut account);
        self.put_account(id, &account)
    }

    /// Stores the hash of a new password, and ends every login but `keep`.
    pub fn set_password(&mut self, id: AccountId, password: String, keep: Option<SessionId>) -> Result<(), StoreError> {
        self.change_account(id, |account| {
            account.password = password;
            account.credentials_changed = system::now();
        })?;
        self.end_sessions(id, |session, _| Some(session) != keep)?;
        Ok(())
    }

    /// Stores the hash of a new recovery code. The previous code stops working.
    pub fn set_recovery_code(&mut self, id: AccountId, hash: Option<String>) -> Result<(), StoreError> {
        self.change_account(id, |account| {
            account.recovery = hash;
            account.credentials_changed = system::now();
        })
    }

    /// Disabling an account ends all its logins.
    pub fn set_disabled(&mut self, id: AccountId, is_disabled: bool) -> Result<(), StoreError> {
        self.change_account(id, |account| {
            account.is_disabled = is_disabled;
            account.credentials_changed = system::now();
        })?;
        self.end_sessions(id, |_, _| is_disabled)?;
        Ok(())
    }

    /// Shows an account's public records again after a restore. Returns false, and changes nothing, if `epoch` is not
    /// the current epoch.
    pub fn release(&mut self, id: AccountId, epoch: Option<&str>) -> Result<bool, StoreError> {
        if epoch.is_some_and(|epoch| epoch != self.epoch) {
            return Ok(false);
        }
        self.change_account(id, |account| account.state.is_held = false)?;
        Ok(true)
    }

    pub(super) fn note_deleted_account(&mut self, id: AccountId) -> Result<(), StoreError> {
        self.directory.insert(&[DELETED_PREFIX, &id.0].concat()[..], &[][..])?;
        Ok(())
    }

    pub fn delete_account(&mut self, id: AccountId, now: Millis) -> Result<(), StoreError> {
        let Some(account) = self.account(id)? else { return Ok(()) };
        let username = Username::new(&account.username).map_err(|_| StoreError::damaged("a username"))?;
        self.directory.remove(&name_row(&username)[..])?;
        for prefix in lookalike_prefixes(&username) {
            self.directory.remove(&[&prefix[..], &id.0].concat()[..])?;
        }
        self.referee(DAY_MS, |referee| referee.remove_account(&id.to_string())).map(drop)?;
        self.unlist_all(id)?;
        self.set_ranks_shown(id, false)?;
        self.set_rating_shown(id, false)?;
        self.remove_all(&id.0)?;
        self.note_deleted_account(id)?;
        self.schedule_erasure(now)
    }
}
