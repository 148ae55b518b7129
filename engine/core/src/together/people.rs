//! Friends, and who else may get in touch.

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::record::Body;

/// What one player wants of another. Two are friends while both want that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stance {
    #[default]
    Neutral,
    Friend,
    Block,
}

/// Another player, as the owner of a mailbox sees them. It never shows that they have blocked the owner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Person {
    pub username: String,
    /// This is the owner's stance, and `at` is when it was taken.
    pub stance: Stance,
    pub at: Millis,
    /// The other player has wanted to be friends since this time.
    pub asked_at: Option<Millis>,
}

impl Person {
    pub fn is_friend(&self) -> bool {
        self.stance == Stance::Friend && self.asked_at.is_some()
    }

    pub fn is_asking(&self) -> bool {
        self.stance == Stance::Neutral && self.asked_at.is_some()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Consent {
    /// Whether people who are not friends may challenge the player, and write in a game's chat.
    pub allows_strangers: bool,
    pub at: Millis,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Friend {
    pub username: String,
    pub online: bool,
    /// This is the rating from games by correspondence.
    pub rating: i32,
}

/// The answer to `GET /api/v1/friends`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Friends {
    pub friends: Vec<Friend>,
    pub incoming: Vec<String>,
    pub outgoing: Vec<String>,
    pub blocked: Vec<String>,
    /// This is the player's own rating from games by correspondence.
    pub rating: i32,
}

/// What an invitation link offers: its maker's friendship, and perhaps a game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct InvitationOffer {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub username: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terms: Option<Body>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InvitationCode {
    pub code: String,
}
