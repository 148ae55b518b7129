//! Allows a number of events an hour for each key. They may all come at once.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use tessera_engine::Millis;

use crate::rate_limit::{Rate, RateLimiter};

const HOUR_MS: u64 = 3_600_000;
const MAX_KEYS: usize = 100_000;

fn hourly(events: usize) -> Rate {
    Rate { burst: events as u64, interval_ms: HOUR_MS / events as u64 }
}

/// Bounds the memory under a flood of keys, by forgetting keys until a quarter of the table is free.
fn forgive_smallest_debts(limiters: &mut HashMap<String, RateLimiter>, now: Millis) {
    let mut forgiven_ms = 0;
    while limiters.len() >= MAX_KEYS - MAX_KEYS / 4 {
        limiters.retain(|_, limiter| !limiter.is_debt_paid_by(now + forgiven_ms));
        forgiven_ms = forgiven_ms * 2 + 1_000;
    }
}

#[derive(Default)]
pub struct Throttle {
    limiters: Mutex<HashMap<String, RateLimiter>>,
}

impl Throttle {
    /// Counts one event against every `(key, events an hour)`, or against none. If it is refused,
    /// the error is the number of seconds to wait.
    pub fn charge(&self, budgets: &[(String, usize)], now: Millis) -> Result<(), u64> {
        let mut limiters = self.limiters.lock().unwrap_or_else(PoisonError::into_inner);
        let waits =
            budgets.iter().filter_map(|(key, events)| Some(limiters.get_mut(key)?.wait_ms(hourly(*events), now)));
        if let Some(wait_ms @ 1..) = waits.max() {
            return Err(wait_ms.div_ceil(1_000));
        }
        if limiters.len() >= MAX_KEYS {
            forgive_smallest_debts(&mut limiters, now);
        }
        for (key, events) in budgets {
            let _ = limiters.entry(key.clone()).or_default().count_event(hourly(*events), now);
        }
        Ok(())
    }

    /// Takes a charge back. Charging first keeps guesses made in parallel from slipping through.
    pub fn refund(&self, budgets: &[(String, usize)]) {
        let mut limiters = self.limiters.lock().unwrap_or_else(PoisonError::into_inner);
        for (key, events) in budgets {
            if let Some(limiter) = limiters.get_mut(key) {
                limiter.refund(hourly(*events));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_runs_out_and_comes_back_with_time() {
        let (throttle, budget) = (Throttle::default(), [("ada".to_owned(), 3)]);
        assert_eq!([0; 4].map(|now| throttle.charge(&budget, now)), [Ok(()), Ok(()), Ok(()), Err(1_200)]);
        assert_eq!(throttle.charge(&[("bo".into(), 3)], 0), Ok(()));
        assert_eq!([1_200_000; 2].map(|now| throttle.charge(&budget, now)), [Ok(()), Err(1_200)]);
        throttle.refund(&budget);
        assert_eq!(throttle.charge(&budget, 1_200_000), Ok(()));
    }

    #[test]
    fn the_wait_that_is_named_holds_after_the_clock_is_put_back() {
        let (throttle, budget) = (Throttle::default(), [("ada".to_owned(), 3)]);
        throttle.charge(&budget, 100 * HOUR_MS).unwrap();
        assert_eq!([0, 1_200_000].map(|now| throttle.charge(&budget, now)), [Err(1_200), Ok(())]);
    }

    #[test]
    fn a_flood_of_keys_is_bounded_and_frees_no_real_debtor() {
        let (throttle, budget) = (Throttle::default(), [("ada".to_owned(), 1)]);
        throttle.charge(&budget, 0).unwrap();
        for key in 0..MAX_KEYS + 10 {
            throttle.charge(&[(key.to_string(), 600)], 0).unwrap();
        }
        assert!(throttle.limiters.lock().unwrap().len() < MAX_KEYS && throttle.charge(&budget, 0).is_err());
    }
}
