//! The routes that anyone may read without logging in.

use std::sync::Arc;

use serde::Deserialize;
use tessera_engine::KINDS;
use tessera_engine::account::Username;
use tessera_engine::record::gallery::{Difficulty, Search};
use tessera_engine::record::{Body, Key};
use tessera_engine::sync::wire::PublicRecord;
use tessera_engine::text::excerpt;

use super::HttpState;
use super::answers::{self, AnswerSize};
use super::call::ApiCall;
use super::download::Download;
use super::error::{ApiError, ApiResult, json};
use super::spool::Spool;
use crate::fairness::Share;
use crate::store::{ListCursor, RecordAddress};

const DEFAULT_PAGE_SIZE: usize = 50;
const MAX_PAGE_SIZE: usize = 100;

pub async fn health(call: ApiCall) -> ApiResult {
    call.server.store.check().await.map_err(|error| {
        tracing::warn!(%error, "the health check fails");
        ApiError::unavailable("the server cannot use its database at the moment")
    })?;
    json(&serde_json::json!({ "status": "ok", "version": env!("CARGO_PKG_VERSION") }))
}

pub async fn list(call: ApiCall) -> ApiResult {
    #[derive(Deserialize)]
    struct Query {
        kind: String,
        #[serde(default)]
        user: String,
        #[serde(default)]
        cursor: String,
        #[serde(default)]
        q: String,
        difficulty: Option<Difficulty>,
        limit: Option<usize>,
    }
    let Query { kind, user, cursor, q, difficulty, limit } = call.query()?;
    let search = Search::new(&q, difficulty);
    if KINDS.get(&kind).is_none() {
        return Err(ApiError::invalid(format!("there is no kind of record named \"{}\"", excerpt(&kind))));
    }
    let user = (!user.is_empty()).then(|| Username::new(&user)).transpose();
    let user = user.map_err(|error| ApiError::invalid(format!("user: {error}")))?;
    let cursor = (!cursor.is_empty()).then(|| cursor.parse::<ListCursor>()).transpose();
    let cursor = cursor.map_err(|_| ApiError::invalid("the cursor is not one that a server gave out"))?;
    let limit = limit.unwrap_or(DEFAULT_PAGE_SIZE).clamp(1, MAX_PAGE_SIZE);
    let answer = answers::read(&call.http, call.anonymous_party(), AnswerSize::Small, move |tables| {
        let mut page = tables.public_page(&kind, user.as_ref(), cursor, &search, limit)?;
        for record in &mut page.records {
            make_portable(record);
        }
        Ok(Ok(page))
    });
    answer.await
}

/// A body that was stored before such bodies were refused must not make a whole answer unreadable for others.
fn make_portable(record: &mut PublicRecord) {
    record.body = record.body.take().map(Body::into_portable);
}

/// A private record and one that does not exist get this same answer.
fn no_such_record() -> ApiError {
    ApiError::not_found("there is no such public record")
}

pub async fn record(call: ApiCall) -> ApiResult {
    #[derive(Deserialize)]
    struct Query {
        kind: String,
        user: String,
        name: String,
    }
    let query: Query = call.query()?;
    let (Ok(user), Ok(key)) = (Username::new(&query.user), Key::new(&query.kind, &query.name)) else {
        return Err(no_such_record());
    };
    let wanted = (user.clone(), key.clone());
    let located = call.server.store.read(move |tables| tables.locate_record(&wanted.0, &wanted.1)).await?;
    let (address, account_bytes) = located.ok_or_else(no_such_record)?;
    if let Some(copy) = call.http.answers.shared_copy(address) {
        return Ok(copy.response());
    }
    let size = AnswerSize::at_most(account_bytes);
    let work = move |http: &HttpState, share| record_download(http, share, &user, &key, address);
    answers::build(&call.http, call.anonymous_party(), size, work).await
}

fn record_download(
    http: &HttpState,
    share: Share,
    user: &Username,
    key: &Key,
    address: RecordAddress,
) -> Result<Arc<Download>, ApiError> {
    // While this request waited for its turn, another may have made a copy, and the record may have changed.
    if let Some(copy) = http.answers.shared_copy(address) {
        return Ok(copy);
    }
    let found = http
        .server
        .store
        .read_blocking(|tables| Ok(tables.locate_record(user, key)?.zip(tables.public_record(user, key)?)));
    let ((address, _), mut record) = found?.ok_or_else(no_such_record)?;
    make_portable(&mut record);
    let download = Download::new(Spool::of_json(&http.spool_space, &record)?, share);
    http.answers.share_copy(address, &download);
    Ok(download)
}

pub async fn leaderboard(mut call: ApiCall) -> ApiResult {
    #[derive(Deserialize)]
    struct Query {
        kind: String,
        board: String,
        limit: Option<usize>,
        #[serde(default)]
        friends: bool,
    }
    let Query { kind, board, limit, friends } = call.query()?;
    if !KINDS.is_ranked(&kind) {
        return Err(ApiError::invalid(format!("records of kind \"{}\" have no leaderboards", excerpt(&kind))));
    }
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    if board.len() > 64 || !board.bytes().all(is_allowed) {
        return Err(ApiError::invalid("a board's name is up to 64 lower-case letters, digits and hyphens"));
    }
    let limit = limit.unwrap_or(MAX_PAGE_SIZE).clamp(1, MAX_PAGE_SIZE);
    if friends {
        let id = call.caller().await?.id;
        let answer = answers::read(&call.http, id.into(), AnswerSize::Small, move |tables| {
            let friends = tables.ask_referee(|reader| reader.friend_accounts(&id.to_string()))?.unwrap_or_default();
            let accounts: Vec<_> = friends.iter().filter_map(|friend| friend.parse().ok()).chain([id]).collect();
            let mut leaderboard = tables.leaderboard_of(&accounts, &kind, board)?;
            leaderboard.entries.truncate(limit);
            Ok(Ok(leaderboard))
        });
        return answer.await;
    }
    let party = call.anonymous_party();
    answers::read(&call.http, party, AnswerSize::Small, move |tables| tables.leaderboard(&kind, board, limit).map(Ok))
        .await
}
