//! A warning tells of something in a file that could change the result, and that its reader has not followed.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Warning {
    #[error("there is more than one pattern, and only one was read")]
    MorePatterns,
    #[error("the pattern has no proper end, so it may have been cut short")]
    CutShort,
    #[error("the text names the rule {named}, but the pattern runs under {used}")]
    RuleNotUsed { named: String, used: String },
    #[error("some cells do not fit the rule or its grid, and were left out")]
    CellsLeftOut,
    #[error("\"{0}\" could change the pattern, but is not supported")]
    NotFollowed(String),
    #[error("the comments are longer than 256 KiB, and the rest of them was left out")]
    LongComments,
}
