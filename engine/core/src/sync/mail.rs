//! The messages with which a device sends its acts and brings its copy of the mailbox up to date.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Rev;
use crate::together::{Act, Item, Refusal};

/// One exchange carries at most this many acts.
pub const MAX_ACTS: usize = 32;
pub const MAX_EXCHANGE_BYTES: usize = 2 << 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Exchange {
    /// This has the version of every item that the device holds.
    pub held: BTreeMap<String, String>,
    /// These are items that the server has asked for.
    pub offers: Vec<Item>,
    pub acts: Vec<Act>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActOutcome {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Refusal>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ExchangeReply {
    /// The account's latest write of a record. A game that ends leaves one.
    pub head: Rev,
    /// This changes whenever the mailbox may have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mail: Option<Rev>,
    /// The server has lost these items, or a part of their history. It takes no acts until they have been offered.
    pub wanted: Vec<String>,
    pub outcomes: Vec<ActOutcome>,
    /// These items are new or have changed.
    pub items: Vec<Item>,
    /// These items have left the mailbox.
    pub gone: Vec<String>,
    /// These games were offered, and the server could not take them back.
    pub lost: Vec<String>,
    /// Whether there are more items than one reply holds.
    pub more: bool,
}
