//! The messages of the sync API. `docs/openapi.json` describes every field.

use serde::{Deserialize, Serialize};

use super::{Rev, Version, is_default};
use crate::Millis;
use crate::record::gallery::Card;
use crate::record::{Body, Content, Key, Publication, Visibility};

/// The error and refusal codes that a client acts on.
pub mod code {
    /// The token is unknown, expired or revoked.
    pub const UNAUTHORIZED: &str = "unauthorized";
    pub const WRONG_PASSWORD: &str = "wrong_password";
    pub const INVALID_PASSWORD: &str = "invalid_password";
    pub const WRONG_RECOVERY_CODE: &str = "wrong_recovery_code";
    /// No account has the name, and the login asked for none to be made.
    pub const UNKNOWN_USER: &str = "unknown_user";
    /// A new name has a character that cannot be seen.
    pub const INVISIBLE_NAME: &str = "invisible_name";
    /// A new name could be taken for another.
    pub const CONFUSABLE_NAME: &str = "confusable_name";
    /// The account a login asked for does not exist, or no longer has that name.
    pub const ACCOUNT_GONE: &str = "account_gone";
    pub const REGISTRATION_CLOSED: &str = "registration_closed";
    /// The invitation is unknown, used up, cancelled or too old.
    pub const INVALID_INVITATION: &str = "invalid_invitation";
    /// The code for logging in another device is unknown, used, declined or too old.
    pub const INVALID_LINK: &str = "invalid_link";
    /// The operator has disabled the account.
    pub const ACCOUNT_DISABLED: &str = "account_disabled";
    pub const INVALID_USERNAME: &str = "invalid_username";
    pub const METHOD_NOT_ALLOWED: &str = "method_not_allowed";
    pub const TIMEOUT: &str = "timeout";
    pub const UNAVAILABLE: &str = "unavailable";
    pub const THROTTLED: &str = "throttled";
    pub const NOT_FOUND: &str = "not_found";
    /// The server lacks history that the client has seen.
    pub const EPOCH_MISMATCH: &str = "epoch_mismatch";
    pub const ACCOUNT_FULL: &str = "account_full";
    pub const STORAGE_FULL: &str = "storage_full";
    /// The client used this number before, for another change or too long ago to say.
    pub const SEQUENCE_REUSED: &str = "sequence_reused";
    pub const TOO_LARGE: &str = "too_large";
    pub const INVALID: &str = "invalid";
    pub const NEEDS_UPDATE: &str = "needs_update";
    /// Another account has already published the play in this result.
    pub const COPIED_REPLAY: &str = "copied_replay";
}

/// The body of every error answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ErrorReply {
    pub error: Problem,
    /// With the code `unauthorized`, this says that the login went unused for too long, and that nobody ended it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expired: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub code: String,
    /// This is in English, for scripts and logs. The app words a problem from its code and its arguments.
    pub message: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub args: Arguments,
}

/// What a client needs besides the code to explain a problem in its own words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Arguments {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// This limit was passed. The cause says what it counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<u64>,
    /// The client may try again after this many seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait_s: Option<u64>,
}

/// Tells apart the problems that share a code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    BodyBytes,
    RequestBytes,
    ChangeCount,
    UnknownKind,
    NewerBody,
    InvalidBody,
    InvalidName,
    ChangedResult,
    UnknownRoute,
    Database,
    /// A later server has given a cause that this version does not know.
    #[serde(other)]
    Other,
}

impl Problem {
    pub fn new(code: &str, message: impl ToString) -> Self {
        Self { code: code.into(), message: message.to_string(), args: Arguments::default() }
    }

    pub fn because(mut self, cause: Cause) -> Self {
        self.args.cause = Some(cause);
        self
    }

    /// Says that something is too large, and which limit it has passed.
    pub fn over_limit(cause: Cause, limit: usize, message: impl ToString) -> Self {
        let args = Arguments { cause: Some(cause), limit: Some(limit as u64), wait_s: None };
        Self { args, ..Self::new(code::TOO_LARGE, message) }
    }
}

/// The body of `POST /api/v1/sync/push`. The server reads it with raw JSON for `C`, so that one
/// malformed change is refused alone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PushRequest<C = Change> {
    pub client: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub epoch: Option<String>,
    /// The latest `head` the client was told.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seen: Option<Rev>,
    /// The client's pull cursor, which the answer moves past this push if nothing else is new.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cursor: Option<Rev>,
    /// Every number up to this one has had its outcome, so its receipt can go.
    #[serde(default)]
    pub settled: u64,
    /// The server corrects the times of the changes by this reading of the client's clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub now: Option<Millis>,
    /// With this set, a change that does not fit into the account gets the outcome `deferred`, and the push does not
    /// fail.
    #[serde(default)]
    pub defer: bool,
    pub changes: Vec<C>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Op {
    Upsert,
    Delete,
}

/// What a change means, where its contents alone do not tell. Every field is optional.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Intent {
    /// The player made the record private, or deleted it, while the device showed it as public.
    #[serde(skip_serializing_if = "is_default")]
    pub withdraws: bool,
    /// What was at the change's base lives on under this name, so it is not being withdrawn or thrown away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<String>,
    /// The change is the delete that ends a rename, and the server has applied the record under the name `moved_to`.
    #[serde(skip_serializing_if = "is_default")]
    pub ends_rename: bool,
    /// The server is to erase the earlier versions of this name, once it has applied the change.
    #[serde(skip_serializing_if = "is_default")]
    pub erases_history: bool,
}

/// One upsert or delete.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub seq: u64,
    pub op: Op,
    pub kind: String,
    pub name: String,
    /// The change replaces this revision. It is text, because a revision that cannot be parsed only counts as stale.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    /// This is set if the change is not a new edit, but a version from an earlier epoch that is offered for merging.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rev: Option<Rev>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Rev>,
    /// With this set, a live record of the same name stays as it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub if_absent: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub intent: Intent,
    /// If this is left out, an existing record keeps its visibility, and a new one is private.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub visibility: Option<Visibility>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub publication: Option<Publication>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conflict_of: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub created: Option<Millis>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub updated: Option<Millis>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<Body>,
}

impl Change {
    /// Makes a change that has no base. Without `content`, it is a delete.
    pub fn new(seq: u64, key: &Key, content: Option<&Content>) -> Self {
        Self {
            seq,
            op: if content.is_some() { Op::Upsert } else { Op::Delete },
            kind: key.kind.clone(),
            name: key.name.clone(),
            base: None,
            rev: None,
            ancestry: Vec::new(),
            if_absent: false,
            intent: Intent::default(),
            visibility: content.map(|content| content.visibility),
            publication: content.and_then(|content| content.publication),
            title: content.and_then(|content| content.title.clone()),
            conflict_of: content.and_then(|content| content.conflict_of.clone()),
            created: content.map(|content| content.created),
            updated: content.map(|content| content.updated),
            body: content.map(|content| content.body.clone()),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PushReply {
    pub epoch: String,
    /// The account's latest write.
    pub head: Rev,
    /// If this is set, the client may move its pull cursor here without missing anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cursor: Option<Rev>,
    pub results: Vec<Outcome>,
    /// This changes whenever the account's mailbox may have. An account that has never had mail has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mail: Option<Rev>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The record at `rev` has the contents of the change.
    Applied,
    /// The record does not have the contents of the change. If `copy` is set, that record has them, at `rev`.
    Conflict,
    /// The change will never be applied.
    Rejected,
    /// The account is full. This number is spent; the change may be sent again under a new one.
    Deferred,
}

/// What became of one change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub seq: u64,
    pub status: Status,
    pub rev: Option<Rev>,
    pub reason: Option<String>,
    pub copy: Option<String>,
    /// This code gives the `reason` in a form that programs can act on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub args: Arguments,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Rev>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub created: Option<Millis>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub updated: Option<Millis>,
    /// This is set if the change was merged with another, and the record at `rev` has the change's body.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub merged: Option<Merged>,
}

/// What a record has besides its body, after two changes have been merged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Merged {
    /// This is set if the record is public.
    pub publication: Option<Publication>,
    pub title: Option<String>,
    pub conflict_of: Option<String>,
}

impl Merged {
    /// A deleted record counts as private.
    pub(super) fn of(key: &Key, content: Option<&Content>) -> Self {
        content.map_or_else(Self::default, |it| Self {
            publication: Publication::of(key, it),
            title: it.title.clone(),
            conflict_of: it.conflict_of.clone(),
        })
    }
}

impl Outcome {
    pub(super) fn stored(seq: u64, status: Status, version: &Version) -> Self {
        let content = version.content.as_ref();
        Self {
            seq,
            status,
            rev: Some(version.rev),
            reason: None,
            copy: None,
            code: None,
            args: Arguments::default(),
            ancestry: version.ancestry.clone(),
            created: content.map(|content| content.created),
            updated: content.map(|content| content.updated),
            merged: None,
        }
    }

    pub(super) fn refused(seq: u64, status: Status, problem: Problem) -> Self {
        Self {
            seq,
            status,
            rev: None,
            reason: Some(problem.message),
            copy: None,
            code: Some(problem.code),
            args: problem.args,
            ancestry: Vec::new(),
            created: None,
            updated: None,
            merged: None,
        }
    }
}

/// The query of `GET /api/v1/sync/pull`.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct PullRequest {
    pub cursor: Option<String>,
    pub epoch: Option<String>,
    pub seen: Option<Rev>,
    /// The page may have roughly this many bytes, but always holds at least one change.
    pub bytes: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PullReply {
    pub epoch: String,
    pub head: Rev,
    pub cursor: Rev,
    pub more: bool,
    pub changes: Vec<Pulled>,
    /// Whether the account's public records are out of view after a restore.
    #[serde(default, skip_serializing_if = "is_default")]
    pub held: bool,
    /// This changes whenever the account's mailbox may have. An account that has never had mail has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mail: Option<Rev>,
}

/// The latest version of one record.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pulled {
    pub kind: String,
    pub name: String,
    pub rev: Rev,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Rev>,
    pub deleted: bool,
    pub visibility: Visibility,
    pub created: Millis,
    pub updated: Millis,
    pub conflict_of: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub publication: Option<Publication>,
    pub body: Option<Body>,
}

impl Pulled {
    pub fn new(Key { kind, name }: Key, Version { rev, ancestry, content, .. }: Version) -> Self {
        let publication = content.as_ref().and_then(|content| content.publication);
        let (body, visibility, title, conflict_of, created, updated) = match content {
            Some(it) => (Some(it.body), it.visibility, it.title, it.conflict_of, it.created, it.updated),
            None => Default::default(),
        };
        let deleted = body.is_none();
        Self { kind, name, rev, ancestry, deleted, visibility, created, updated, conflict_of, title, publication, body }
    }

    /// Returns `None` if `deleted` and `body` contradict each other, because only an explicit tombstone may delete.
    pub fn into_version(self) -> Option<(Key, Version)> {
        let Self {
            kind,
            name,
            rev,
            ancestry,
            deleted,
            visibility,
            created,
            updated,
            conflict_of,
            title,
            publication,
            body,
        } = self;
        let content = body.map(|body| Content { body, visibility, publication, title, conflict_of, created, updated });
        let version = Version { ancestry, ..Version::new(rev, content) };
        (deleted == version.content.is_none()).then_some((Key { kind, name }, version))
    }
}

/// The body of `POST /api/v1/account/release`, and its answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Release {
    /// The client has brought this epoch up to date. If it is left out, the owner wants the release regardless.
    #[serde(default)]
    pub epoch: Option<String>,
}

/// The answer to `GET /api/v1/records`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PublicPage {
    pub records: Vec<PublicRecord>,
    /// This asks for the next page. The last page has none.
    pub cursor: Option<String>,
}

/// A record that anyone may read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PublicRecord {
    pub owner: String,
    pub kind: String,
    pub name: String,
    pub created: Millis,
    pub updated: Millis,
    /// A record of a gallery has the time at which it was published.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub published: Option<Millis>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// A list includes the card if the kind has a gallery.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub card: Option<Card>,
    /// A list leaves large bodies out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<Body>,
}

impl PublicRecord {
    /// The time by which lists are ordered.
    pub fn listed_at(&self) -> Millis {
        self.published.unwrap_or(self.created)
    }
}

/// What a client sends first on the WebSocket `/api/v1/sync/live`.
#[derive(Serialize, Deserialize)]
pub struct LiveHello {
    pub token: String,
}

/// The server sends this on the WebSocket `/api/v1/sync/live`: at once, after every write, and as a heartbeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Nudge {
    pub head: Rev,
    /// This counts the changes to the account's mailbox.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mail: u64,
}
