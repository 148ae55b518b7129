//! Leaderboards, for any kind of result. A game gets them by giving its kind a `rank` function.
//!
//! For as long as an account's setting `leaderboards` is `on`, the server publishes its best result on each board and
//! lists the account with it. Switching that off makes its results private. The setting is one account's consent, and
//! is never copied to another.

use serde::{Deserialize, Serialize};

use super::{Content, Key, setting};
use crate::Millis;

pub const OPT_IN_SETTING: &str = "leaderboards";

/// The leaderboard that a result belongs on, and what it is compared by there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardPosition {
    /// A board's id consists of lower-case letters, digits and hyphens.
    pub board: String,
    /// The board shows this figure: a score, a time in milliseconds, or an accuracy in hundredths of a percent.
    pub figure: u64,
    /// The board is sorted by this number, and lower is better.
    pub order: u64,
}

/// What a result of a solo game is compared by in a race.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contest {
    /// Only results on the same course can be compared, such as those with the same pieces or the same notes.
    pub course: String,
    /// This tells the game what to call the course.
    pub label: String,
    /// A score, a time or an accuracy. A run that was not finished may have none.
    pub figure: Option<u64>,
    /// Results are sorted by these numbers, and lower is better.
    pub order: [u32; 3],
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leaderboard {
    pub board: String,
    /// The best entry comes first. Of two equal entries, the earlier one does.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub owner: String,
    /// The name of the public record.
    pub name: String,
    pub figure: u64,
    pub created: Millis,
}

pub fn opt_in_key() -> Key {
    Key { kind: setting::KIND.id.into(), name: OPT_IN_SETTING.into() }
}

pub fn is_opt_in(key: &Key) -> bool {
    key.name == OPT_IN_SETTING && key.kind == setting::KIND.id
}

/// Whether the player has joined the leaderboards. `setting` is the record that [`opt_in_key`] names.
pub fn has_opted_in(setting: Option<&Content>) -> bool {
    setting.is_some_and(|content| setting::decode::<String>(&content.body).is_ok_and(|value| value == "on"))
}
