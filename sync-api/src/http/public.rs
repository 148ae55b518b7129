//! The routes that anyone may read without logging in.

use serde::Deserialize;
use tessera_engine::KINDS;
use tessera_engine::account::Username;
use tessera_engine::record::Key;
use tessera_engine::record::gallery::{Difficulty, Search};
use tessera_engine::text::excerpt;

use super::call::ApiCall;
use super::error::{ApiError, ApiResult, json};
use crate::store::ListCursor;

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
    let page =
        call.server.store.read(move |tables| tables.public_page(&kind, user.as_ref(), cursor, &search, limit)).await?;
    call.http.download_budget.json(&page)
}

pub async fn record(call: ApiCall) -> ApiResult {
    #[derive(Deserialize)]
    struct Query {
        kind: String,
        user: String,
        name: String,
    }
    let query: Query = call.query()?;
    let record = match (Username::new(&query.user), Key::new(&query.kind, &query.name)) {
        (Ok(user), Ok(key)) => call.server.store.read(move |tables| tables.public_record(&user, &key)).await?,
        _ => None,
    };
    // A private record and one that does not exist get the same answer.
    call.http.download_budget.json(&record.ok_or_else(|| ApiError::not_found("there is no such public record"))?)
}

pub async fn leaderboard(call: ApiCall) -> ApiResult {
    #[derive(Deserialize)]
    struct Query {
        kind: String,
        board: String,
        limit: Option<usize>,
    }
    let Query { kind, board, limit } = call.query()?;
    if !KINDS.is_ranked(&kind) {
        return Err(ApiError::invalid(format!("records of kind \"{}\" have no leaderboards", excerpt(&kind))));
    }
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    if board.len() > 64 || !board.bytes().all(is_allowed) {
        return Err(ApiError::invalid("a board's name is up to 64 lower-case letters, digits and hyphens"));
    }
    let limit = limit.unwrap_or(MAX_PAGE_SIZE).clamp(1, MAX_PAGE_SIZE);
    json(&call.server.store.read(move |tables| tables.leaderboard(&kind, board, limit)).await?)
}
