//! What a mailbox holds.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::record::Body;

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
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub awaits_player: bool,
}

impl Item {
    /// Returns the id and the body of an item of one kind.
    pub fn read<T: DeserializeOwned>(&self, kind: ItemKind) -> Option<(&str, T)> {
        Some((self.id.strip_prefix(kind.prefix())?, serde_json::from_str(self.body.json()).ok()?))
    }
}
