//! What the server's storage must offer.

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::record::{Key, Publication};
use crate::sync::Version;
use crate::sync::history::EarlierVersion;
use crate::sync::wire::Outcome;

/// One account's stored data, inside one transaction.
pub trait Ledger {
    type Error;

    fn record(&mut self, key: &Key) -> Result<Option<Version>, Self::Error>;
    /// Stores a version. Pulls find the record at `position`, and no longer at its earlier position.
    fn put_record(&mut self, key: &Key, version: &Version, position: u64) -> Result<(), Self::Error>;

    fn public_names(&mut self, kind: &str) -> Result<Vec<String>, Self::Error>;
    /// Lists the records that are public by this publication. There are two if a rename has raced with an edit.
    fn published_by(&mut self, publication: Publication) -> Result<Vec<Key>, Self::Error>;
    fn is_withdrawn(&mut self, publication: Publication) -> Result<bool, Self::Error>;
    fn note_withdrawn(&mut self, publication: Publication) -> Result<(), Self::Error>;

    fn receipt(&mut self, client: &str, seq: u64) -> Result<Option<Receipt>, Self::Error>;
    fn put_receipt(&mut self, client: &str, receipt: &Receipt) -> Result<(), Self::Error>;
    /// Forgets a client's receipts up to `seq`. Returns the highest number ever forgotten, or 0.
    fn settle(&mut self, client: &str, seq: u64) -> Result<u64, Self::Error>;

    /// Stores an earlier version at the position of the write that replaced it.
    fn put_earlier(&mut self, position: u64, version: &EarlierVersion) -> Result<(), Self::Error>;
    /// Lists the positions of a record's earlier versions, oldest first.
    fn earlier_positions(&mut self, key: &Key) -> Result<Vec<u64>, Self::Error>;
    /// Returns the position of the account's oldest earlier version, and when that was replaced.
    fn oldest_earlier(&mut self) -> Result<Option<(u64, Millis)>, Self::Error>;
    fn rename_earlier(&mut self, position: u64, name: &str) -> Result<(), Self::Error>;
    /// Removes an earlier version, and returns the bytes that it counted for. With `is_erasure`, storage must keep no
    /// trace of it.
    fn remove_earlier(&mut self, position: u64, is_erasure: bool) -> Result<u64, Self::Error>;
}

/// Remembers the outcome of a change, to give it again if the change is repeated.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receipt {
    pub digest: u64,
    pub outcome: Outcome,
}
