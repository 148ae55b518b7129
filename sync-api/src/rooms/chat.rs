//! What a person may say, and how often.

use tessera_engine::gomoku::online::{MAX_CHAT_CHARS, Problem};
use tessera_engine::text::inert;

use super::Moment;

/// The lines that a room remembers.
pub const HISTORY: usize = 20;
const BURST: u64 = 5;
const INTERVAL_MS: u64 = 2_000;

/// Allows a burst, and then one event in each interval.
#[derive(Default)]
pub struct Allowance {
    paid_at: Moment,
}

impl Allowance {
    /// Counts an event, or tells how long it must wait.
    pub fn spend(&mut self, burst: u64, interval_ms: u64, now: Moment) -> Result<(), u64> {
        let paid_at = self.paid_at.max(now) + interval_ms;
        match paid_at.saturating_sub(now + burst * interval_ms) {
            0 => self.paid_at = paid_at,
            wait_ms => return Err(wait_ms),
        }
        Ok(())
    }
}

/// The line as others get it.
pub fn admit(text: &str, allowance: &mut Allowance, now: Moment) -> Result<String, Problem> {
    let text = inert(text.trim());
    if !(1..=MAX_CHAT_CHARS).contains(&text.chars().count()) {
        return Err(Problem::BadChat);
    }
    allowance.spend(BURST, INTERVAL_MS, now).map_or(Err(Problem::TooFast), |()| Ok(text))
}
