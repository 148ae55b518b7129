//! The messages with which a device sends its acts and brings its copy of the mailbox up to date.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Act, Refusal};
use crate::record::Body;
use crate::sync::{Rev, is_default};

/// One exchange carries at most this many acts.
pub const MAX_ACTS: usize = 32;
pub const MAX_EXCHANGE_BYTES: usize = 2 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Challenge,
    /// The one item of this kind holds the player's [`super::Consent`].
    Consent,
    Game,
    Person,
    /// A run is the result that a solo challenge is to beat. It has the challenge's id.
    Run,
}

impl ItemKind {
    const ALL: [Self; 5] = [Self::Challenge, Self::Consent, Self::Game, Self::Person, Self::Run];

    pub fn prefix(self) -> &'static str {
        ["challenge/", "consent/", "game/", "person/", "run/"][self as usize]
    }

    pub fn item_id(self, id: &str) -> String {
        [self.prefix(), id].concat()
    }

    /// Splits an item's id into its kind and the id of the thing itself.
    pub fn of(item_id: &str) -> Option<(Self, &str)> {
        Self::ALL.into_iter().find_map(|kind| Some((kind, item_id.strip_prefix(kind.prefix())?)))
    }
}

/// An item is one thing in a mailbox, as its owner may see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub id: String,
    /// From this the server can tell whether the copy is current, older, or from a history that it has lost.
    pub version: String,
    pub body: Body,
    /// This proves to the server that it gave this body to this account, so that a device can hand it back after a
    /// restore.
    pub seal: String,
    /// Whether it is the player's turn to do something about it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub awaits_player: bool,
}

impl Item {
    /// Returns the id and the body of an item of one kind.
    pub fn read<T: DeserializeOwned>(&self, kind: ItemKind) -> Option<(&str, T)> {
        Some((self.id.strip_prefix(kind.prefix())?, serde_json::from_str(self.body.json()).ok()?))
    }
}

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
