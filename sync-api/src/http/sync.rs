//! Push and pull. The engine decides; this moves its messages.

use tessera_engine::KINDS;
use tessera_engine::record::gallery::Cards;
use tessera_engine::sync::server::{CheckedPush, PullError, PushError, RequestError};
use tessera_engine::sync::wire::{PullRequest, code};
use warp::http::StatusCode;

use super::call::{Call, Caller};
use super::error::{Answer, Failure, json};
use crate::system;

fn epoch_mismatch(error: impl ToString) -> Failure {
    Failure::new(StatusCode::CONFLICT, code::EPOCH_MISMATCH, error)
}

pub async fn push(mut call: Call) -> Answer {
    let Caller { id, session, .. } = call.caller().await?;
    let body = call.upload.read(&call.app, call.app.options.max_push).await?;
    let (limits, now) = (call.app.options.limits(), system::now());
    // Even a small body can be a long game to replay, which must not hold up other requests.
    let check =
        move || CheckedPush::read(&body, KINDS, limits, now).map(|push| (Cards::of(KINDS, push.contents()), push));
    let checked = tokio::task::spawn_blocking(check).await.map_err(Failure::unavailable)?;
    let (cards, checked) = checked.map_err(|error| match error {
        RequestError::Malformed(_) => Failure::invalid(error),
        RequestError::TooManyChanges { .. } => Failure::too_large(error),
    })?;

    // A task of its own, so that other devices are nudged even if this client hangs up.
    let app = call.app.clone();
    let written = tokio::spawn(async move {
        let result = app.store.write(move |tables| match tables.session(id, session)?.and(tables.account(id)?) {
            Some(account) => {
                let (before, reply) = (account.state.head(), tables.push(id, account, checked, cards, limits, now)?);
                // A push that failed part of the way may have written something.
                Ok(Some((reply.as_ref().map_or(true, |reply| reply.head != before), reply)))
            }
            None => Ok(None),
        });
        let (has_news, reply) = result.await?.ok_or_else(Failure::unauthorized)?;
        if has_news {
            app.hub.nudge(id);
        }
        Ok::<_, Failure>(reply)
    });
    match written.await.map_err(Failure::unavailable)?? {
        Ok(reply) => {
            call.app.metrics.count_outcomes(&reply.results);
            json(&reply)
        }
        Err(error @ PushError::EpochMismatch) => Err(epoch_mismatch(error)),
        Err(PushError::AccountFull(message)) => {
            Err(Failure::new(StatusCode::INSUFFICIENT_STORAGE, code::ACCOUNT_FULL, message))
        }
        Err(error @ PushError::TooMuchWork) => Err(Failure::too_large(error)),
        Err(PushError::Storage(error)) => Err(error.into()),
    }
}

pub async fn pull(mut call: Call) -> Answer {
    let id = call.caller().await?.id;
    let request: PullRequest = call.query()?;
    let app = call.app.clone();
    // The account is read again, since its head must come from the same snapshot as the changes.
    let answer = call.app.store.read(move |tables| {
        let Some(account) = tables.account(id)? else { return Ok(Err(Failure::unauthorized())) };
        match tables.pull(id, &account, &request) {
            Ok(reply) => Ok(app.download_room.json(&reply)),
            Err(error @ PullError::EpochMismatch) => Ok(Err(epoch_mismatch(error))),
            Err(error @ PullError::BadCursor) => Ok(Err(Failure::invalid(error))),
            Err(PullError::Storage(error)) => Err(error),
        }
    });
    answer.await?
}
