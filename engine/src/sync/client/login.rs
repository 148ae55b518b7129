//! Logging in and out. A device holds the guest's space and at most one account's.

use super::disk::decode;
use super::page::Rows;
use super::shelf::Commit;
use super::space::Adoption;
use super::{Access, ClientError, Disk, GUEST, Login, Query, Replica, Space, Standing, Table, Transaction, Write};
use crate::account::Session;
use crate::sync::to_json;

/// Sorts after every row name.
const END: &str = "\u{ffff}";

impl From<Session> for Login {
    fn from(Session { token, account, username, .. }: Session) -> Self {
        Self { account, username, token, standing: Standing::Active }
    }
}

pub(super) fn all_spaces() -> Query {
    Query::range(Table::Spaces, String::new(), END.into(), 2)
}

pub(super) fn active_in(rows: Vec<String>) -> Result<Space, ClientError> {
    let spaces = rows.iter().map(|row| decode::<Space>(row)).collect::<Result<Vec<_>, _>>()?;
    Ok(spaces.into_iter().max_by_key(|space| space.id != GUEST).unwrap_or_default())
}

async fn read_active(transaction: &impl Transaction) -> Result<Space, ClientError> {
    active_in(transaction.read(vec![all_spaces()]).await?.concat())
}

impl<D: Disk> Replica<D> {
    /// The account's space if someone is logged in, or else the guest's.
    pub async fn active_space(&self) -> Result<Space, ClientError> {
        read_active(&self.disk.begin(Access::Read).await?).await
    }

    /// Makes the account's space, or gives it a new token. The guest's settings come along, and so
    /// do its records if `add_records` is set; [`Self::catch_up`] moves them.
    pub async fn log_in(&self, session: Session, client: String, add_records: bool) -> Result<Space, ClientError> {
        let transaction = self.disk.begin(Access::Write).await?;
        let mut space = read_active(&transaction).await?;
        match &space.login {
            Some(login) if login.account == session.account => {}
            Some(_) => return Err(ClientError::OtherAccount),
            None => {
                space = Space::new(&session.account);
                space.link.client = client;
                space.link.adopting = Some(Adoption { records: add_records, after: None });
            }
        }
        space.login = Some(session.into());
        let writes = vec![Write::Put { table: Table::Spaces, key: space.id.clone(), value: to_json(&space) }];
        self.apply(transaction, Commit { space, keys: Vec::new(), writes }).await
    }

    /// Notes that the server no longer has the account, unless the space has a newer token.
    pub async fn mark_gone(&self, token: &str) -> Result<(), ClientError> {
        let mut shelf = self.open(Access::Write, None).await?;
        if let Some(login) = shelf.space.login.as_mut().filter(|login| login.token == token) {
            login.standing = Standing::Gone;
        }
        self.commit(shelf).await.map(drop)
    }

    /// Hands the records of an account that is gone to another. They merge as after a restore.
    pub async fn move_to(&self, session: Session) -> Result<Space, ClientError> {
        let mut shelf = self.open(Access::Write, None).await?;
        match &shelf.space.login {
            Some(login) if login.account == session.account => {}
            Some(login) if login.standing == Standing::Gone => shelf.space.link.start_afresh(),
            _ => return Err(ClientError::OtherAccount),
        }
        shelf.space.login = Some(session.into());
        self.commit(shelf).await
    }

    /// Erases the account's space and the public records seen. `agreed` is the space as it was when
    /// the player agreed to that; if more is at stake now, nothing is erased.
    pub async fn log_out(&self, agreed: &Space) -> Result<(), ClientError> {
        let shelf = self.open(Access::Write, None).await?;
        let space = &shelf.space;
        if space.login.is_none() {
            return Err(ClientError::LoggedOut);
        } else if space.only_here() > agreed.only_here() || space.only_here() > 0 && space.edits != agreed.edits {
            return Err(ClientError::Changed);
        }
        let guest = shelf.guest().await?.space;
        let rows = Rows(self.space.clone());
        let erase = |table| Write::Delete { table, first: rows.after(None), last: rows.last() };
        let writes = vec![
            Write::delete(Table::Spaces, &self.space),
            erase(Table::Records),
            erase(Table::Outbox),
            Write::Delete { table: Table::Seen, first: String::new(), last: END.into() },
        ];
        self.apply(shelf.finish().0, Commit { space: guest, keys: Vec::new(), writes }).await.map(drop)
    }
}
