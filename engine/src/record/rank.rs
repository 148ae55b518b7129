//! Leaderboards, for any kind of result. A game adds a row to `RANKED`; the server does not change.
//!
//! An account is on a board with its best public result there, for as long as its setting `leaderboards` is `on`.
//! Switching that off makes its results private. The setting is one account's consent, and is never copied to another.

use serde::{Deserialize, Serialize};

use super::{Content, Key, Visibility, blocks, piano, setting};
use crate::Millis;

pub const OPT_IN_SETTING: &str = "leaderboards";

/// A kind, and where a valid result of it stands.
type Ranking = (&'static str, fn(&Content) -> Option<Standing>);

const RANKED: [Ranking; 2] = [(blocks::RESULT.id, blocks::standing), (piano::RESULT.id, piano::standing)];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standing {
    /// Lower-case letters, digits and hyphens.
    pub board: String,
    /// What is shown: a score, a time in milliseconds, or an accuracy in hundredths of a percent.
    pub figure: u64,
    /// Lower is better.
    pub order: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leaderboard {
    pub board: String,
    /// The best first, and of equals the earlier.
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

pub fn ranked_kinds() -> impl Iterator<Item = &'static str> {
    RANKED.iter().map(|ranking| ranking.0)
}

pub fn is_ranked(kind: &str) -> bool {
    ranked_kinds().any(|ranked| ranked == kind)
}

/// For a body that has been validated, which for a result means replayed.
pub fn standing(kind: &str, content: &Content) -> Option<Standing> {
    let ranking = RANKED.iter().find(|ranking| ranking.0 == kind && content.visibility == Visibility::Public)?;
    ranking.1(content)
}

pub fn opt_in_key() -> Key {
    Key { kind: setting::KIND.id.into(), name: OPT_IN_SETTING.into() }
}

pub fn is_opt_in(key: &Key) -> bool {
    key.name == OPT_IN_SETTING && key.kind == setting::KIND.id
}

/// From the record that [`opt_in_key`] names.
pub fn has_opted_in(setting: Option<&Content>) -> bool {
    setting.is_some_and(|content| setting::decode::<String>(&content.body).is_ok_and(|value| value == "on"))
}
