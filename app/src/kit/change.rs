//! Changing records from an event handler.
#![cfg(target_arch = "wasm32")]

use dioxus::core::spawn_forever;
use tessera_app::platform::page;
use tessera_app::storage::Records;
use tessera_core::sync::client::ClientError;

use super::session::state;
use super::text::{self, msg};
use super::ui::toast;

/// Runs a change to the current space. A failure is shown; `done` gets anything else.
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
