//! The routes with which players read the earlier versions of their records, and their trash.

use serde::Deserialize;
use tessera_engine::record::Key;

use super::answers::{self, AnswerSize};
use super::call::ApiCall;
use super::error::{ApiError, ApiResult};
use crate::auth::Caller;
use crate::system;

/// Reads the cursor from the query. A page holds only versions below that position in the account's log.
fn cursor_position(call: &ApiCall) -> Result<u64, ApiError> {
    #[derive(Deserialize)]
    struct Query {
        #[serde(default)]
        cursor: String,
    }
    match call.query::<Query>()?.cursor.as_str() {
        "" => Ok(u64::MAX),
        cursor => cursor.parse().map_err(|_| ApiError::invalid("the cursor is not one that a server gave out")),
    }
}

pub async fn versions(mut call: ApiCall) -> ApiResult {
    let Caller { id, account, .. } = call.caller().await?;
    let before = cursor_position(&call)?;
    let Key { kind, name } = call.query()?;
    let key = Key::new(&kind, &name).map_err(ApiError::invalid)?;
    let size = AnswerSize::at_most(account.state.history_bytes);
    answers::read(&call.http, id.into(), size, move |tables| tables.history(id, &key, before, system::now()).map(Ok))
        .await
}

pub async fn trash(mut call: ApiCall) -> ApiResult {
    let Caller { id, account, .. } = call.caller().await?;
    let before = cursor_position(&call)?;
    // To tell whether a record is still deleted, the trash reads whatever has its name now.
    let size = AnswerSize::at_most(account.state.history_bytes + account.state.bytes);
    answers::read(&call.http, id.into(), size, move |tables| tables.trash(id, before, system::now()).map(Ok)).await
}
