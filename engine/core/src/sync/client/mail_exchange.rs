//! The part of a round that sends the player's acts and fetches the mailbox.

use super::mailbox::{MailState, row_name};
use super::round::{RequestState, Round};
use super::space_transaction::SpaceTransaction;
use super::{Access, ApiError, Disk, Host, Notice, Setback, SyncError, Table, Transaction, Write};
use crate::json::to_json;
use crate::sync::Rev;
use crate::sync::mail::{ActOutcome, Exchange, ExchangeReply, MAX_ACTS};
use crate::together::Refusal;

/// A request takes no further offers or acts beyond this size. It always takes one.
const REQUEST_BYTES: usize = 512 << 10;
/// Only a result makes an act larger than this.
const LARGE_ACT_BYTES: usize = 8 << 10;

async fn request_from<T: Transaction>(
    transaction: &SpaceTransaction<T>,
    state: MailState,
    wanted: &[String],
    max_bytes: usize,
) -> Result<Exchange, SyncError> {
    let mut request = Exchange { held: state.versions, ..Exchange::default() };
    let mut bytes = 0;
    let mut has_room_for = |more: usize| {
        bytes += more;
        bytes == more || bytes <= max_bytes
    };
    for id in wanted {
        match transaction.mail_item(id).await? {
            Some(item) if has_room_for(item.body.json().len()) => request.offers.push(item),
            Some(_) => break,
            None => {}
        }
    }
    let acts = state.unsent.into_iter().take(MAX_ACTS);
    request.acts = acts.take_while(|act| has_room_for(act.action.json().len())).collect();
    Ok(request)
}

impl<D: Disk, H: Host> Round<'_, D, H> {
    /// Goes on until every act has its outcome and the copy is complete. Returns the head of the account's records.
    pub(super) async fn exchange_mail(&self) -> Result<Rev, SyncError> {
        let (mut wanted, mut max_bytes) = (Vec::new(), REQUEST_BYTES);
        loop {
            let transaction = self.replica.open(Access::Read, None).await?;
            let (login, state) = (RequestState::of(&transaction.space)?, transaction.mail_state().await?);
            let replies = state.replies;
            let request = request_from(&transaction, state, &wanted, max_bytes).await?;
            drop(transaction);
            let reply: ExchangeReply = match self.call(&login, "/mailbox".into(), Some(to_json(&request))).await {
                // A proxy may take less than the server does. One large run must not hold up the moves behind it.
                Err(SyncError::Api(error)) if error.is_too_large() => {
                    match (&request.offers[..], &request.acts[..]) {
                        _ if std::mem::take(&mut max_bytes) > 0 => {}
                        ([], [act]) if act.action.json().len() > LARGE_ACT_BYTES => self.give_up(&act.id).await?,
                        _ => return Err(error.into()),
                    }
                    continue;
                }
                other => other?,
            };
            let has_asked_anew = reply.wanted != wanted;
            let has_advanced = reply.outcomes.len() + reply.items.len() + reply.gone.len() + reply.lost.len() > 0;
            let head = reply.head;
            wanted.clone_from(&reply.wanted);
            if self.store_mail(&login, replies, reply).await? {
                return Ok(head);
            } else if !has_advanced && !has_asked_anew && request.acts.len() + wanted.len() > 0 {
                return Err(ApiError::Foreign(200).into());
            }
        }
    }

    async fn give_up(&self, act_id: &str) -> Result<(), SyncError> {
        let mut transaction = self.replica.open(Access::Write, None).await?;
        let mut state = transaction.mail_state().await?;
        state.settle(ActOutcome { id: act_id.into(), refusal: Some(Refusal::TooLarge) });
        transaction.put_mail_state(&state);
        Ok(self.replica.commit(transaction).await.map(drop)?)
    }

    /// Stores a reply, unless another has been stored since its request was made. Returns whether nothing is left to do.
    async fn store_mail(&self, login: &RequestState, replies: u64, reply: ExchangeReply) -> Result<bool, SyncError> {
        let mut transaction = self.replica.open(Access::Write, None).await?;
        let mut state = transaction.mail_state().await?;
        if state.replies != replies || RequestState::of(&transaction.space)?.token != login.token {
            return Err(SyncError::Overtaken);
        }
        state.replies += 1;
        reply.outcomes.into_iter().for_each(|outcome| state.settle(outcome));
        for id in &reply.lost {
            let item = transaction.mail_item(id).await?;
            state.notices.extend(item.map(|item| Notice { id: id.clone(), setback: Setback::Lost(item) }));
        }
        let space = transaction.space.id.clone();
        for id in reply.gone.iter().chain(&reply.lost) {
            state.versions.remove(id);
            state.notes.remove(id);
            state.awaiting.remove(id);
            transaction.other_writes.push(Write::delete(Table::Mailbox, &row_name(&space, id)));
        }
        for item in &reply.items {
            state.versions.insert(item.id.clone(), item.version.clone());
            state.awaiting.remove(&item.id);
            state.awaiting.extend(item.awaits_player.then(|| item.id.clone()));
            transaction.other_writes.push(Write::value(Table::Mailbox, row_name(&space, &item.id), item));
        }
        // A copy that is left incomplete differs from whatever the server announces.
        let is_complete = !reply.more && reply.wanted.is_empty();
        transaction.space.mail.announced = reply.mail;
        transaction.space.mail.fetched = if is_complete { reply.mail } else { Some(Rev::default()) };
        transaction.put_mail_state(&state);
        self.replica.commit(transaction).await?;
        Ok(is_complete && state.unsent.is_empty())
    }
}
