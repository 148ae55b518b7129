//! What a player can ask of the server.

use serde::{Deserialize, Serialize};

use crate::record::Body;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Asks someone to be a friend, or accepts if they have asked.
    Befriend {
        username: String,
    },
    /// Ends a friendship or a block, withdraws a request, or declines one.
    Unfriend {
        username: String,
    },
    Block {
        username: String,
    },
    AllowStrangers(bool),
    /// Proposes a game under that game's own `terms`. The challenge and its game get the id of the act.
    Challenge {
        username: String,
        game: String,
        terms: Body,
    },
    /// Proposes to play a game again with the other colours, or accepts if the opponent has proposed that.
    Rematch {
        game: String,
    },
    /// Sends a result of a solo game for someone to beat.
    SoloChallenge {
        username: String,
        kind: String,
        run: Body,
    },
    Accept {
        challenge: String,
    },
    /// Declines a challenge, or withdraws one's own.
    Decline {
        challenge: String,
    },
    /// Answers a solo challenge with a result. The best answer counts.
    Answer {
        challenge: String,
        kind: String,
        run: Body,
    },
    /// Does something in a game. The game's own rules say what `step` holds.
    Play {
        game: String,
        step: Body,
    },
}

/// An act is an action with a random id, by which the server knows a repeat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Act {
    pub id: String,
    /// This is kept as text, so that an action which one side does not know holds up no other.
    pub action: Body,
    /// The item with this id no longer awaits the player, even before the act has been sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answers: Option<String>,
}

impl Act {
    pub fn new(id: String, action: &Action) -> Self {
        Self { id, action: Body::encode(action), answers: None }
    }

    pub fn action(&self) -> Option<Action> {
        serde_json::from_str(self.action.json()).ok()
    }
}
