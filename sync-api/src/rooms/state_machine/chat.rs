//! Limits what a person may say in a room, and how often.

use tessera_engine::gomoku::online::{MAX_CHAT_CHARS, Problem};
use tessera_engine::text::safe_line;

use super::Moment;
use crate::rate_limit::{Rate, RateLimiter};

/// A room remembers this many lines.
pub const REMEMBERED_LINES: usize = 20;
const CHAT_RATE: Rate = Rate { burst: 5, interval_ms: 2_000 };

/// Checks a line and counts it against the speaker's rate. Returns it with its control characters made harmless.
pub fn check_line(text: &str, limiter: &mut RateLimiter, now: Moment) -> Result<String, Problem> {
    let text = safe_line(text.trim());
    if !(1..=MAX_CHAT_CHARS).contains(&text.chars().count()) {
        return Err(Problem::BadChat);
    }
    limiter.count_event(CHAT_RATE, now).map_err(|_| Problem::TooFast)?;
    Ok(text)
}
