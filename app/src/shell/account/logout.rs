//! The account bar, and logging out without losing anything.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::platform::within;
use tessera_app::storage::{self, journal};
use tessera_core::sync::client::{ClientError, DraftSummary, LoginStatus, Pace, Space};

use crate::kit::account_api;
use crate::kit::lazy_chunk::in_lazy_chunk;
use crate::kit::model::routes::AppRoute;
use crate::kit::records::drafts;
use crate::kit::records::recordings::{CHANGES, Recordings};
use crate::kit::records::transfer::ExportButton;
use crate::kit::session::scope::Scoped;
use crate::kit::session::state::{self, LOGIN, SPACE};
use crate::kit::text::{self, msg};
use crate::kit::ui::{Dialog, Glyph, Icon, Problem, toast, use_task};
use crate::shell::games::{self, GAMES};
use crate::shell::library::DraftNames;

/// How long logging out waits for a round before it asks what to do.
const QUICK_SYNC_MS: u32 = 1_500;

static IS_BUSY: GlobalSignal<bool> = Signal::global(|| false);
/// Whether the player is being asked about a game that is under way, or about what exists only here.
static IS_ASKING: Scoped<bool> = Scoped::new(|| false);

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
                Link { class: "button quiet", to: AppRoute::LoginPage, {msg::log_in()} }
            }
        }
    }
}

/// Erases the account from this browser, unless more is at stake than the player has agreed to lose.
pub async fn erase(agreed: &Space, agreed_drafts: &[DraftSummary]) -> Result<(), ClientError> {
    storage::records(&agreed.id).log_out(agreed, agreed_drafts).await?;
    storage::recordings::erase().await;
    // With no network the token stays valid until it expires, or is signed out from another device.
    if let Some(token) = agreed.login.as_ref().map(|login| login.token.clone()) {
        spawn_forever(async move { drop(account_api::revoke(&token).await) });
    }
    Ok(())
}

/// Returns false, and erases nothing, if something exists only on this device.
async fn erase_if_all_is_synced() -> Result<bool, ClientError> {
    let space = state::records().space().await?;
    if space.only_here() + journal::count(&space.id) > 0 || storage::recordings::may_have_any().await {
        return Ok(false);
    }
    match erase(&space, &[]).await {
        Err(ClientError::Changed) => Ok(false),
        other => other.map(|()| true),
    }
}

fn game_warning() -> Option<&'static str> {
    GAMES.iter().find_map(|game| (game.logout_warning)())
}

async fn log_out() {
    // Work that any tab has yet to store counts too.
    games::keep_work();
    let (records, space) = (state::records(), SPACE.peek().id.clone());
    let _ = journal::replay(&records, &space).await;
    // The server may have been restored since the last round, and need this device's records.
    within(QUICK_SYNC_MS, tessera_app::sync::round(&mut Pace::default())).await;
    let erased = if game_warning().is_none() { erase_if_all_is_synced().await } else { Ok(false) };
    let is_done = erased.inspect_err(|error| toast::failure(text::client_error(error)).show()).unwrap_or(true);
    (*IS_BUSY.write(), *IS_ASKING.write()) = (false, !is_done);
}

#[component]
pub fn LogOutButton(class: &'static str) -> Element {
    let press = |_| {
        in_lazy_chunk!(=> if !std::mem::replace(&mut *IS_BUSY.write(), true) {
            spawn_forever(log_out());
        })
    };
    rsx! { button { class, disabled: IS_BUSY(), onclick: press, {msg::log_out()} } }
}

#[component]
pub fn LogOutWarning() -> Element {
    rsx! {
        if IS_ASKING() {
            Warning { onclose: |()| *IS_ASKING.write() = false }
        }
    }
}

#[component]
fn Warning(onclose: EventHandler<()>) -> Element {
    let (task, space) = (use_task(), SPACE());
    let at_stake = space.only_here() + journal::count(&space.id);
    let can_sync = space.login.as_ref().is_some_and(|login| login.standing == LoginStatus::Active);
    let mut found = use_resource(|| async {
        let _ = (CHANGES(), drafts::CHANGES());
        (storage::recordings::may_have_any().await, drafts::unsaved().await.unwrap_or_default())
    });
    let Some((has_recordings, unsaved)) = found() else { return rsx! {} };
    // No sync can save these.
    let has_local_work = has_recordings || !unsaved.is_empty();
    let sync = move |_| {
        let work = async move {
            if at_stake > 0 {
                let space = SPACE.peek().id.clone();
                journal::replay(&state::records(), &space).await.map_err(|error| text::client_error(&error))?;
                tessera_app::sync::round(&mut Pace::default()).await.map_err(|trouble| text::trouble(&trouble))?;
            }
            let erased = erase_if_all_is_synced().await.map_err(|error| text::client_error(&error))?;
            (erased || has_local_work || at_stake == 0).then_some(()).ok_or_else(|| msg::refused_remain().into())
        };
        task.run(work, move |()| found.restart());
    };
    let agreed_drafts = unsaved.clone();
    let discard = move |_| {
        let (agreed, agreed_drafts) = (space.clone(), agreed_drafts.clone());
        let work = async move {
            let erased = erase(&agreed, &agreed_drafts).await;
            // Another tab has made a draft since, and the list must show it.
            erased.inspect_err(|_| *drafts::CHANGES.write() += 1).map_err(|error| text::client_error(&error))
        };
        task.run(work, |()| {});
    };
    let sync_label = match (has_local_work, at_stake) {
        (true, _) => msg::sync_now(),
        (false, 0) => msg::log_out_anyway(),
        (false, _) => msg::sync_and_log_out(),
    };
    rsx! {
        Dialog { title: msg::log_out_title(), onclose,
            if let Some(warning) = game_warning() {
                p { class: "note warn", Icon { glyph: Glyph::ALERT } span { "{warning}" } }
            }
            if at_stake > 0 {
                p { {msg::log_out_warning(at_stake)} }
            } else if unsaved.is_empty() {
                p { {msg::nothing_waiting()} }
            }
            if !unsaved.is_empty() {
                p { {msg::log_out_drafts(unsaved.len() as u64)} }
                DraftNames { drafts: unsaved, onopen: onclose }
            }
            Problem { text: task.error().filter(|_| at_stake > 0 || !can_sync || has_local_work) }
            Recordings { hint: msg::log_out_recordings() }
            div { class: "actions stacked",
                if can_sync && (at_stake > 0 || !has_local_work) {
                    button { class: "button primary", disabled: task.is_busy(), onclick: sync, "{sync_label}" }
                }
                if at_stake > 0 || !can_sync || has_local_work {
                    ExportButton {}
                    button { class: "button danger", disabled: task.is_busy(), onclick: discard, {msg::discard_and_log_out()} }
                }
                button { class: "button quiet", onclick: move |_| onclose(()), {msg::stay_logged_in()} }
            }
        }
    }
}
