//! Logging in and out. A device holds the guest's space and at most one account's.

use super::disk::decode;
use super::page::RowNames;
use super::space::GuestTransfer;
use super::space_transaction::{Commit, SpaceTransaction};
use super::{
    Access, ClientError, Disk, DraftSummary, GUEST, Login, LoginStatus, Query, Replica, Space, Table, Transaction,
    Write,
};
use crate::account::Session;

/// This sorts after every row name.
const AFTER_ALL_ROWS: &str = "\u{ffff}";

impl From<Session> for Login {
    fn from(Session { token, account, username, .. }: Session) -> Self {
        Self { account, username, token, standing: LoginStatus::Active }
    }
}

pub(super) fn all_spaces() -> Query {
    Query::range(Table::Spaces, String::new(), AFTER_ALL_ROWS.into(), 2)
}

pub(super) fn pick_active_space(rows: Vec<String>) -> Result<Space, ClientError> {
    let spaces = rows.iter().map(|row| decode::<Space>(row)).collect::<Result<Vec<_>, _>>()?;
    Ok(spaces.into_iter().max_by_key(|space| space.id != GUEST).unwrap_or_default())
}

async fn read_active(disk_transaction: &impl Transaction) -> Result<Space, ClientError> {
    pick_active_space(disk_transaction.read(vec![all_spaces()]).await?.concat())
}

impl<D: Disk> Replica<D> {
    /// Returns the account's space if someone is logged in, or else the guest's.
    pub async fn active_space(&self) -> Result<Space, ClientError> {
        read_active(&self.disk.begin(Access::Read).await?).await
    }

    /// Makes the account's space, or gives it a new token. The guest's settings come along, and so
    /// do its records, drafts and trash if `add_records` is set; [`Self::catch_up`] moves the records.
    pub async fn log_in(&self, session: Session, client: String, add_records: bool) -> Result<Space, ClientError> {
        let disk_transaction = self.disk.begin(Access::Write).await?;
        let space = read_active(&disk_transaction).await?;
        if space.login.as_ref().is_some_and(|login| login.account != session.account) {
            return Err(ClientError::OtherAccount);
        }
        let mut transaction = SpaceTransaction::open(disk_transaction, &space.id, None).await?;
        let mut guest = transaction.guest().await?;
        if space.login.is_none() {
            transaction.become_space(Space::new(&session.account));
            transaction.space.link.client = client;
            transaction.space.link.adopting = Some(GuestTransfer { records: add_records, after: None });
            if add_records {
                transaction.put_drafts(&guest.drafts().await?, &[]);
                guest.put_drafts(&[], &[]);
                transaction.take_versions_of(&mut guest).await?;
            }
        }
        transaction.space.login = Some(session.into());
        let (disk_transaction, commit) = transaction.finish_with(guest);
        self.apply(disk_transaction, commit).await
    }

    /// Notes that the server no longer has the account, unless the space has a newer token.
    pub async fn mark_gone(&self, token: &str) -> Result<(), ClientError> {
        let mut transaction = self.open(Access::Write, None).await?;
        if let Some(login) = transaction.space.login.as_mut().filter(|login| login.token == token) {
            login.standing = LoginStatus::Gone;
        }
        self.commit(transaction).await?;
        Ok(())
    }

    /// Hands the records of an account that is gone to another. They merge as after a restore, as private ones.
    pub async fn move_to(&self, session: Session) -> Result<Space, ClientError> {
        let mut transaction = self.open(Access::Write, None).await?;
        match &transaction.space.login {
            Some(login) if login.account == session.account => {}
            Some(login) if login.standing == LoginStatus::Gone => {
                transaction.space.link.start_afresh();
                transaction.space.link.is_moving = true;
                transaction.space.link.is_merging = false;
            }
            _ => return Err(ClientError::OtherAccount),
        }
        transaction.space.login = Some(session.into());
        self.commit(transaction).await
    }

    /// Erases the account's space and the cache of public records. `agreed` and `agreed_drafts` are what the device
    /// held when the player agreed to that. If more would be lost now, nothing is erased.
    pub async fn log_out(&self, agreed: &Space, agreed_drafts: &[DraftSummary]) -> Result<(), ClientError> {
        let mut transaction = self.open(Access::Write, None).await?;
        let space = &transaction.space;
        let drafts = transaction.drafts().await?;
        let is_agreed = |draft: &DraftSummary| agreed_drafts.iter().any(|it| it.fingerprint == draft.fingerprint);
        if space.login.is_none() {
            return Err(ClientError::LoggedOut);
        } else if space.unsynced_count() > agreed.unsynced_count()
            || space.unsynced_count() > 0 && space.edits != agreed.edits
            || drafts.iter().any(|draft| draft.is_unsaved && !is_agreed(draft))
        {
            return Err(ClientError::Changed);
        }
        transaction.put_drafts(&[], &drafts);
        transaction.erase_all_versions().await?;
        let guest = transaction.guest().await?.space;
        let rows = RowNames(self.space.clone());
        let erase = |table| Write::Delete { table, first: rows.after(None), last: rows.last() };
        let (disk_transaction, Commit { mut writes, .. }) = transaction.finish();
        writes.extend([
            Write::delete(Table::Spaces, &self.space),
            erase(Table::Records),
            erase(Table::Outbox),
            Write::Delete { table: Table::PublicRecordCache, first: String::new(), last: AFTER_ALL_ROWS.into() },
        ]);
        self.apply(disk_transaction, Commit { space: guest, keys: Vec::new(), writes }).await?;
        Ok(())
    }
}
