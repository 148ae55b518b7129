//! Logging in and out. A device holds the guest's space, and one for each account that is logged in.

use super::page::RowNames;
use super::space::{Attendance, GuestTransfer};
use super::space_transaction::{Commit, SpaceTransaction};
use super::{
    Access, ClientError, Disk, DraftSummary, GUEST, Household, Login, LoginStatus, Replica, Space, Table, Write, seen,
};
use crate::account::Session;

impl From<Session> for Login {
    fn from(Session { token, account, username, .. }: Session) -> Self {
        Self { account, username, token, standing: LoginStatus::Active }
    }
}

impl<D: Disk> Replica<D> {
    /// Makes the account's space, or gives it a new token, and the account is then the one that is playing. Only the
    /// guest or that account itself can be playing beforehand.
    ///
    /// The guest's settings come along into a new space. Its records, drafts and trash come along if `add_records` is
    /// set; [`Self::catch_up`] moves the records.
    pub async fn log_in(&self, session: Session, client: String, add_records: bool) -> Result<Space, ClientError> {
        let disk_transaction = self.disk.begin(Access::Write).await?;
        let household = Household::read(&disk_transaction).await?;
        let is_own = |space: &&Space| space.login.as_ref().is_some_and(|login| login.account == session.account);
        let active = household.active();
        if active.id != GUEST && !is_own(&active) {
            return Err(ClientError::OtherAccount);
        }
        let known = [active].into_iter().chain(&household.players).find(is_own);
        let mut transaction = SpaceTransaction::open(disk_transaction, &known.unwrap_or(active).id, None).await?;
        let mut guest = transaction.guest().await?;
        if known.is_none() {
            // A space keeps its id when its records move to another account, and the first account may come back.
            let is_id_taken = household.find(&session.account).is_some();
            let id = if is_id_taken { format!("{}-{client}", session.account) } else { session.account.clone() };
            transaction.become_space(Space::new(&id));
            transaction.space.link.client = client;
        }
        if active.id == GUEST {
            transaction.space.attendance = if add_records { Attendance::LoggedIn } else { Attendance::LoggedInAlone };
            transaction.space.link.adopting =
                (known.is_none() || add_records).then_some(GuestTransfer { records: add_records, after: None });
            if add_records {
                let drafts = [guest.drafts().await?, transaction.drafts().await?].concat();
                transaction.put_drafts(&drafts, &[]);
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

    /// Erases the account's space, and no other. `agreed` and `agreed_drafts` are what the space held when the player
    /// agreed to that. If more would be lost now, nothing is erased.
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
        // What this person looked at just before logging in was cached as the guest's.
        let seen_as_guest = space.continues_guest().then(|| seen::erase(GUEST));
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
            super::mailbox::erase(&self.space),
            seen::erase(&self.space),
            seen::erase_unowned(),
        ]);
        writes.extend(seen_as_guest);
        self.apply(disk_transaction, Commit { space: guest, records: Vec::new(), writes }).await?;
        Ok(())
    }
}
