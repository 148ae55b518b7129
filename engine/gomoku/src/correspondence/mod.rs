//! Games by correspondence. The server judges each step with this code, and a device uses the same code to show a step
//! that it has yet to deliver.

mod game;
mod merge;
mod plan;

use serde::{Deserialize, Serialize};
use tessera_core::Millis;
use tessera_core::digest::digest;

use crate::{Point, Rule, Stone};

pub use game::{ChatLine, CorrespondenceGame, Deed, MAX_CHAT_LINES, Seat, Turn};
pub use plan::{MAX_PLAN_LINES, MAX_PLAN_MOVES, Plan};

pub const MAX_DAYS_PER_MOVE: u8 = 14;

/// Both players' proposals of a rematch have this id, and so has the game that comes of them.
pub fn rematch_id(game_id: &str) -> String {
    format!("r{:016x}", digest(&[game_id.as_bytes()]))
}

/// What a challenge proposes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Terms {
    pub rule: Rule,
    /// This is the challenger's colour. Without one, the colours are drawn.
    pub colour: Option<Stone>,
    pub days_per_move: Option<u8>,
    pub rated: bool,
}

impl Terms {
    pub fn are_valid(self) -> bool {
        self.days_per_move.is_none_or(|days| (1..=MAX_DAYS_PER_MOVE).contains(&days))
    }
}

/// A step is anything that a player does in a game. A `ply` is the number of moves that the player had seen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// With a `position`, the move counts only if exactly those moves came before it.
    Move {
        ply: usize,
        point: Point,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        position: Option<Vec<Point>>,
    },
    /// Replaces the player's conditional moves.
    Plan(Plan),
    Say(String),
    OfferDraw {
        ply: usize,
    },
    AcceptDraw {
        ply: usize,
    },
    DeclineDraw,
    Resign,
    Abort,
}

/// A game as one of its players sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    pub game: CorrespondenceGame,
    pub own: Stone,
    /// The player to move loses at this time. It moves later by however long the server is down.
    pub deadline: Option<Millis>,
    /// The opponent never sees this.
    pub plan: Plan,
    pub rating_change: Option<i32>,
}
