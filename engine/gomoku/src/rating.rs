//! The players' ratings, as the HTTP API reports them.

use serde::{Deserialize, Serialize};
use tessera_core::Millis;

/// A new account starts with Glicko-2's usual rating.
pub const FIRST_RATING: i32 = 1_500;

/// A row of `GET /api/v1/gomoku/ratings`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rating {
    pub username: String,
    pub rating: i32,
    pub deviation: i32,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ratings {
    pub players: Vec<Rating>,
}

/// The answer to `GET /api/v1/gomoku/profile`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub player: Rating,
    /// This has the time of each of the latest rated games and the rating after it, oldest first.
    pub history: Vec<(Millis, i32)>,
}

impl Rating {
    pub fn games(&self) -> u64 {
        self.wins + self.losses + self.draws
    }

    /// Whether the rating rests on too few recent games to be trusted.
    pub fn is_provisional(&self) -> bool {
        self.deviation > 110
    }
}
