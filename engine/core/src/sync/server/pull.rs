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

/// Answers a pull. `changes_after` lists the records whose position is above a count, in order.
pub fn pull<E, I: Iterator<Item = Result<(u64, Key, Version), E>>>(
    server: &Server,
    account: &AccountState,
    request: &PullRequest,
    changes_after: impl FnOnce(u64) -> Result<I, E>,
) -> Result<PullReply, PullError<E>> {
    let from: Rev = match request.cursor.as_deref() {
        None | Some("") => Rev::default(),
        Some(cursor) => cursor.parse().map_err(|_| PullError::BadCursor)?,
    };
    if !account.has_all_seen_by_client(server, request.epoch.as_deref(), [request.seen, Some(from)]) {
        return Err(PullError::EpochMismatch);
    }
    let head = account.head();
    let budget = request.bytes.unwrap_or(DEFAULT_PAGE_BYTES).min(MAX_PAGE_BYTES);
    let epoch = server.epoch.into();
    let held = account.is_held;
    let mut reply = PullReply { epoch, head, cursor: head, more: false, changes: Vec::new(), held };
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
