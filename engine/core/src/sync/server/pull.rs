//! Pages through an account's changes.

use super::{AccountState, Server};
use crate::record::Key;
use crate::sync::wire::{PullReply, PullRequest, Pulled};
use crate::sync::{Rev, Version};

const DEFAULT_PAGE_BYTES: usize = 1 << 20;
const MAX_PAGE_BYTES: usize = 4 << 20;
/// The fields around a name and a body take about this much on the wire.
const ENVELOPE_BYTES: usize = 170;

#[derive(Debug, thiserror::Error)]
pub enum PullError<E> {
    #[error("the cursor is not one that a server gave out")]
    BadCursor,
    #[error("this server lacks history that the client has seen; it may have been restored")]
    EpochMismatch,
    #[error(transparent)]
    Storage(#[from] E),
}

fn start_of(request: &PullRequest) -> Option<Rev> {
    match request.cursor.as_deref() {
        None | Some("") => Some(Rev::default()),
        Some(cursor) => cursor.parse().ok(),
    }
}

/// Tells, without reading any record, whether a pull asks for an ordinary page and cannot meet a large record.
pub fn is_ordinary_pull(account: &AccountState, request: &PullRequest) -> bool {
    request.bytes.is_none_or(|bytes| bytes <= DEFAULT_PAGE_BYTES)
        && start_of(request).is_some_and(|from| from.count >= account.last_large_write)
}

/// Answers a pull. `changes_after` lists the records whose position is above a count, in order.
pub fn pull<E, I: Iterator<Item = Result<(u64, Key, Version), E>>>(
    server: &Server,
    account: &AccountState,
    request: &PullRequest,
    changes_after: impl FnOnce(u64) -> Result<I, E>,
) -> Result<PullReply, PullError<E>> {
    let from = start_of(request).ok_or(PullError::BadCursor)?;
    if !account.has_all_seen_by_client(server, request.epoch.as_deref(), [request.seen, Some(from)]) {
        return Err(PullError::EpochMismatch);
    }
    let head = account.head();
    let budget = request.bytes.unwrap_or(DEFAULT_PAGE_BYTES).min(MAX_PAGE_BYTES);
    let epoch = server.epoch.into();
    let held = account.is_held;
    let mail = account.mail_head(server.term);
    let mut reply = PullReply { epoch, head, cursor: head, more: false, changes: Vec::new(), held, mail };
    let mut bytes = 0;
    let mut reached = from.count;
    for change in changes_after(from.count)? {
        let (position, key, version) = change?;
        bytes += ENVELOPE_BYTES + key.name.len() + version.bytes();
        if bytes > budget && !reply.changes.is_empty() {
            reply.cursor.count = reached;
            reply.more = true;
            break;
        }
        reply.changes.push(Pulled::new(key, version));
        reached = position;
        // Nothing more can fit, and the next record may be too large to read for nothing.
        if bytes > budget && position < head.count {
            reply.cursor.count = reached;
            reply.more = true;
            break;
        }
    }
    Ok(reply)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{Body, Content, Kinds};
    use crate::sync::server::Limits;

    #[test]
    fn a_pull_is_ordinary_from_the_last_large_record_on() {
        let server = Server { epoch: "e", term: 1, now: 0, kinds: Kinds(&[]), limits: Limits::default() };
        let mut account = AccountState::default();
        let mut cursors = vec![None];
        for (index, bytes) in [10, 600_000, 400_000, 400_000, 400_000].into_iter().enumerate() {
            let body = Body::from_json(format!(r#"{{"v":1,"text":"{}"}}"#, "a".repeat(bytes))).unwrap();
            let version = Version::new(Rev::default(), Some(Content::new(body, None, 0)));
            assert!(account.count_write(&server, &Key::new("note", &index.to_string()).unwrap(), None, &version));
            cursors.push(Some(account.head().to_string()));
        }
        let is_ordinary =
            |cursor, bytes| is_ordinary_pull(&account, &PullRequest { cursor, bytes, ..PullRequest::default() });
        assert!(!is_ordinary(cursors[2].clone(), Some(MAX_PAGE_BYTES)));
        let answers = Vec::from_iter(cursors.into_iter().map(|cursor| is_ordinary(cursor, None)));
        assert_eq!(answers, [false, false, true, true, true, true]);
    }
}
