//! Stores logins, each under the hash of its token.

use redb::ReadableTable;
use serde::{Deserialize, Serialize};
use tessera_engine::Millis;

use super::tables::{Bytes, RowKind, Tables, account_row};
use super::{Account, AccountId, StoreError, WriteTables};

/// When an account has this many logins, a new one ends the one that was used longest ago.
const MAX_SESSIONS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SessionId(pub [u8; 32]);

impl SessionId {
    /// Returns the id that the list of devices shows. It is no help in guessing the token.
    pub fn device_id(self) -> String {
        hex::encode(&self.0[..8])
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Session {
    pub label: String,
    pub created: Millis,
    pub last_used: Millis,
    /// A subscription is a part of its login, and so ends with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub push: Option<PushSubscription>,
}

/// Where a browser takes notifications, and the keys with which they are encrypted for it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PushSubscription {
    pub endpoint: String,
    #[serde(with = "hex")]
    pub public_key: Vec<u8>,
    #[serde(with = "hex")]
    pub auth_secret: [u8; 16],
    /// This is the tag of the language in which the player reads the app.
    pub language: String,
    /// This is the origin of the app.
    pub site: String,
}

impl Session {
    pub fn is_alive(&self, now: Millis, lifetime_ms: u64) -> bool {
        now < self.last_used.saturating_add(lifetime_ms)
    }
}

fn session_row(account: AccountId, id: SessionId) -> Vec<u8> {
    account_row(account, RowKind::Session, &[&id.0])
}

impl<T: ReadableTable<Bytes, Bytes>> Tables<'_, T> {
    pub fn session(&self, account: AccountId, id: SessionId) -> Result<Option<Session>, StoreError> {
        self.get(&session_row(account, id))
    }

    /// Returns the account's logins, with the most recently used first.
    pub fn sessions(&self, account: AccountId) -> Result<Vec<(SessionId, Session)>, StoreError> {
        let read = |(id, session): (Vec<u8>, Session)| Some((SessionId(id.try_into().ok()?), session));
        let sessions: Option<Vec<_>> =
            self.list(&account_row(account, RowKind::Session, &[]))?.into_iter().map(read).collect();
        let mut sessions = sessions.ok_or_else(|| StoreError::damaged("a login"))?;
        sessions.sort_by_key(|(_, session)| std::cmp::Reverse(session.last_used));
        Ok(sessions)
    }

    /// Returns when any login of the account was last used.
    pub fn last_visit(&self, id: AccountId, account: &Account) -> Result<Option<Millis>, StoreError> {
        Ok(self.sessions(id)?.first().map(|(_, session)| session.last_used).max(account.last_ended_visit))
    }
}

impl WriteTables<'_> {
    pub fn start_session(
        &mut self,
        account: AccountId,
        id: SessionId,
        label: String,
        now: Millis,
    ) -> Result<(), StoreError> {
        let mut kept = 0;
        self.end_sessions(account, |_, _| {
            kept += 1;
            kept >= MAX_SESSIONS
        })?;
        self.put_session(account, id, &Session { label, created: now, last_used: now, push: None })
    }

    pub(super) fn put_session(
        &mut self,
        account: AccountId,
        id: SessionId,
        session: &Session,
    ) -> Result<(), StoreError> {
        self.put(&session_row(account, id), session)
    }

    pub fn touch_session(&mut self, account: AccountId, id: SessionId, now: Millis) -> Result<(), StoreError> {
        match self.session(account, id)? {
            Some(session) => self.put_session(account, id, &Session { last_used: now, ..session }),
            None => Ok(()),
        }
    }

    /// Gives a login a subscription, or takes it away. No other login of the account keeps the same address.
    pub fn set_push(
        &mut self,
        account: AccountId,
        id: SessionId,
        push: Option<PushSubscription>,
    ) -> Result<(), StoreError> {
        push.as_ref().map_or(Ok(()), |push| self.drop_push(account, &push.endpoint))?;
        let Some(session) = self.session(account, id)? else { return Ok(()) };
        self.put_session(account, id, &Session { push, ..session })
    }

    pub fn drop_push(&mut self, account: AccountId, endpoint: &str) -> Result<(), StoreError> {
        for (id, session) in self.sessions(account)? {
            if session.push.as_ref().is_some_and(|push| push.endpoint == endpoint) {
                self.put_session(account, id, &Session { push: None, ..session })?;
            }
        }
        Ok(())
    }

    /// Ends the logins that `should_end` picks, and returns whether there were any.
    pub fn end_sessions(
        &mut self,
        account: AccountId,
        mut should_end: impl FnMut(SessionId, &Session) -> bool,
    ) -> Result<bool, StoreError> {
        let mut last_use = None;
        for (id, session) in self.sessions(account)? {
            if should_end(id, &session) {
                self.accounts.remove(&session_row(account, id)[..])?;
                last_use = last_use.max(Some(session.last_used));
            }
        }
        if last_use.is_some() {
            self.change_account(account, |account| account.last_ended_visit = account.last_ended_visit.max(last_use))?;
        }
        Ok(last_use.is_some())
    }
}
