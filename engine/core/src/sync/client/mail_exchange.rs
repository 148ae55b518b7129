//! The part of a round that sends the player's acts and fetches the mailbox.

use super::mailbox::{MailState, row_name};
use super::round::{RequestState, Round};
use super::space_transaction::SpaceTransaction;
use super::{Access, ApiError, Disk, Host, Notice, Setback, SyncError, Table, Transaction, Write};
use crate::json::to_json;
use crate::sync::Rev;
use crate::together::{Exchange, ExchangeReply, MAX_ACTS};

/// A request takes no further offers or acts beyond this size. It always takes one.
const REQUEST_BYTES: usize = 512 << 10;

async fn request_from<T: Transaction>(
    transaction: &SpaceTransaction<T>,
    state: MailState,
    wanted: &[String],
) -> Result<Exchange, SyncError> {
    let mut request = Exchange { held: state.versions, ..Exchange::default() };
    let mut bytes = 0;
    let mut has_room_for = |more: usize| {
        bytes += more;
        bytes == more || bytes <= REQUEST_BYTES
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
        let mut wanted = Vec::new();
        loop {
            let transaction = self.replica.open(Access::Read, None).await?;
            let (login, state) = (RequestState::of(&transaction.space)?, transaction.mail_state().await?);
            let replies = state.replies;
            let request = request_from(&transaction, state, &wanted).await?;
            drop(transaction);
            let reply: ExchangeReply = self.call(&login, "/mailbox".into(), Some(to_json(&request))).await?;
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

    /// Stores a reply, unless another has been stored since its request was made. Returns whether nothing is left to do.
    async fn store_mail(&self, login: &RequestState, replies: u64, reply: ExchangeReply) -> Result<bool, SyncError> {
        let mut transaction = self.replica.open(Access::Write, None).await?;
        let mut state = transaction.mail_state().await?;
        if state.replies != replies || RequestState::of(&transaction.space)?.token != login.token {
            return Err(SyncError::Overtaken);
        }
        state.replies += 1;
        for outcome in reply.outcomes {
            let Some(act) = state.unsent.extract_if(.., |act| act.id == outcome.id).next() else { continue };
            let setback = outcome.refusal.map(|refusal| Setback::Refused(act, refusal));
            state.notices.extend(setback.map(|setback| Notice { id: outcome.id, setback }));
        }
        for id in &reply.lost {
            let item = transaction.mail_item(id).await?;
            state.notices.extend(item.map(|item| Notice { id: id.clone(), setback: Setback::Lost(item) }));
        }
        let space = transaction.space.id.clone();
        for id in reply.gone.iter().chain(&reply.lost) {
            state.versions.remove(id);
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
