//! Gives the referee its rows, which are in the directory, and its view of the accounts.

use redb::ReadableTable;
use ring::hmac;
use tessera_engine::account::Username;
use tessera_engine::gomoku::Stone;
use tessera_engine::record::{Content, Key};
use tessera_engine::sync::Rev;
use tessera_engine::together::Refusal;
use tessera_engine::{DAY_MS, Millis};
use tessera_referee::{Effects, Error, Reader, Referee, Registry, RegistryMut, Result};

use super::tables::{Bytes, Tables, prefix_end};
use super::{AccountId, ReadTables, StoreError, WriteTables};
use crate::system;

const PREFIX: &[u8] = b"t";

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        Self::Storage(error.into())
    }
}

/// Takes a refusal, which is an answer, apart from a failure of the database.
fn split<T>(result: Result<T>) -> std::result::Result<std::result::Result<T, Refusal>, StoreError> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Error::Refused(refusal)) => Ok(Err(refusal)),
        Err(Error::Storage(error)) => Err(error.downcast().map_or(StoreError::damaged("a mailbox"), |error| *error)),
    }
}

fn row_key(key: &str) -> Vec<u8> {
    [PREFIX, key.as_bytes()].concat()
}

fn text(bytes: &[u8]) -> Result<String> {
    Ok(str::from_utf8(bytes).map_err(|_| StoreError::damaged("a mailbox"))?.into())
}

fn account_id(account: &str) -> Result<AccountId> {
    Ok(account.parse().map_err(|_| StoreError::damaged("an account id"))?)
}

impl<T: ReadableTable<Bytes, Bytes>> Registry for Tables<'_, T> {
    fn row(&self, key: &str) -> Result<Option<String>> {
        self.directory.get(&row_key(key)[..]).map_err(StoreError::of)?.map(|row| text(row.value())).transpose()
    }

    fn keys(&self, prefix: &str, limit: usize) -> Result<Vec<String>> {
        let prefix = row_key(prefix);
        let rows = self.directory.range(&prefix[..]..&prefix_end(&prefix)[..]).map_err(StoreError::of)?;
        rows.take(limit).map(|row| text(&row.map_err(StoreError::of)?.0.value()[prefix.len()..])).collect()
    }

    fn username(&self, account: &str) -> Result<Option<String>> {
        let Ok(id) = account.parse() else { return Ok(None) };
        Ok(self.account(id)?.map(|account| account.username))
    }

    fn account_named(&self, username: &Username) -> Result<Option<String>> {
        Ok(Tables::account_named(self, username)?.map(|(id, _)| id.to_string()))
    }

    fn is_disabled(&self, account: &str) -> Result<bool> {
        Ok(self.account(account_id(account)?)?.is_some_and(|account| account.is_disabled))
    }

    fn rating(&self, account: &str) -> Result<i32> {
        Ok(self.correspondence_rating(account_id(account)?)?)
    }

    fn seal(&self, text: &str) -> Result<String> {
        Ok(hex::encode(hmac::sign(&self.seal_key()?, text.as_bytes())))
    }

    fn is_sealed(&self, text: &str, seal: &str) -> Result<bool> {
        Ok(hmac::verify(&self.seal_key()?, text.as_bytes(), &hex::decode(seal).unwrap_or_default()).is_ok())
    }
}

impl RegistryMut for WriteTables<'_> {
    fn put(&mut self, key: &str, value: &str) -> Result<()> {
        Ok(self.directory.insert(&row_key(key)[..], value.as_bytes()).map(drop).map_err(StoreError::of)?)
    }

    fn remove(&mut self, key: &str) -> Result<()> {
        Ok(self.directory.remove(&row_key(key)[..]).map(drop).map_err(StoreError::of)?)
    }

    fn count_change(&mut self, account: &str) -> Result<()> {
        Ok(self.change_account(account_id(account)?, |account| account.state.mail += 1)?)
    }

    fn grant(&mut self, account: &str, key: &Key, content: Content) -> Result<()> {
        Ok(WriteTables::grant(self, account_id(account)?, key, content)?)
    }

    fn retract(&mut self, account: &str, key: &Key) -> Result<()> {
        Ok(self.write_as_server(account_id(account)?, |writer| writer.retract(key)).map(drop)?)
    }

    fn rate(&mut self, game: &str, [black, white]: [&str; 2], winner: Option<Stone>, at: Millis) -> Result<[i32; 2]> {
        Ok(self.rate_correspondence(game, [account_id(black)?, account_id(white)?], winner, at)?)
    }

    fn unrate(&mut self, game: &str, account: &str, change: i32) -> Result<()> {
        Ok(self.unrate_correspondence(game, account_id(account)?, change)?)
    }
}

type Decision<T> = std::result::Result<std::result::Result<T, Refusal>, StoreError>;

impl ReadTables<'_> {
    pub fn ask_referee<T>(&self, question: impl FnOnce(Reader) -> Result<T>) -> Decision<T> {
        split(question(Reader(self)))
    }

    /// Returns the heads of an account's records and of its mailbox.
    pub fn heads(&self, id: AccountId) -> std::result::Result<Option<(Rev, Option<Rev>)>, StoreError> {
        Ok(self.account(id)?.map(|account| (account.state.head(), account.state.mail_head(self.term_of(id)))))
    }
}

type Ruling<T> = std::result::Result<(std::result::Result<T, Refusal>, Effects), StoreError>;

fn rule<T>(referee: Result<Referee>, work: impl FnOnce(&mut Referee) -> Result<T>) -> Ruling<T> {
    let ruling = referee.and_then(|mut referee| Ok((split(work(&mut referee))?, referee.finish()?)));
    split(ruling)?.map_err(|_| StoreError::damaged("a mailbox"))
}

impl WriteTables<'_> {
    /// `day_ms` is how long a day of a game's clock lasts.
    pub fn referee<T>(&mut self, day_ms: Millis, work: impl FnOnce(&mut Referee) -> Result<T>) -> Ruling<T> {
        rule(Referee::begin(self, system::now(), day_ms), work)
    }

    /// Lets no time count against a deadline since the referee last ran.
    pub fn resume_referee(&mut self, work: impl FnOnce(&mut Referee) -> Result<()>) -> Ruling<()> {
        rule(Referee::after_start(self, system::now(), DAY_MS), work)
    }
}
