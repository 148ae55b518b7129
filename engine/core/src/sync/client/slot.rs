//! All that a device knows of one record: the server's version, and the changes queued behind it.

use serde::{Deserialize, Serialize};

use super::Totals;
use crate::record::{Content, Key, WITHDRAWAL_KIND, setting};
use crate::sync::wire::{Change, Intent, Problem};
use crate::sync::{Rev, Version, is_default};

/// The fields around a name and a body take about this much in a push.
const ENVELOPE_BYTES: usize = 150;

/// Changes go out one at a time, in the order of the fields: `merges`, `sent`, `waiting`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Slot {
    pub key: Key,
    /// This is the latest version known from the server. It is kept beside unsent changes, and never replaces them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub synced: Option<Version>,
    /// An earlier epoch confirmed these versions, and the current one has not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub merges: Vec<Merge>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sent: Option<Sent>,
    /// Later edits are merged into this one until it is first sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiting: Option<Edit>,
    /// This device's last edit became the conflict copy of this name. An editor that is still open goes on there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Merge {
    pub version: Version,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
}

/// An edit that is frozen with its number, because the server may have it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Sent {
    pub seq: u64,
    pub edit: Edit,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Edit {
    /// An edit without content is a delete.
    pub content: Option<Content>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<Rev>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub if_absent: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub intent: Intent,
    /// This marks a delete that must wait until the record that takes this one's place is on the server.
    #[serde(default, skip_serializing_if = "is_default")]
    pub held: bool,
    /// The held deletes of these records wait for this edit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub releases: Vec<HeldDelete>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refused: Option<Problem>,
}

/// The record of a delete that is held back.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum HeldDelete {
    /// The record is of the edit's own kind, so its name is enough.
    Name(String),
    Key(Key),
}

impl HeldDelete {
    pub fn key(self, edited: &Key) -> Key {
        match self {
            Self::Name(name) => edited.sibling(&name),
            Self::Key(key) => key,
        }
    }
}

impl Edit {
    /// Takes over what an earlier edit of the record meant, since that one will not be sent.
    fn inherit_intent(&mut self, earlier: Self) {
        let own = &mut self.intent;
        let earlier_intent = earlier.intent;
        self.releases.extend(earlier.releases);
        own.withdraws |= earlier_intent.withdraws;
        own.erases_history |= earlier_intent.erases_history;
        own.moved_to = earlier_intent.moved_to.or(own.moved_to.take());
    }
}

impl Slot {
    pub fn new(key: Key) -> Self {
        Self { key, synced: None, merges: Vec::new(), sent: None, waiting: None, moved_to: None }
    }

    pub fn is_vacant(&self) -> bool {
        self.synced.is_none() && self.merges.is_empty() && !self.has_edits() && self.moved_to.is_none()
    }

    pub fn has_edits(&self) -> bool {
        self.sent.is_some() || self.waiting.is_some()
    }

    /// The first edit in the queue.
    pub fn first_edit(&self) -> Option<&Edit> {
        self.sent.as_ref().map(|sent| &sent.edit).or(self.waiting.as_ref())
    }

    fn confirmed_version(&self) -> Option<&Version> {
        self.merges.last().map(|merge| &merge.version).or(self.synced.as_ref())
    }

    /// Returns the content that the player sees. A delete that was refused hides nothing.
    pub fn content(&self) -> Option<&Content> {
        let waiting = self.waiting.as_ref().filter(|edit| edit.content.is_some() || edit.refused.is_none());
        match waiting.or(self.sent.as_ref().map(|sent| &sent.edit)) {
            Some(edit) => edit.content.as_ref(),
            None => self.confirmed_version()?.content.as_ref(),
        }
    }

    pub fn is_public(&self) -> bool {
        self.content().is_some_and(Content::is_public)
    }

    /// Whether others may be able to read the record now, whatever is waiting to be sent.
    pub fn may_be_public_on_server(&self) -> bool {
        let sent = self.sent.as_ref().and_then(|sent| sent.edit.content.as_ref());
        // After a rename, the server has the record under its old name.
        let is_withdrawing =
            self.confirmed_content().is_none() && self.waiting.as_ref().is_some_and(|it| it.intent.withdraws);
        is_withdrawing || sent.is_some_and(Content::is_public) || self.synced.as_ref().is_some_and(Version::is_public)
    }

    /// The contents of the last version that a server has confirmed.
    pub fn confirmed_content(&self) -> Option<&Content> {
        self.confirmed_version()?.content.as_ref()
    }

    /// Makes every version private without a change to send. This is for records that no server has in this space.
    pub fn make_all_private(&mut self) {
        let versions = self.synced.iter_mut().chain(self.merges.iter_mut().map(|merge| &mut merge.version));
        let edits = self.sent.iter_mut().map(|sent| &mut sent.edit).chain(&mut self.waiting);
        for content in versions.map(|version| &mut version.content).chain(edits.map(|edit| &mut edit.content)) {
            *content = content.take().map(Content::into_private);
        }
    }

    pub fn refusal(&self) -> Option<&Problem> {
        self.waiting.as_ref()?.refused.as_ref()
    }

    pub fn is_unsent(&self) -> bool {
        !self.merges.is_empty()
            || self.sent.is_some()
            || self.waiting.as_ref().is_some_and(|edit| edit.refused.is_none())
    }

    pub fn is_frozen_as(&self, seq: u64) -> bool {
        self.sent.as_ref().is_some_and(|sent| sent.seq == seq) || self.merges.iter().any(|merge| merge.seq == Some(seq))
    }

    /// Queues a change to the content that the player sees, with the same base as that content has.
    pub fn stage(&mut self, content: Option<Content>) -> &mut Edit {
        let base = match self.first_edit() {
            Some(edit) => edit.base,
            None => self.confirmed_version().map(|version| version.rev),
        };
        let mut edit = Edit { content, base, ..Edit::default() };
        if let Some(earlier) = self.waiting.take() {
            edit.inherit_intent(earlier);
        }
        self.waiting.insert(edit)
    }

    /// Takes note of a version from the server, unless a later one has arrived first.
    pub fn note_server_version(&mut self, version: Version) {
        self.synced = Some(match self.synced.take() {
            Some(known) if known.descends_from(version.rev) => known.superseding(&version),
            _ => version,
        });
    }

    /// Takes the number off the frozen edit. It then goes out under a new number, or is merged into the waiting edit.
    pub fn unfreeze(&mut self) {
        let Some(Sent { edit, .. }) = self.sent.take() else { return };
        match &mut self.waiting {
            Some(later) => later.inherit_intent(edit),
            None => self.waiting = Some(edit),
        }
    }

    /// Estimates the size of the next change to send, if there is one.
    pub fn next_bytes(&self) -> Option<usize> {
        let content = match self.merges.first() {
            Some(merge) => &merge.version.content,
            None => &self.first_edit().filter(|edit| !edit.held && edit.refused.is_none())?.content,
        };
        Some(ENVELOPE_BYTES + self.key.name.len() + content.as_ref().map_or(0, |it| it.body.json().len()))
    }

    /// Whether there is a change to send next that is not frozen yet.
    pub fn needs_number(&self) -> bool {
        self.next_bytes().is_some() && self.merges.first().map_or(self.sent.is_none(), |merge| merge.seq.is_none())
    }

    /// Freezes the next change to send with the number after `last_seq`, unless it is frozen already.
    pub fn give_number(&mut self, last_seq: &mut u64) {
        if !self.needs_number() {
            return;
        }
        *last_seq += 1;
        match self.merges.first_mut() {
            Some(merge) => merge.seq = Some(*last_seq),
            None => self.sent = self.waiting.take().map(|edit| Sent { seq: *last_seq, edit }),
        }
    }

    /// Returns the next change to send, after [`Self::give_number`].
    pub fn freeze(&mut self, last_seq: &mut u64) -> Option<Change> {
        self.next_bytes()?;
        self.give_number(last_seq);
        if let Some(Merge { version, seq }) = self.merges.first() {
            let change = Change::new((*seq)?, &self.key, version.content.as_ref());
            return Some(Change { rev: Some(version.rev), ancestry: version.ancestry.clone(), ..change });
        }
        let Sent { seq, edit } = self.sent.as_ref()?;
        let change = Change::new(*seq, &self.key, edit.content.as_ref());
        // With no base at all, a public record would come back over a delete that this device has not seen.
        let base = edit.base.or(edit.content.as_ref().is_some_and(Content::is_public).then(Rev::default));
        Some(Change {
            base: base.map(|rev| rev.to_string()),
            if_absent: edit.if_absent,
            intent: edit.intent.clone(),
            ..change
        })
    }

    pub fn totals(&self) -> Totals {
        let record = self.content().filter(|_| self.key.kind != setting::KIND.id);
        Totals {
            acts: 0,
            records: record.is_some().into(),
            conflicts: record.is_some_and(|content| content.conflict_of.is_some()).into(),
            unsent: self.is_unsent().into(),
            withdrawals: (self.is_unsent() && self.key.kind == WITHDRAWAL_KIND).into(),
            refused: self.refusal().is_some().into(),
            frozen: (self.sent.is_some() || self.merges.iter().any(|merge| merge.seq.is_some())).into(),
        }
    }
}
