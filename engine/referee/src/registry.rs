//! What the referee needs from the database. `docs/contributors/together.md` lists the rows.

use serde::de::DeserializeOwned;
use tessera_core::Millis;
use tessera_core::account::Username;
use tessera_core::record::{Content, Key};
use tessera_core::together::Refusal;
use tessera_gomoku::Stone;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Nothing that the player asked for has been done, and the transaction may go on.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The transaction must be given up.
    #[error(transparent)]
    Storage(Box<dyn std::error::Error + Send + Sync>),
}

pub type Result<T> = std::result::Result<T, Error>;

/// A registry is an ordered table of text, together with the accounts. An account is named by its id.
pub trait Registry {
    fn row(&self, key: &str) -> Result<Option<String>>;
    /// Returns the first keys that start with a prefix, each without that prefix.
    fn keys(&self, prefix: &str, limit: usize) -> Result<Vec<String>>;
    /// Returns `None` if the account is gone.
    fn username(&self, account: &str) -> Result<Option<String>>;
    fn account_named(&self, username: &Username) -> Result<Option<String>>;
    fn is_disabled(&self, account: &str) -> Result<bool>;
    fn rating(&self, account: &str) -> Result<i32>;
    /// Makes a proof, which only this server can make, that it has seen a text.
    fn seal(&self, text: &str) -> Result<String>;
    fn is_sealed(&self, text: &str, seal: &str) -> Result<bool>;
}

pub trait RegistryMut: Registry {
    fn put(&mut self, key: &str, value: &str) -> Result<()>;
    fn remove(&mut self, key: &str) -> Result<()>;
    /// Notes that the account's mailbox has changed.
    fn count_change(&mut self, account: &str) -> Result<()>;
    /// Gives an account a record, unless it has one with that key.
    fn grant(&mut self, account: &str, key: &Key, content: Content) -> Result<()>;
    fn retract(&mut self, account: &str, key: &Key) -> Result<()>;
    /// Rates a game, and returns by how much Black's and White's ratings have changed.
    fn rate(&mut self, game: &str, accounts: [&str; 2], winner: Option<Stone>, at: Millis) -> Result<[i32; 2]>;
    /// Takes back one player's change from a game whose result has been overruled.
    fn unrate(&mut self, game: &str, account: &str, change: i32) -> Result<()>;
}

#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a dyn Registry);

impl Reader<'_> {
    pub(crate) fn get<T: DeserializeOwned>(self, key: &str) -> Result<Option<T>> {
        let decode = |row: String| serde_json::from_str(&row).map_err(|error| Error::Storage(error.into()));
        self.0.row(key)?.map(decode).transpose()
    }

    pub(crate) fn all_keys(self, prefix: &str) -> Result<Vec<String>> {
        self.0.keys(prefix, usize::MAX)
    }

    /// Tells whether a row exists, without reading it.
    pub(crate) fn has(self, key: &str) -> Result<bool> {
        Ok(self.0.keys(key, 1)?.first().is_some_and(String::is_empty))
    }
}
