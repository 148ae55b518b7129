//! One transaction of the referee, and what must follow once it is durable.

use std::collections::BTreeSet;

use serde::Serialize;
use tessera_core::Millis;
use tessera_core::json::to_json;

use crate::clock::{CLOCK_ROW, Clock};
use crate::{Reader, RegistryMut, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum News {
    YourMove,
    Deadline,
    GameOver,
    Challenge,
    ChallengeAnswered,
}

/// An alert is worth a notification.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alert {
    pub account: String,
    pub news: News,
    /// This is the id of the game or the challenge.
    pub id: String,
    /// This is the other player's name.
    pub username: String,
}

#[derive(Debug, Default)]
pub struct Effects {
    /// The mailboxes of these accounts have changed.
    pub changed: BTreeSet<String>,
    pub alerts: Vec<Alert>,
}

pub struct Referee<'a> {
    pub(crate) registry: &'a mut dyn RegistryMut,
    pub(crate) clock: Clock,
    /// A day of a game's clock is this long.
    pub(crate) day_ms: Millis,
    pub(crate) effects: Effects,
}

impl<'a> Referee<'a> {
    pub fn begin(registry: &'a mut dyn RegistryMut, now: Millis, day_ms: Millis) -> Result<Self> {
        let clock = Reader(registry).clock()?.advanced_to(now);
        Ok(Self { registry, clock, day_ms, effects: Effects::default() })
    }

    /// This must come before the transaction is committed, also after a refusal.
    pub fn finish(mut self) -> Result<Effects> {
        self.put(CLOCK_ROW, &self.clock.clone())?;
        for account in &self.effects.changed {
            self.registry.count_change(account)?;
        }
        Ok(self.effects)
    }

    pub(crate) fn read(&self) -> Reader<'_> {
        Reader(self.registry)
    }

    pub(crate) fn now(&self) -> Millis {
        self.clock.wall
    }

    /// Returns the present time, or a later one if the system's clock has been put back since `earlier`.
    pub(crate) fn time_after(&self, earlier: Millis) -> Millis {
        self.now().max(earlier + 1)
    }

    pub(crate) fn put(&mut self, key: &str, value: &impl Serialize) -> Result<()> {
        self.registry.put(key, &to_json(value))
    }

    pub(crate) fn alert(&mut self, account: &str, news: News, id: &str, username: &str) {
        self.effects.alerts.retain(|alert| alert.account != account || alert.id != id);
        self.effects.alerts.push(Alert { account: account.into(), news, id: id.into(), username: username.into() });
    }
}
