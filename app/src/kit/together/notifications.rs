//! Keeps the server supplied with this browser's subscription, for each player who has asked for notifications.
//!
//! A browser has one subscription for all its players. When one of them stops, even offline, it is ended, and the others
//! get a new one.

use dioxus::prelude::*;
use tessera_app::platform::notifications::{self, Permission};
use tessera_app::platform::page;
use tessera_app::platform::web_storage::WebStorage;
use tessera_core::together::Subscription;

use crate::kit::account_api;
use crate::kit::session::state::{self, LOGIN, NETWORK_CHANGES, OFFLINE_READY, SPACE};
use crate::kit::text::{self, LANGUAGE, msg};
use crate::kit::ui::{Check, Problem, use_task};

/// A note with this name and the id of a space says that its player wants notifications.
const WANTED_NOTE: &str = "notifications.";

static CHANGES: GlobalSignal<u32> = Signal::global(|| 0);

fn note_name(space: &str) -> String {
    format!("{WANTED_NOTE}{space}")
}

async fn subscribe(token: &str, is_playing: bool) -> Result<(), String> {
    let status = account_api::notification_status(token).await.map_err(|error| text::api_error(&error))?;
    let json = notifications::subscribe(&status.key).await;
    let made: Subscription =
        json.and_then(|json| serde_json::from_str(&json).ok()).ok_or(msg::notifications_failed())?;
    // The language of a player who is away is not known, so their subscription is left alone while it works.
    if !is_playing && status.endpoint.as_ref() == Some(&made.endpoint) {
        return Ok(());
    }
    let subscription = Subscription { language: LANGUAGE.peek().tag().into(), site: page::window().origin(), ..made };
    account_api::set_subscription(token, Some(&subscription)).await.map_err(|error| text::api_error(&error))
}

async fn stop(note: &str) {
    notifications::unsubscribe().await;
    notifications::close("").await;
    WebStorage::Device.set(note, None);
}

async fn renew_all() {
    let notes = WebStorage::Device.names(WANTED_NOTE);
    let Some(Ok(household)) = (if notes.is_empty() { None } else { Some(state::reader().household().await) }) else {
        return;
    };
    for note in notes.iter().filter(|&note| household.players.iter().all(|space| note_name(&space.id) != *note)) {
        stop(note).await;
    }
    for space in
        household.players.iter().filter(|space| space.has_working_login() && notes.contains(&note_name(&space.id)))
    {
        if let (Some(login), Permission::Granted, true) = (&space.login, notifications::permission(), page::is_online())
        {
            let _ = subscribe(&login.token, !space.is_away()).await;
        }
    }
}

/// Follows logins, logouts and the language, and keeps the number on the app's icon current.
#[component]
pub fn NotificationUpkeep() -> Element {
    let awaiting = use_memo(|| SPACE.read().mail.awaiting);
    use_resource(move || notifications::set_badge(awaiting()));
    use_resource(|| {
        // Reading these makes the work run again when one of them changes.
        _ = (LOGIN.read(), LANGUAGE(), NETWORK_CHANGES(), OFFLINE_READY(), CHANGES());
        renew_all()
    });
    rsx! {}
}

async fn switch(is_on: bool) -> Result<(), String> {
    let (note, login) = (note_name(&SPACE.peek().id), LOGIN.peek().clone().ok_or(msg::login_needed())?);
    if !is_on {
        stop(&note).await;
        // If this fails, the server learns from the push service that the subscription has ended.
        let _ = account_api::set_subscription(&login.token, None).await;
    } else if notifications::ask_permission().await == Permission::Granted {
        subscribe(&login.token, true).await?;
        WebStorage::Device.set(&note, Some("1"));
    } else {
        return Err(msg::notifications_denied().into());
    }
    *CHANGES.write() += 1;
    Ok(())
}

/// The browser asks for its permission only when this box is ticked.
#[component]
pub fn NotificationSwitch() -> Element {
    let task = use_task();
    let mut wanted = use_signal(|| false);
    let permission = notifications::permission();
    let is_on = permission == Permission::Granted && WebStorage::Device.get(&note_name(&SPACE.peek().id)).is_some();
    let change = move |is_on| {
        wanted.set(is_on);
        task.run(switch(is_on), |()| {});
    };
    rsx! {
        if permission == Permission::Unsupported {
            p { class: "muted small", {msg::notifications_unsupported()} }
        } else {
            Check {
                label: msg::notifications(),
                hint: msg::notifications_hint().to_owned(),
                checked: if task.is_busy() { wanted() } else { is_on },
                onchange: change,
            }
            Problem { text: task.error() }
        }
    }
}
