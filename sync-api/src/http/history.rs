//! A player's own earlier versions, and their trash.

use serde::Deserialize;
use tessera_engine::record::Key;

use super::call::Call;
use super::error::{Answer, Failure};
use crate::system;

/// The position that a page starts below.
fn position(call: &Call) -> Result<u64, Failure> {
    #[derive(Deserialize)]
    struct Query {
        #[serde(default)]
        cursor: String,
    }
    match call.query::<Query>()?.cursor.as_str() {
        "" => Ok(u64::MAX),
        cursor => cursor.parse().map_err(|_| Failure::invalid("the cursor is not one that a server gave out")),
    }
}

pub async fn versions(mut call: Call) -> Answer {
    let (id, before) = (call.caller().await?.id, position(&call)?);
    let Key { kind, name } = call.query()?;
    let key = Key::new(&kind, &name).map_err(Failure::invalid)?;
    call.app
        .download_room
        .json(&call.app.store.read(move |tables| tables.history(id, &key, before, system::now())).await?)
}

pub async fn trash(mut call: Call) -> Answer {
    let (id, before) = (call.caller().await?.id, position(&call)?);
    call.app.download_room.json(&call.app.store.read(move |tables| tables.trash(id, before, system::now())).await?)
}
