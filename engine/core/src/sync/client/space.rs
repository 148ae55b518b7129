//! A space: whose records these are, and how far they have synced.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::disk::ROW_VERSION;
use super::pin::PinLock;
use crate::record::Key;
use crate::sync::wire::Nudge;
use crate::sync::{Rev, is_default};

/// The id of the space that holds records made while logged out.
pub const GUEST: &str = "guest";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Space {
    v: u32,
    /// This is [`GUEST`], or the id of the account that the space was made for.
    pub id: String,
    pub login: Option<Login>,
    pub totals: Totals,
    /// Counts the player's changes, so that logging out can tell if one came after its warning.
    pub edits: u64,
    /// Whether the server keeps the account's public records out of view, after a restore.
    #[serde(default)]
    pub is_held: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mail: MailSummary,
    #[serde(default)]
    pub(super) attendance: Attendance,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) pin: Option<PinLock>,
    pub(super) link: ServerLink,
}

/// Whether an account is playing, and how it came to. At most one account on a device is not away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Attendance {
    /// The guest has logged in, and has taken their work along.
    #[default]
    LoggedIn,
    /// The guest has logged in, and has left their work behind.
    LoggedInAlone,
    SwitchedTo,
    Away,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Login {
    pub account: String,
    pub username: String,
    pub token: String,
    pub standing: LoginStatus,
}

/// The token is left out, so that it never reaches a log.
impl std::fmt::Debug for Login {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:?} ({:?})", self.username, self.standing)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LoginStatus {
    Active,
    /// The token went unused for too long. The password brings a new one.
    Expired,
    /// Someone ended this login: another device, a change of password, or the operator.
    SignedOut,
    /// The server no longer has the account. Moving to another is the player's choice.
    Gone,
}

/// What a screen can know of the mailbox without reading it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MailSummary {
    /// This many items await the player.
    pub awaiting: u64,
    /// The player has yet to dismiss this many notices.
    pub notices: u64,
    /// This counts the changes to the device's copy.
    pub changes: u64,
    /// The copy is out of date while these two differ.
    pub(super) announced: Option<Rev>,
    pub(super) fetched: Option<Rev>,
}

/// Sums over a space, kept up to date by every commit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    /// This counts the live records, apart from settings.
    pub records: u64,
    pub conflicts: u64,
    /// This counts the records, settings included, with a change that the server has yet to answer.
    pub unsent: u64,
    /// This many of the unsent changes are withdrawals of publications.
    #[serde(default)]
    pub(super) withdrawals: u64,
    pub refused: u64,
    /// This counts the moves and other acts that the server has yet to answer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub acts: u64,
    /// This counts the changes that have a sequence number and no outcome.
    pub(super) frozen: u64,
}

impl Totals {
    /// The unsent changes as a player counts them. A withdrawal is part of the change that it came with.
    pub fn pending(self) -> u64 {
        (self.unsent - self.withdrawals).max(self.unsent.min(1)) + self.acts
    }

    pub(super) fn combine(self, other: Self, operation: fn(u64, u64) -> u64) -> Self {
        Self {
            records: operation(self.records, other.records),
            conflicts: operation(self.conflicts, other.conflicts),
            unsent: operation(self.unsent, other.unsent),
            withdrawals: operation(self.withdrawals, other.withdrawals),
            refused: operation(self.refused, other.refused),
            acts: operation(self.acts, other.acts),
            frozen: operation(self.frozen, other.frozen),
        }
    }
}

/// How far a space has synced with the server.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct ServerLink {
    pub client: String,
    pub last_seq: u64,
    /// No change up to this number is still frozen.
    pub settled: u64,
    /// The changes in each of these pages have the numbers after the given one, although its row has no numbers.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub frozen_pages: BTreeMap<String, u64>,
    pub epoch: Option<String>,
    /// This is the latest head of any answer that was used.
    pub seen: Option<Rev>,
    pub cursor: Option<Rev>,
    /// Counts the fresh starts, so that an answer from before one is not used after it.
    pub restarts: u64,
    pub phase: Phase,
    pub adopting: Option<GuestTransfer>,
    /// Whether this device knew the server before its last restore, and has yet to tell it that all is merged.
    #[serde(default)]
    pub is_merging: bool,
    /// Whether the records that are being queued again go to another account, where they must arrive as private.
    #[serde(default)]
    pub is_moving: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Phase {
    #[default]
    Steady,
    /// The epoch has changed, and the synced versions after this key have yet to be queued for merging.
    Requeue(Option<Key>),
    /// The next round pulls before it pushes, to learn which versions the server already has.
    Compare,
}

/// A move of the guest's records into this space, in progress.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct GuestTransfer {
    /// This is false if the player wants only the settings to come along.
    pub records: bool,
    pub after: Option<Key>,
}

impl Space {
    pub(super) fn new(id: &str) -> Self {
        Self {
            v: ROW_VERSION,
            id: id.into(),
            login: None,
            totals: Totals::default(),
            edits: 0,
            is_held: false,
            mail: MailSummary::default(),
            attendance: Attendance::default(),
            pin: None,
            link: ServerLink::default(),
        }
    }

    /// Whether this account stays logged in while someone else is playing.
    pub fn is_away(&self) -> bool {
        self.attendance == Attendance::Away
    }

    /// Whether the person who was the guest has logged in to this account, and nobody has switched player since.
    pub fn continues_guest(&self) -> bool {
        self.login.is_some() && matches!(self.attendance, Attendance::LoggedIn | Attendance::LoggedInAlone)
    }

    /// Whether that person has also chosen to bring the guest's work along.
    pub fn owns_guests_work(&self) -> bool {
        self.login.is_some() && self.attendance == Attendance::LoggedIn
    }

    /// Whether some of the guest's records or settings have yet to arrive in this space.
    pub fn is_taking_guests_records(&self) -> bool {
        self.link.adopting.is_some()
    }

    pub fn has_pin(&self) -> bool {
        self.pin.is_some()
    }

    pub fn has_working_login(&self) -> bool {
        self.login.as_ref().is_some_and(|login| login.standing == LoginStatus::Active)
    }

    /// Whether this device has fetched everything that the server has announced.
    pub fn has_pulled(&self, Nudge { head, mail }: Nudge) -> bool {
        self.link.cursor.unwrap_or_default() == head && self.mail.fetched.unwrap_or_default().count == mail
    }

    /// Whether the next round has something to bring to the server.
    pub fn has_work(&self) -> bool {
        self.totals.unsent + self.totals.acts > 0 || self.link.adopting.is_some() || self.link.phase != Phase::Steady
    }

    /// Counts the records that may exist nowhere else. Without a working login, that is all of them.
    pub fn unsynced_count(&self) -> u64 {
        let waiting = self.totals.pending() + self.totals.refused;
        if self.has_working_login() && !matches!(self.link.phase, Phase::Requeue(_)) {
            waiting
        } else {
            waiting.max(self.totals.records)
        }
    }
}

impl Default for Space {
    fn default() -> Self {
        Self::new(GUEST)
    }
}

impl ServerLink {
    /// Forgets where the server was. Everything it confirmed will be offered to it again.
    pub fn start_afresh(&mut self) {
        self.epoch = None;
        self.seen = None;
        self.cursor = None;
        self.restarts += 1;
        self.is_merging = true;
        self.phase = Phase::Requeue(None);
    }

    /// Whether the client id and the count of restarts are still those of the state `sent`, in which a request was
    /// made.
    pub fn continues(&self, sent: &Self) -> bool {
        self.client == sent.client && self.restarts == sent.restarts
    }

    /// Decides whether an answer may be used, and if so notes its epoch and head. Another tab may have heard from the
    /// server meanwhile, and the two answers must come from one history: either this request carried all that is now
    /// seen, or both heads lie in one term.
    pub fn accept(&mut self, sent: &Self, epoch: &str, head: Rev) -> bool {
        let same_epoch = self.epoch.as_deref().is_none_or(|known| known == epoch);
        let same_history = self.seen == sent.seen || self.seen.is_some_and(|seen| seen.term == head.term);
        if !(self.continues(sent) && same_epoch && same_history) {
            return false;
        }
        self.epoch = Some(epoch.into());
        self.seen = self.seen.filter(|seen| seen.covers(head)).or(Some(head));
        true
    }
}
