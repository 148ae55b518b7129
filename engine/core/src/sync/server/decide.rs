//! The conflict rules. Clocks play no part in them.

use crate::record::{Content, Key, Kinds, Policy, Visibility, rank};
use crate::sync::predecessor::Predecessor;
use crate::sync::version::same_content;
use crate::sync::{Rev, Version};

/// What to do with an edit to a record that exists.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum EditDecision {
    /// The record gets this content, which is the edit's or a merge of the two. Without content, it is deleted.
    Store(Option<Content>),
    /// The record stays, and nothing of the edit needs keeping.
    KeepStored,
    /// The record stays, and the edit becomes a conflict copy.
    KeepBoth,
    /// The edit would change the body of a result.
    Immutable,
}

pub(super) fn decide_edit(
    kinds: Kinds,
    key: &Key,
    head: &Version,
    base: Option<Rev>,
    content: Option<&Content>,
) -> EditDecision {
    let policy = kinds.policy(&key.kind);
    let is_current = base == Some(head.rev);
    let earlier = if is_current { None } else { head.at_base(key, base) };
    let is_as_at_base = |content| earlier.as_ref().is_some_and(|base| base.differs_only_in_visibility(content));
    let accept = || EditDecision::Store(content.cloned());
    match (&head.content, content) {
        (None, None) => EditDecision::KeepStored,
        (None, Some(_)) if is_current || base.is_none() => accept(),
        (None, Some(edit)) if is_as_at_base(edit) => EditDecision::KeepStored,
        // An edit beats a delete that it did not know of, but the delete has taken the record out of public view.
        (None, Some(edit)) => EditDecision::Store(Some(edit.clone().into_private())),
        (Some(_), None) if is_current || policy == Policy::LastWins => accept(),
        (Some(stored), None) if is_as_at_base(stored) && head.has_same_body_since(base) => accept(),
        (Some(_), None) => EditDecision::KeepStored,
        (Some(stored), Some(edit)) if is_current && policy == Policy::Result && stored.body != edit.body => {
            EditDecision::Immutable
        }
        (Some(_), Some(_)) if is_current => accept(),
        (Some(stored), Some(edit)) if stored.same_as(edit) => EditDecision::KeepStored,
        (Some(stored), Some(edit)) => match policy {
            Policy::LastWins if base.is_some() && takes_back_consent(key, stored, edit) => EditDecision::KeepStored,
            Policy::LastWins => accept(),
            Policy::GameInProgress if kinds.continues(&key.kind, &stored.body, &edit.body) => EditDecision::KeepStored,
            Policy::GameInProgress if kinds.continues(&key.kind, &edit.body, &stored.body) => accept(),
            Policy::GameInProgress => EditDecision::KeepBoth,
            Policy::Result | Policy::Document => merge_parts(policy, stored, earlier.as_ref(), edit),
        },
    }
}

/// Whether `one` takes the player off the leaderboards, and `other` does not.
fn takes_back_consent(key: &Key, one: &Content, other: &Content) -> bool {
    rank::is_opt_in(key) && !rank::has_opted_in(Some(one)) && rank::has_opted_in(Some(other))
}

/// Merges the body, the labels and the visibility of two concurrent versions, each by itself. If the edit is a
/// withdrawal, `stored` has been made private already.
fn merge_parts(policy: Policy, stored: &Content, base: Option<&Predecessor>, edit: &Content) -> EditDecision {
    let has_old_body = |content| base.is_some_and(|base| base.has_body_of(content));
    let mut merged = stored.clone();
    if edit.body != stored.body && !has_old_body(edit) {
        let would_expose_edit = stored.is_public() && !edit.is_public();
        if !has_old_body(stored) || policy == Policy::Result || would_expose_edit {
            return EditDecision::KeepBoth;
        }
        merged.body = edit.body.clone();
        merged.updated = edit.updated;
    }
    if !base.is_some_and(|base| base.has_labels_of(edit)) {
        merged.title = edit.title.clone();
        merged.conflict_of = edit.conflict_of.clone();
    }
    if edit.is_public()
        && merged.body == edit.body
        && base.is_some_and(|base| base.publication.is_none() && !base.is_withdrawn)
        && !stored.is_public()
    {
        merged.visibility = Visibility::Public;
        merged.publication = edit.publication;
    }
    if merged.same_as(stored) { EditDecision::KeepStored } else { EditDecision::Store(Some(merged)) }
}

/// What to do with a version from an earlier epoch, of a record that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MergeDecision {
    /// The offered version follows the stored one.
    TakeDescendant,
    /// The two versions have the same contents.
    SameContents,
    /// The stored version supersedes the offered one.
    KeepStored,
    /// The offered version wins although the two have diverged, because nothing of the stored one needs keeping. That
    /// is so if it is a delete, for example.
    TakeDiverged,
    KeepBoth,
}

pub(super) fn decide_merge(kinds: Kinds, key: &Key, head: &Version, offered: &Version) -> MergeDecision {
    let known = head.descends_from(offered.rev);
    let follows = offered.descends_from(head.rev);
    if follows && !known {
        return MergeDecision::TakeDescendant;
    } else if same_content(head.content.as_ref(), offered.content.as_ref()) {
        return MergeDecision::SameContents;
    }
    match (&head.content, &offered.content) {
        _ if known => MergeDecision::KeepStored,
        (_, None) => MergeDecision::KeepStored,
        (None, Some(_)) => MergeDecision::TakeDiverged,
        (Some(stored), Some(offered)) => match kinds.policy(&key.kind) {
            Policy::LastWins if takes_back_consent(key, offered, stored) => MergeDecision::TakeDiverged,
            Policy::LastWins => MergeDecision::KeepStored,
            _ if stored.body == offered.body => MergeDecision::KeepStored,
            // A device that missed the answer to a record's first version has sent it again, and has replaced it since.
            Policy::Document if offered.updated == offered.created && head.began_with(offered) => {
                MergeDecision::KeepStored
            }
            Policy::GameInProgress if kinds.continues(&key.kind, &stored.body, &offered.body) => {
                MergeDecision::KeepStored
            }
            Policy::GameInProgress if kinds.continues(&key.kind, &offered.body, &stored.body) => {
                MergeDecision::TakeDiverged
            }
            _ => MergeDecision::KeepBoth,
        },
    }
}
