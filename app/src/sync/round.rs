//! One round of sync for whoever is logged in.
#![cfg(target_arch = "wasm32")]

use tessera_core::sync::client::{BatchSize, SyncError};

use crate::platform::lock::take_turn;
use crate::platform::net::Browser;
use crate::storage::{guest_records, records};

pub async fn round(batch_size: &mut BatchSize) -> Result<(), SyncError> {
    let _turn = take_turn("tessera-sync").await;
    let space = guest_records().active_space().await?;
    if space.login.is_none() {
        return Err(SyncError::NeedsLogin);
    }
    records(&space.id).sync(&Browser, batch_size).await
}
