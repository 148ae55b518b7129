//! The routes for push and pull. The engine makes every decision, and these handlers only carry its messages.

use tessera_engine::KINDS;
use tessera_engine::record::gallery::Cards;
use tessera_engine::sync::server::{CheckedPush, PullError, PushError, RequestError};
use tessera_engine::sync::wire::{PullRequest, code};
use warp::http::StatusCode;

use super::call::ApiCall;
use super::error::{ApiError, ApiResult, json};
use crate::auth::Caller;
use crate::system;

fn epoch_mismatch(error: impl ToString) -> ApiError {
    ApiError::new(StatusCode::CONFLICT, code::EPOCH_MISMATCH, error)
}

pub async fn push(mut call: ApiCall) -> ApiResult {
    let Caller { id, session, .. } = call.caller().await?;
    let body = call.body.read(&call.http, call.server.options.max_push).await?;
    let limits = call.server.options.limits();
    let now = system::now();
    // The check runs on a blocking thread, because even a small body can hold a long game to replay.
    let check =
        move || CheckedPush::read(&body, KINDS, limits, now).map(|push| (Cards::of(KINDS, push.contents()), push));
    let checked = tokio::task::spawn_blocking(check).await.map_err(ApiError::unavailable)?;
    let (cards, checked) = checked.map_err(|error| match error {
        RequestError::Malformed(_) => ApiError::invalid(error),
        RequestError::TooManyChanges { .. } => ApiError::too_large(error),
    })?;

    // The write has a task of its own, so that other devices are nudged even if this client disconnects.
    let server = call.server.clone();
    let written = tokio::spawn(async move {
        let result = server.store.write(move |tables| {
            let Some(account) = tables.session(id, session)?.and(tables.account(id)?) else { return Ok(None) };
            let head_before = account.state.head();
            let reply = tables.push(id, account, checked, cards, limits, now)?;
            // A push that failed part of the way may have written something.
            let may_have_changed = reply.as_ref().map_or(true, |reply| reply.head != head_before);
            Ok(Some((may_have_changed, reply)))
        });
        let (may_have_changed, reply) = result.await?.ok_or_else(ApiError::unauthorized)?;
        if may_have_changed {
            server.notifier.nudge(id);
        }
        Ok::<_, ApiError>(reply)
    });
    match written.await.map_err(ApiError::unavailable)?? {
        Ok(reply) => {
            call.http.metrics.count_outcomes(&reply.results);
            json(&reply)
        }
        Err(error @ PushError::EpochMismatch) => Err(epoch_mismatch(error)),
        Err(PushError::AccountFull(message)) => {
            Err(ApiError::new(StatusCode::INSUFFICIENT_STORAGE, code::ACCOUNT_FULL, message))
        }
        Err(error @ PushError::TooMuchWork) => Err(ApiError::too_large(error)),
        Err(PushError::Storage(error)) => Err(error.into()),
    }
}

pub async fn pull(mut call: ApiCall) -> ApiResult {
    let id = call.caller().await?.id;
    let request: PullRequest = call.query()?;
    let http = call.http.clone();
    // The account is read again, since its head must come from the same snapshot as the changes.
    let answer = call.server.store.read(move |tables| {
        let Some(account) = tables.account(id)? else { return Ok(Err(ApiError::unauthorized())) };
        match tables.pull(id, &account, &request) {
            Ok(reply) => Ok(http.download_budget.json(&reply)),
            Err(error @ PullError::EpochMismatch) => Ok(Err(epoch_mismatch(error))),
            Err(error @ PullError::BadCursor) => Ok(Err(ApiError::invalid(error))),
            Err(PullError::Storage(error)) => Err(error),
        }
    });
    answer.await?
}
