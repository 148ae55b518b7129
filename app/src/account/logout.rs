//! The account bar, and logging out without losing anything.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::platform::within;
use tessera_app::storage;
use tessera_engine::sync::client::{ClientError, Pace, Space, Standing};

use super::api;
use crate::records::recordings::{CHANGES, Recordings};
use crate::records::transfer::ExportButton;
use crate::shell::Route;
use crate::shell::rest::later;
use crate::shell::state::{self, LOGIN, SPACE};
use crate::text::{self, msg};
use crate::ui::{Dialog, Glyph, Icon, Problem, toast, use_task};

/// How long logging out waits for a round before it asks what to do.
const QUICK_SYNC_MS: u32 = 1_500;

static IS_BUSY: GlobalSignal<bool> = Signal::global(|| false);
/// The space whose owner is being asked what to do with all that exists only here.
static ASKED: GlobalSignal<Option<String>> = Signal::global(|| None);

#[component]
pub fn AccountBar() -> Element {
    rsx! {
        footer { class: "account-bar",
            Icon { glyph: Glyph::USER }
            if let Some(login) = LOGIN() {
                bdi { class: "who", "{login.username}" }
                LogOutButton { class: "button quiet" }
            } else {
                span { class: "who", {msg::guest()} }
                Link { class: "button quiet", to: Route::LoginPage {}, {msg::log_in()} }
            }
        }
    }
}

/// Erases the account from this browser, unless more is at stake than there was in `agreed`.
pub async fn erase(agreed: &Space) -> Result<(), ClientError> {
    storage::records(&agreed.id).log_out(agreed).await?;
    storage::recordings::erase().await;
    // With no network the token stays valid until it expires, or is signed out from another device.
    if let Some(token) = agreed.login.as_ref().map(|login| login.token.clone()) {
        spawn_forever(async move { drop(api::revoke(&token).await) });
    }
    Ok(())
}

/// Returns false, and erases nothing, if something exists only on this device.
async fn erase_if_all_is_synced() -> Result<bool, ClientError> {
    let space = state::records().space().await?;
    if space.only_here() > 0 || storage::recordings::may_have_any().await {
        return Ok(false);
    }
    match erase(&space).await {
        Err(ClientError::Changed) => Ok(false),
        other => other.map(|()| true),
    }
}

async fn log_out() {
    // The server may have been restored since the last round, and need this device's records.
    within(QUICK_SYNC_MS, tessera_app::sync::round(&mut Pace::default())).await;
    let erased = erase_if_all_is_synced().await;
    let is_done = erased.inspect_err(|error| toast::failure(text::client_error(error)).show()).unwrap_or(true);
    (*IS_BUSY.write(), *ASKED.write()) = (false, (!is_done).then(|| SPACE.peek().id.clone()));
}

#[component]
pub fn LogOutButton(class: &'static str) -> Element {
    let press = |_| {
        later!(=> if !std::mem::replace(&mut *IS_BUSY.write(), true) {
            spawn_forever(log_out());
        })
    };
    rsx! { button { class, disabled: IS_BUSY(), onclick: press, {msg::log_out()} } }
}

#[component]
pub fn LogOutWarning() -> Element {
    use_effect(|| {
        let space = SPACE.read().id.clone();
        if ASKED.peek().as_ref().is_some_and(|asked| *asked != space) {
            *ASKED.write() = None;
        }
    });
    rsx! {
        if ASKED.read().is_some() {
            Warning { onclose: |()| *ASKED.write() = None }
        }
    }
}

#[component]
fn Warning(onclose: EventHandler<()>) -> Element {
    let (task, space) = (use_task(), SPACE());
    let at_stake = space.only_here();
    let can_sync = space.login.as_ref().is_some_and(|login| login.standing == Standing::Active);
    let has_recordings =
        use_resource(|| async { (CHANGES(), storage::recordings::may_have_any().await).1 })() == Some(true);
    let sync = move |_| {
        let work = async move {
            tessera_app::sync::round(&mut Pace::default()).await.map_err(|trouble| text::trouble(&trouble))?;
            let erased = erase_if_all_is_synced().await.map_err(|error| text::client_error(&error))?;
            (erased || has_recordings).then_some(()).ok_or_else(|| msg::refused_remain().into())
        };
        task.run(work, |()| {});
    };
    let discard = move |_| {
        let agreed = space.clone();
        task.run(async move { erase(&agreed).await.map_err(|error| text::client_error(&error)) }, |()| {});
    };
    rsx! {
        Dialog { title: msg::log_out_title(), onclose,
            p { if at_stake > 0 { {msg::log_out_warning(at_stake)} } else { {msg::nothing_waiting()} } }
            Problem { text: task.error().filter(|_| at_stake > 0 || !can_sync) }
            Recordings { hint: msg::log_out_recordings() }
            div { class: "actions stacked",
                if can_sync && (at_stake > 0 || !has_recordings) {
                    button { class: "button primary", disabled: task.is_busy(), onclick: sync, if has_recordings { {msg::sync_now()} } else { {msg::sync_and_log_out()} } }
                }
                ExportButton {}
                if at_stake > 0 || !can_sync || has_recordings {
                    button { class: "button danger", disabled: task.is_busy(), onclick: discard, {msg::discard_and_log_out()} }
                }
            }
        }
    }
}
