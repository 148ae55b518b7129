//! The conflict rules. Clocks play no part in them.

use crate::record::{Content, Policy};
use crate::sync::version::same_content;
use crate::sync::{Rev, Version};

/// What to do with an edit to a record that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EditDecision {
    Replace,
    /// The record says the same already.
    Agree,
    /// The record stays, and nothing of the edit needs keeping.
    Yield,
    /// The record stays, and the edit becomes a conflict copy.
    KeepBoth,
    /// The edit would change the body of a result.
    Immutable,
}

pub(super) fn decide_edit(
    policy: Policy,
    head: &Version,
    base: Option<Rev>,
    content: Option<&Content>,
) -> EditDecision {
    let current = base == Some(head.rev);
    match (&head.content, content) {
        (None, None) => EditDecision::Agree,
        // An edit beats a delete, whether or not it knew of it.
        (None, Some(_)) => EditDecision::Replace,
        (Some(_), None) if current || policy == Policy::LastWins => EditDecision::Replace,
        (Some(_), None) => EditDecision::Yield,
        (Some(stored), Some(edit)) if !current && stored.same_as(edit) => EditDecision::Agree,
        (Some(stored), Some(edit)) => match policy {
            Policy::LastWins => EditDecision::Replace,
            Policy::Result if stored.body == edit.body => EditDecision::Replace,
            Policy::Result if current => EditDecision::Immutable,
            Policy::Document if current => EditDecision::Replace,
            Policy::Result | Policy::Document => EditDecision::KeepBoth,
        },
    }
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
    /// The offered version is an edit, and the stored one a delete that did not know of it.
    Revive,
    KeepBoth,
}

pub(super) fn decide_merge(policy: Policy, head: &Version, offered: &Version) -> MergeDecision {
    let (known, follows) = (head.descends_from(offered.rev), offered.descends_from(head.rev));
    if follows && !known {
        return MergeDecision::Adopt;
    } else if same_content(head.content.as_ref(), offered.content.as_ref()) {
        return MergeDecision::Agree;
    }
    match (&head.content, &offered.content) {
        _ if known => MergeDecision::Yield,
        (_, None) => MergeDecision::Yield,
        (None, Some(_)) => MergeDecision::Revive,
        (Some(stored), Some(offered)) => match policy {
            Policy::LastWins => MergeDecision::Yield,
            Policy::Result if stored.body == offered.body => MergeDecision::Yield,
            Policy::Result | Policy::Document => MergeDecision::KeepBoth,
        },
    }
}
