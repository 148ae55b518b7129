//! Changing records from an event handler.
#![cfg(target_arch = "wasm32")]

use dioxus::core::spawn_forever;
use tessera_app::platform::page;
use tessera_app::storage::Records;
use tessera_core::sync::client::ClientError;

use super::session::state;
use super::text::{self, msg};
use super::ui::toast;

/// Runs a change to the active space in a root task, so that it finishes even if the player leaves the screen. A
/// failure is shown to the player, and `done` gets any other result.
pub fn change<T: 'static>(
    work: impl AsyncFnOnce(&Records) -> Result<T, ClientError> + 'static,
    done: impl FnOnce(T, Records) + 'static,
) {
    let records = state::records();
    spawn_forever(async move {
        let _open = page::hold_open();
        match work(&records).await {
            Ok(value) => done(value, records),
            Err(error) => {
                if matches!(error, ClientError::LoggedIn | ClientError::LoggedOut) {
                    state::reload().await;
                }
                toast::failure(msg::not_done(&text::client_error(&error))).show();
            }
        }
    });
}
