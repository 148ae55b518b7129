//! The conflict rules. Clocks play no part in them.

use crate::record::{Content, Key, Kinds, Policy, Visibility, rank};
use crate::sync::predecessor::Predecessor;
use crate::sync::version::same_content;
use crate::sync::{Rev, Version};

/// What to do with an edit to a record that exists.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum EditDecision {
    /// The record becomes this, which is the edit or a merge of the two. `None` deletes it.
    Store(Option<Content>),
    /// The record stays, and nothing of the edit needs keeping.
    Leave,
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
    let (policy, is_current) = (kinds.policy(&key.kind), base == Some(head.rev));
    let earlier = if is_current { None } else { head.at_base(key, base) };
    let is_as_at_base = |content| earlier.as_ref().is_some_and(|base| base.differs_only_in_visibility(content));
    let accept = || EditDecision::Store(content.cloned());
    match (&head.content, content) {
        (None, None) => EditDecision::Leave,
        (None, Some(_)) if is_current || base.is_none() => accept(),
        (None, Some(edit)) if is_as_at_base(edit) => EditDecision::Leave,
        // An edit beats a delete that it did not know of, but the delete has taken the record out of public view.
        (None, Some(edit)) => EditDecision::Store(Some(edit.clone().into_private())),
        (Some(_), None) if is_current || policy == Policy::LastWins => accept(),
        (Some(stored), None) if is_as_at_base(stored) && head.has_same_body_since(base) => accept(),
        (Some(_), None) => EditDecision::Leave,
        (Some(stored), Some(edit)) if is_current && policy == Policy::Result && stored.body != edit.body => {
            EditDecision::Immutable
        }
        (Some(_), Some(_)) if is_current => accept(),
        (Some(stored), Some(edit)) if stored.same_as(edit) => EditDecision::Leave,
        (Some(stored), Some(edit)) => match policy {
            Policy::LastWins if base.is_some() && takes_back_consent(key, stored, edit) => EditDecision::Leave,
            Policy::LastWins => accept(),
            Policy::GameInProgress if kinds.continues(&key.kind, &stored.body, &edit.body) => EditDecision::Leave,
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
        (merged.body, merged.updated) = (edit.body.clone(), edit.updated);
    }
    if !base.is_some_and(|base| base.has_labels_of(edit)) {
        (merged.title, merged.conflict_of) = (edit.title.clone(), edit.conflict_of.clone());
    }
    if edit.is_public()
        && merged.body == edit.body
        && base.is_some_and(|base| base.publication.is_none() && !base.is_withdrawn)
        && !stored.is_public()
    {
        (merged.visibility, merged.publication) = (Visibility::Public, edit.publication);
    }
    if merged.same_as(stored) { EditDecision::Leave } else { EditDecision::Store(Some(merged)) }
}

/// What to do with a version from an earlier epoch, of a record that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MergeDecision {
    /// The offered version follows the stored one.
    Adopt,
    /// The two say the same.
    Agree,
    /// The stored version supersedes the offered one.
    Yield,
    /// The two have diverged, and nothing of the stored one needs keeping, as when it is a delete.
    Prefer,
    KeepBoth,
}

pub(super) fn decide_merge(kinds: Kinds, key: &Key, head: &Version, offered: &Version) -> MergeDecision {
    let (known, follows) = (head.descends_from(offered.rev), offered.descends_from(head.rev));
    if follows && !known {
        return MergeDecision::Adopt;
    } else if same_content(head.content.as_ref(), offered.content.as_ref()) {
        return MergeDecision::Agree;
    }
    match (&head.content, &offered.content) {
        _ if known => MergeDecision::Yield,
        (_, None) => MergeDecision::Yield,
        (None, Some(_)) => MergeDecision::Prefer,
        (Some(stored), Some(offered)) => match kinds.policy(&key.kind) {
            Policy::LastWins if takes_back_consent(key, offered, stored) => MergeDecision::Prefer,
            Policy::LastWins => MergeDecision::Yield,
            _ if stored.body == offered.body => MergeDecision::Yield,
            // A device that missed the answer to a record's first version has sent it again, and has replaced it since.
            Policy::Document if offered.updated == offered.created && head.began_with(offered) => MergeDecision::Yield,
            Policy::GameInProgress if kinds.continues(&key.kind, &stored.body, &offered.body) => MergeDecision::Yield,
            Policy::GameInProgress if kinds.continues(&key.kind, &offered.body, &stored.body) => MergeDecision::Prefer,
            _ => MergeDecision::KeepBoth,
        },
    }
}
