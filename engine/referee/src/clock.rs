//! Deadlines are counted in the time for which the server has been running, so its downtime costs nobody anything and
//! moves every deadline at once.

use serde::{Deserialize, Serialize};
use tessera_core::Millis;

use crate::{Reader, Referee, RegistryMut, Result};

pub(crate) const CLOCK_ROW: &str = "clock";
/// While any game has a deadline, the server calls [`Referee::watch_deadlines`] at least this often.
pub const HEARTBEAT_MS: Millis = 30_000;
/// After a longer silence the server was not there, as when its machine sleeps.
const MAX_SILENCE_MS: Millis = 4 * HEARTBEAT_MS;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Clock {
    pub wall: Millis,
    pub running: Millis,
}

impl Clock {
    pub fn advanced_to(self, now: Millis) -> Self {
        let passed = now.checked_sub(self.wall).filter(|&passed| passed <= MAX_SILENCE_MS);
        Self { wall: now, running: self.running + passed.unwrap_or(0) }
    }

    /// Returns when a running time will be reached, if the server stays up.
    pub fn wall_time_of(&self, running: Millis) -> Millis {
        (self.wall + running).saturating_sub(self.running)
    }
}

impl Reader<'_> {
    pub(crate) fn clock(self) -> Result<Clock> {
        Ok(self.get(CLOCK_ROW)?.unwrap_or_default())
    }
}

impl<'a> Referee<'a> {
    /// Begins the first transaction after the server has started, however short its absence was.
    pub fn after_start(registry: &'a mut dyn RegistryMut, now: Millis, day_ms: Millis) -> Result<Self> {
        let running = Reader(registry).clock()?.running;
        let mut referee = Self::begin(registry, now, day_ms)?;
        referee.clock.running = running;
        Ok(referee)
    }
}
