//! The routes that carry a player's acts to the referee, and the mailbox to a device.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tessera_engine::KINDS;
use tessera_engine::sync::mail::{Exchange, ExchangeReply, MAX_ACTS, MAX_EXCHANGE_BYTES};
use tessera_engine::together::{Act, Action};
use tessera_referee::{CheckedAct, Reader, Received, Referee};

use super::answers::{self, AnswerSize};
use super::call::{ApiCall, parse_json};
use super::error::{ApiError, ApiResult, json};
use crate::auth::Caller;
use crate::fairness::Share;
use crate::{system, together};

/// A mailbox has fewer items than this.
const MAX_HELD_ITEMS: usize = 2_000;

/// Lets the referee do something for a caller, whose account's id `work` is given.
pub async fn rule<T: Send + 'static>(
    call: &mut ApiCall,
    caller: &Caller,
    work: impl FnOnce(&mut Referee, &str) -> tessera_referee::Result<T> + Send + 'static,
) -> Result<T, ApiError> {
    let account = caller.id.to_string();
    let ruling = together::rule(&call.server, Some(caller), move |referee| work(referee, &account)).await?;
    Ok(ruling.ok_or_else(ApiError::unauthorized)??)
}

/// Answers with what the referee shows the caller.
pub async fn show<T: Serialize>(
    mut call: ApiCall,
    read: impl FnOnce(Reader, &str) -> tessera_referee::Result<T> + Send + 'static,
) -> ApiResult {
    let id = call.caller().await?.id;
    let answer = answers::read(&call.http, id.into(), AnswerSize::Small, move |tables| {
        Ok(tables.ask_referee(|reader| read(reader, &id.to_string()))?.map_err(ApiError::from))
    });
    answer.await
}

/// Reads a body that may have a result in it. The share keeps one account from having many such bodies in memory.
async fn large_body<T: DeserializeOwned>(
    call: &mut ApiCall,
    caller: &Caller,
    fields: &str,
) -> Result<(T, Share), ApiError> {
    let bytes = call.body.largest_size(MAX_EXCHANGE_BYTES)?;
    let body = call.body.read(&call.http, MAX_EXCHANGE_BYTES).await?;
    let share =
        answers::wait_for_share(&call.http.act_memory, caller.id.into(), bytes.div_ceil(64 << 10).max(1)).await?;
    Ok((parse_json(&body.contents()?, fields)?, share))
}

/// Results are replayed on a thread of their own, where accounts take turns. Any other act needs no waiting.
async fn check(call: &mut ApiCall, caller: &Caller, acts: Vec<Act>) -> Result<Vec<CheckedAct>, ApiError> {
    let mut checked = Vec::new();
    for act in acts {
        let has_run = matches!(act.action(), Some(Action::SoloChallenge { .. } | Action::Answer { .. }));
        let work = move || CheckedAct::new(&act, KINDS);
        let act = if has_run { call.http.run_checks.run(caller.id.into(), work).await? } else { work() };
        checked.push(act.ok_or_else(|| ApiError::invalid("an act's id has 16 to 32 hexadecimal digits"))?);
    }
    Ok(checked)
}

/// Carries out one action, and returns the id that it was given.
pub async fn carry_out(call: &mut ApiCall, caller: &Caller, action: &Action) -> Result<String, ApiError> {
    let id = hex::encode(system::random::<16>());
    let acts = check(call, caller, vec![Act::new(id.clone(), action)]).await?;
    rule(call, caller, move |referee, account| acts.iter().try_for_each(|act| referee.carry_out(account, act))).await?;
    Ok(id)
}

pub async fn act(mut call: ApiCall) -> ApiResult {
    let caller = call.caller().await?;
    let (action, _share) = large_body(&mut call, &caller, "the name of one action").await?;
    json(&serde_json::json!({ "id": carry_out(&mut call, &caller, &action).await? }))
}

pub async fn exchange(mut call: ApiCall) -> ApiResult {
    let caller = call.caller().await?;
    let (Exchange { held, offers, acts }, share) =
        large_body(&mut call, &caller, r#""held", "offers" and "acts""#).await?;
    if acts.len() > MAX_ACTS || held.len().max(offers.len()) > MAX_HELD_ITEMS {
        return Err(ApiError::too_large(format!("an exchange has at most {MAX_ACTS} acts and {MAX_HELD_ITEMS} items")));
    }
    let (held, offers, received) = if offers.is_empty() && acts.is_empty() {
        (held, offers, Received::default())
    } else {
        let acts = check(&mut call, &caller, acts).await?;
        let receive = move |referee: &mut Referee, account: &str| {
            let received = referee.receive(account, &held, &offers, &acts)?;
            Ok((held, offers, received))
        };
        rule(&mut call, &caller, receive).await?
    };
    let id = caller.id;
    let answer = answers::read(&call.http, id.into(), AnswerSize::Small, move |tables| {
        let _share = share;
        let Some((head, mail)) = tables.heads(id)? else { return Ok(Err(ApiError::unauthorized())) };
        let reply = tables.ask_referee(|reader| reader.reply(&id.to_string(), &held, &offers, received))?;
        Ok(reply.map(|reply| ExchangeReply { head, mail, ..reply }).map_err(ApiError::from))
    });
    answer.await
}
