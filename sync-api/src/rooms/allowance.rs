//! How often one person or one connection may do something.

use super::Moment;

/// A burst at once, and then one event in each interval.
#[derive(Clone, Copy)]
pub struct Rate {
    pub burst: u64,
    pub interval_ms: u64,
}

#[derive(Default)]
pub struct Allowance {
    paid_at: Moment,
}

impl Allowance {
    /// Counts an event, or tells how many milliseconds it must wait.
    pub fn spend(&mut self, Rate { burst, interval_ms }: Rate, now: Moment) -> Result<(), u64> {
        let paid_at = self.paid_at.max(now) + interval_ms;
        match paid_at.saturating_sub(now + burst * interval_ms) {
            0 => self.paid_at = paid_at,
            wait_ms => return Err(wait_ms),
        }
        Ok(())
    }
}
