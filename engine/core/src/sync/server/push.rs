//! Applies a push to one account, exactly once.

use super::check::CheckedPush;
use super::writer::MAX_READ_BYTES;
use super::{AccountState, AccountWriter, Ledger, Receipt, Server};
use crate::sync::wire::{Outcome, Problem, PushReply, Status, code};

/// Why a push failed. The transaction must be dropped only after `Storage`. With `AccountFull` and `TooMuchWork`, the
/// changes before the one that did not fit have been applied, and have receipts.
#[derive(Debug, thiserror::Error)]
pub enum PushError<E> {
    #[error("this server lacks history that the client has seen; it may have been restored")]
    EpochMismatch,
    #[error("the push touches more than {MAX_READ_BYTES} bytes of stored records; send fewer changes at once")]
    TooMuchWork,
    #[error("{0}")]
    AccountFull(String),
    #[error(transparent)]
    Storage(#[from] E),
}

/// Handles a push. The caller commits `account` with the ledger, and answers only after that.
pub fn push<L: Ledger>(
    server: &Server,
    account: &mut AccountState,
    ledger: &mut L,
    CheckedPush(request): CheckedPush,
) -> Result<PushReply, PushError<L::Error>> {
    if !account.has_all_seen_by_client(server, request.epoch.as_deref(), [request.seen, request.cursor]) {
        return Err(PushError::EpochMismatch);
    }
    // The cursor may skip this push only if the client knows, or is about to be told, all of it.
    let mut in_step = request.cursor.unwrap_or_default().count == account.head().count;
    let last_forgotten_seq = ledger.settle(&request.client, request.settled)?;
    let mut writer = AccountWriter::new(server, account, ledger);
    writer.client = &request.client;
    writer.cursor = request.cursor;
    let mut results = Vec::with_capacity(request.changes.len());
    for change in request.changes {
        let seq = change.seq;
        let digest = change.digest;
        let receipt = writer.ledger.receipt(&request.client, seq)?;
        // What else a repeated change wrote is no longer known.
        in_step &= receipt.is_none();
        let outcome = match receipt {
            Some(receipt) if receipt.digest == digest => receipt.outcome,
            Some(_) => reject_reused_number(seq),
            None if last_forgotten_seq > 0 && seq <= last_forgotten_seq => reject_reused_number(seq),
            None => {
                let outcome = match writer.apply(change) {
                    Err(PushError::AccountFull(message)) if request.defer => {
                        Outcome::refused(seq, Status::Deferred, Problem::new(code::ACCOUNT_FULL, message))
                    }
                    other => other?,
                };
                let receipt = Receipt { digest, outcome };
                writer.ledger.put_receipt(&request.client, &receipt)?;
                receipt.outcome
            }
        };
        in_step &= outcome.status == Status::Applied;
        results.push(outcome);
    }
    in_step &= !writer.has_withdrawn;
    writer.trim_history()?;
    let head = account.head();
    let mail = account.mail_head(server.term);
    Ok(PushReply { epoch: server.epoch.into(), head, cursor: in_step.then_some(head), results, mail })
}

fn reject_reused_number(seq: u64) -> Outcome {
    let message = format!("this client has already used the number {seq}");
    Outcome::refused(seq, Status::Rejected, Problem::new(code::SEQUENCE_REUSED, message))
}
