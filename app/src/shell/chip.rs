//! The sync chip, and the panel behind it.
#![cfg(target_arch = "wasm32")]

use dioxus::prelude::*;
use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;
use tessera_app::sync::status::{Activity, SyncState};
use tessera_core::record::Key;
use tessera_core::sync::client::{Delivery, LoginStatus};

use crate::kit::lazy_chunk::lazy_future;
use crate::kit::model::routes::AppRoute;
use crate::kit::records::catalogue::use_catalogue;
use crate::kit::records::labels::label_of;
use crate::kit::session::state::{self, ACTIVITY, LAST_SYNC, LOGIN, SPACE, STORAGE_ERROR};
use crate::kit::text::{self, msg};
use crate::kit::ui::{Dialog, Glyph, Icon, Problem};

const MAX_LISTED: usize = 8;

fn describe(state: SyncState) -> (Glyph, &'static str) {
    match state {
        SyncState::Local => (Glyph::DEVICE, msg::sync_local()),
        SyncState::Offline => (Glyph::OFFLINE, msg::sync_offline()),
        SyncState::Syncing => (Glyph::SYNC, msg::sync_syncing()),
        SyncState::Synced => (Glyph::CHECK, msg::sync_synced()),
        SyncState::Attention => (Glyph::ALERT, msg::sync_attention()),
    }
}

#[component]
pub fn SyncChip() -> Element {
    let mut open = use_signal(|| false);
    let (state, pending) = (state::sync_state(), SPACE.read().totals.pending());
    let (glyph, label) = describe(state);
    rsx! {
        button {
            class: "chip",
            "data-testid": "sync-status",
            "data-state": state.name(),
            "data-pending": "{pending}",
            aria_haspopup: "dialog",
            onclick: move |_| open.set(true),
            Icon { glyph }
            span { "{label}" }
            if pending > 0 && state != SyncState::Local {
                b { {text::number(pending)} }
            }
        }
        if open() {
            Dialog { title: label, onclose: move |()| open.set(false),
                Panel { onleave: move |()| open.set(false) }
            }
        }
    }
}

#[component]
fn Panel(onleave: EventHandler<()>) -> Element {
    let totals = SPACE.read().totals;
    let problem = match (STORAGE_ERROR(), LOGIN().map(|login| login.standing), ACTIVITY()) {
        (Some(error), ..) => Some(text::storage_error(&error)),
        (_, Some(standing), _) if standing != LoginStatus::Active => Some(text::login_status(standing).into()),
        (_, Some(_), Activity::Failed(error)) => Some(text::sync_error(&error)),
        _ => None,
    };
    let link = move |to: AppRoute, label: &str| {
        rsx! { Link { class: "button primary", to, onclick: move |_| onleave(()), "{label}" } }
    };
    let Some(login) = LOGIN() else {
        return rsx! {
            Problem { text: problem }
            if totals.records > 0 {
                p { {msg::only_here(totals.records)} }
            }
            p { {msg::guest_hint()} }
            div { class: "actions", {link(AppRoute::LoginPage, msg::log_in_to_sync())} }
        };
    };
    rsx! {
        Problem { text: problem }
        if totals.conflicts > 0 {
            p { {msg::conflicts_waiting(totals.conflicts)} }
        }
        if totals.refused > 0 {
            p { {msg::refused_waiting(totals.refused)} }
        }
        if totals.pending() > 0 {
            p { {msg::changes_waiting(totals.pending())} }
            Waiting {}
        } else {
            p { {msg::nothing_waiting()} }
        }
        p { class: "muted",
            if let Some(time) = LAST_SYNC() { {msg::last_synced(&text::time(time))} } else { {msg::never_synced()} }
        }
        div { class: "actions",
            if login.standing == LoginStatus::Active {
                button { class: "button", onclick: move |_| state::sync_now(),
                    Icon { glyph: Glyph::SYNC }
                    {msg::sync_now()}
                }
            } else {
                {link(AppRoute::LoginPage, msg::log_in_to_sync())}
            }
            if totals.conflicts + totals.refused > 0 {
                {link(AppRoute::Library, msg::review())}
            }
        }
    }
}

#[component]
fn Waiting() -> Element {
    let catalogue = use_catalogue();
    let catalogue = catalogue.read();
    let Some(catalogue) = catalogue.as_ref() else { return rsx! {} };
    let saves = catalogue.entries().filter(|entry| entry.delivery == Delivery::Unsent);
    let saves = saves.map(|entry| (&entry.key, Some(&entry.label)));
    let mut waiting = saves.chain(catalogue.deletes().map(|(key, _)| (key, None)));
    let listed: Vec<_> = waiting.by_ref().take(MAX_LISTED).collect();
    let (more, acts) = (waiting.count() as u64, SPACE.read().totals.acts);
    rsx! {
        ul { class: "waiting",
            for (key, label) in listed {
                if let Some(label) = label {
                    li { Icon { glyph: Glyph::UPLOAD } bdi { "{label}" } }
                } else {
                    WaitingDelete { record: key.clone() }
                }
            }
            if acts > 0 {
                li { Icon { glyph: Glyph::FRIENDS } {msg::acts_waiting(acts)} }
            }
            if more > 0 {
                li { class: "muted", {msg::and_more(more)} }
            }
        }
    }
}

#[component]
fn WaitingDelete(record: ReadSignal<Key>) -> Element {
    // The chip is on the home screen, and the code that reads the trash is not.
    let label = use_resource(move || {
        let key = record();
        let reading = lazy_future!(key: Key => LocalBoxFuture<'static, String>, {
            async move { label_of(&key).await }.boxed_local()
        });
        async move { Some(reading.await?.await) }
    });
    rsx! {
        if let Some(label) = label().flatten() {
            li { Icon { glyph: Glyph::TRASH } bdi { {msg::deletion_of(&label)} } }
        }
    }
}
