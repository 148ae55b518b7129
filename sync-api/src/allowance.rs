//! How often one person, connection or address may do something.

use tessera_engine::Millis;

/// A burst at once, and then one event in each interval.
#[derive(Clone, Copy)]
pub struct Rate {
    pub burst: u64,
    pub interval_ms: u64,
}

/// Each event pushes a debt further into the future; time pays it off.
#[derive(Default)]
pub struct Allowance {
    paid_at: Millis,
}

impl Allowance {
    /// How long the next event must wait. It is 0 if there is room for one.
    pub fn wait_ms(&mut self, Rate { burst, interval_ms }: Rate, now: Millis) -> u64 {
        let limit = now + burst * interval_ms;
        // If the clock has been put back, the debt is still no more than one burst.
        self.paid_at = self.paid_at.clamp(now, limit);
        (self.paid_at + interval_ms).saturating_sub(limit)
    }

    /// Counts an event, or tells how many milliseconds it must wait.
    pub fn spend(&mut self, rate: Rate, now: Millis) -> Result<(), u64> {
        match self.wait_ms(rate, now) {
            0 => self.paid_at += rate.interval_ms,
            wait_ms => return Err(wait_ms),
        }
        Ok(())
    }

    pub fn refund(&mut self, rate: Rate) {
        self.paid_at = self.paid_at.saturating_sub(rate.interval_ms);
    }

    pub fn is_paid_by(&self, time: Millis) -> bool {
        self.paid_at <= time
    }
}
