//! Limits how often one person, connection or address may do something.

use tessera_engine::Millis;

/// A rate allows a burst of events at once, and after that one event in each interval.
#[derive(Clone, Copy)]
pub struct Rate {
    pub burst: u64,
    pub interval_ms: u64,
}

/// Each event adds one interval to a debt, which passing time pays off. An event must wait if the debt would grow
/// beyond one burst.
#[derive(Default)]
pub struct RateLimiter {
    debt_ends_at: Millis,
}

impl RateLimiter {
    /// Returns how long the next event must wait, which is 0 if it is allowed now.
    pub fn wait_ms(&mut self, Rate { burst, interval_ms }: Rate, now: Millis) -> u64 {
        let limit = now + burst * interval_ms;
        // If the clock has been put back, the debt is still no more than one burst.
        self.debt_ends_at = self.debt_ends_at.clamp(now, limit);
        (self.debt_ends_at + interval_ms).saturating_sub(limit)
    }

    /// Counts an event if it is allowed now. Otherwise the error is the number of milliseconds to wait.
    pub fn count_event(&mut self, rate: Rate, now: Millis) -> Result<(), u64> {
        match self.wait_ms(rate, now) {
            0 => self.debt_ends_at += rate.interval_ms,
            wait_ms => return Err(wait_ms),
        }
        Ok(())
    }

    pub fn refund(&mut self, rate: Rate) {
        self.debt_ends_at = self.debt_ends_at.saturating_sub(rate.interval_ms);
    }

    pub fn is_debt_paid_by(&self, time: Millis) -> bool {
        self.debt_ends_at <= time
    }
}
