//! Which items are in whose mailbox. A mailbox has a bounded size, so reading one costs the same on any server.

use serde::{Deserialize, Serialize};
use tessera_core::Millis;
use tessera_core::sync::mail::ActOutcome;
use tessera_core::together::{Consent, ItemKind, Refusal};

use crate::{Reader, Referee, Result};

/// A mailbox keeps this many of the latest items of each kind that have come to an end.
const MAX_CLOSED: usize = 20;
/// Requests add to a debt of time, which may not grow beyond this.
const MAX_DEBT_MS: Millis = 3_600_000;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Player {
    pub consent: Consent,
    /// These listed items have come to an end, and the oldest is first.
    closed: Vec<String>,
    /// These are the outcomes of the latest acts.
    pub receipts: Vec<ActOutcome>,
    debt_ends_at: Millis,
    /// These are the hashes of the player's invitations, and the oldest is first.
    pub invitations: Vec<String>,
}

pub(crate) fn player_row(account: &str) -> String {
    format!("player/{account}")
}

pub(crate) fn listed_row(account: &str, item_id: &str) -> String {
    format!("listed/{account}/{item_id}")
}

/// Every item that an account has ever had a part in has such a row.
pub(crate) fn involved_row(account: &str, item_id: &str) -> String {
    format!("involved/{account}/{item_id}")
}

impl Reader<'_> {
    pub(crate) fn player(self, account: &str) -> Result<Player> {
        Ok(self.get(&player_row(account))?.unwrap_or_default())
    }

    /// Returns the ids of the things of one kind that are in a mailbox.
    pub(crate) fn listed(self, account: &str, kind: ItemKind) -> Result<Vec<String>> {
        self.all_keys(&listed_row(account, kind.prefix()))
    }

    pub(crate) fn check_room(self, account: &str, kind: ItemKind) -> Result<()> {
        let max_open = match kind {
            ItemKind::Person => 500,
            ItemKind::Game => 300,
            _ => 100,
        };
        let closed = self.player(account)?.closed.iter().filter(|id| id.starts_with(kind.prefix())).count();
        if self.listed(account, kind)?.len() >= max_open + closed { Err(Refusal::TooMany.into()) } else { Ok(()) }
    }
}

impl Referee<'_> {
    pub(crate) fn change_player(&mut self, account: &str, change: impl FnOnce(&mut Player)) -> Result<()> {
        let mut player = self.read().player(account)?;
        change(&mut player);
        self.put(&player_row(account), &player)
    }

    /// Charges a request that bothers someone else. One that costs a minute can be made 60 times in a row.
    pub(crate) fn throttle(&mut self, account: &str, cost_ms: Millis) -> Result<()> {
        let now = self.now();
        let debt_ends_at = self.read().player(account)?.debt_ends_at.clamp(now, now + MAX_DEBT_MS) + cost_ms;
        if debt_ends_at > now + MAX_DEBT_MS {
            return Err(Refusal::Throttled.into());
        }
        self.change_player(account, |player| player.debt_ends_at = debt_ends_at)
    }

    /// Puts an item that has changed into a mailbox. If it has come to an end, an older one of its kind may leave.
    pub(crate) fn list(&mut self, account: &str, kind: ItemKind, id: &str, is_closed: bool) -> Result<()> {
        let item_id = kind.item_id(id);
        self.effects.changed.insert(account.into());
        if !self.read().has(&listed_row(account, &item_id))? {
            self.registry.put(&listed_row(account, &item_id), "")?;
            self.registry.put(&involved_row(account, &item_id), "")?;
        }
        let mut player = self.read().player(account)?;
        if player.closed.contains(&item_id) == is_closed {
            return Ok(());
        }
        player.closed.retain(|closed| *closed != item_id);
        player.closed.extend(is_closed.then_some(item_id));
        self.put(&player_row(account), &player)?;
        let oldest = player.closed.iter().rev().filter_map(|id| id.strip_prefix(kind.prefix())).nth(MAX_CLOSED);
        oldest.map_or(Ok(()), |oldest| self.unlist(account, kind, oldest))
    }

    pub(crate) fn unlist(&mut self, account: &str, kind: ItemKind, id: &str) -> Result<()> {
        let item_id = kind.item_id(id);
        self.effects.changed.insert(account.into());
        self.registry.remove(&listed_row(account, &item_id))?;
        // A run is kept for as long as the challenged player can race it.
        if kind == ItemKind::Challenge && self.read().challenge(id)?.is_none_or(|it| it.to.account == account) {
            self.registry.remove(&ItemKind::Run.item_id(id))?;
        }
        self.change_player(account, |player| player.closed.retain(|closed| *closed != item_id))
    }
}
