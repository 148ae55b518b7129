//! What a person may say, and how often.

use tessera_engine::gomoku::online::{MAX_CHAT_CHARS, Problem};
use tessera_engine::text::inert;

use super::Moment;
use crate::allowance::{Allowance, Rate};

/// The lines that a room remembers.
pub const HISTORY: usize = 20;
const LINES: Rate = Rate { burst: 5, interval_ms: 2_000 };

/// The line as others get it.
pub fn admit(text: &str, allowance: &mut Allowance, now: Moment) -> Result<String, Problem> {
    let text = inert(text.trim());
    if !(1..=MAX_CHAT_CHARS).contains(&text.chars().count()) {
        return Err(Problem::BadChat);
    }
    allowance.spend(LINES, now).map_or(Err(Problem::TooFast), |()| Ok(text))
}
