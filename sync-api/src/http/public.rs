//! What anyone may read, with no login.

use serde::Deserialize;
use tessera_engine::KINDS;
use tessera_engine::account::Username;
use tessera_engine::record::Key;
use tessera_engine::record::gallery::Difficulty;
use tessera_engine::record::gallery::Search;
use tessera_engine::text::excerpt;

use super::call::Call;
use super::error::{Answer, Failure, json};
use crate::store::ListCursor;

const DEFAULT_PAGE: usize = 50;
const MAX_PAGE: usize = 100;

pub async fn health(call: Call) -> Answer {
    call.app.store.check().await.map_err(|error| {
        tracing::warn!(%error, "the health check fails");
        Failure::unavailable("the server cannot use its database at the moment")
    })?;
    json(&serde_json::json!({ "status": "ok", "version": env!("CARGO_PKG_VERSION") }))
}

pub async fn list(call: Call) -> Answer {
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
        return Err(Failure::invalid(format!("there is no kind of record named \"{}\"", excerpt(&kind))));
    }
    let user = (!user.is_empty()).then(|| Username::new(&user)).transpose();
    let user = user.map_err(|error| Failure::invalid(format!("user: {error}")))?;
    let cursor = (!cursor.is_empty()).then(|| cursor.parse::<ListCursor>()).transpose();
    let cursor = cursor.map_err(|_| Failure::invalid("the cursor is not one that a server gave out"))?;
    let limit = limit.unwrap_or(DEFAULT_PAGE).clamp(1, MAX_PAGE);
    let page =
        call.app.store.read(move |tables| tables.public_page(&kind, user.as_ref(), cursor, &search, limit)).await?;
    call.app.download_room.json(&page)
}

pub async fn record(call: Call) -> Answer {
    #[derive(Deserialize)]
    struct Query {
        kind: String,
        user: String,
        name: String,
    }
    let query: Query = call.query()?;
    let record = match (Username::new(&query.user), Key::new(&query.kind, &query.name)) {
        (Ok(user), Ok(key)) => call.app.store.read(move |tables| tables.public_record(&user, &key)).await?,
        _ => None,
    };
    // A private record and one that does not exist get the same answer.
    call.app.download_room.json(&record.ok_or_else(|| Failure::not_found("there is no such public record"))?)
}

pub async fn leaderboard(call: Call) -> Answer {
    #[derive(Deserialize)]
    struct Query {
        kind: String,
        board: String,
        limit: Option<usize>,
    }
    let Query { kind, board, limit } = call.query()?;
    if !KINDS.is_ranked(&kind) {
        return Err(Failure::invalid(format!("records of kind \"{}\" have no leaderboards", excerpt(&kind))));
    } else if board.len() > 64 || !board.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || it == b'-')
    {
        return Err(Failure::invalid("a board's name is up to 64 lower-case letters, digits and hyphens"));
    }
    let limit = limit.unwrap_or(MAX_PAGE).clamp(1, MAX_PAGE);
    json(&call.app.store.read(move |tables| tables.leaderboard(&kind, board, limit)).await?)
}
