//! A challenge proposes a game between two players, or dares one to beat the other's result.

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::record::Body;
use crate::record::rank::Contest;

/// A larger result cannot be sent as a challenge or as an answer.
pub const MAX_RUN_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Party {
    pub account: String,
    pub username: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Proposal {
    /// The terms are the game's own.
    Match(Body),
    Solo(Run),
}

/// What the server has found by replaying a result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub contest: Contest,
    /// This is a digest of the play, by which a copy is told.
    pub play: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    /// The server has replayed this result.
    pub best: Contest,
    pub tries: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChallengeState {
    Open,
    Accepted,
    Declined,
    Withdrawn,
    Answered(Answer),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Challenge {
    pub id: String,
    pub from: Party,
    pub to: Party,
    /// This is the kind of the game's results.
    pub game: String,
    pub proposal: Proposal,
    pub state: ChallengeState,
    pub created: Millis,
    pub updated: Millis,
}

impl Challenge {
    pub fn is_open(&self) -> bool {
        self.state == ChallengeState::Open
    }

    /// Returns what there is to beat, for as long as a result can be sent.
    pub fn run(&self) -> Option<&Run> {
        match (&self.proposal, &self.state) {
            (Proposal::Solo(run), ChallengeState::Open | ChallengeState::Answered(_)) => Some(run),
            _ => None,
        }
    }

    pub fn other(&self, account: &str) -> &Party {
        if self.from.account == account { &self.to } else { &self.from }
    }
}
