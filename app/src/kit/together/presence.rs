//! Which friends are online. That is asked of the server while a screen shows it, and is never stored.

use dioxus::prelude::*;
use tessera_app::platform::{page, sleep};
use tessera_core::together::{Friend, Friends};

use crate::kit::account_api;
use crate::kit::session::state::{LOGIN, NETWORK_CHANGES, SPACE};
use crate::kit::text::msg;

const REFRESH_MS: u32 = 15_000;

/// Gives `None` while the server is out of reach.
pub fn use_presence() -> Signal<Option<Friends>> {
    let mut presence = use_signal(|| None);
    let changes = use_memo(|| SPACE.read().mail.changes);
    use_resource(move || async move {
        _ = (changes(), NETWORK_CHANGES());
        while LOGIN.read().is_some() {
            if page::is_visible() {
                presence.set(account_api::get("/friends").await.ok());
            }
            sleep(REFRESH_MS).await;
        }
    });
    presence
}

/// Shows a friend's rating, and whether they are online.
pub fn describe(presence: Option<&Friends>, username: &str) -> Element {
    let friend = presence.and_then(|all| all.friends.iter().find(|friend| friend.username == username));
    rsx! {
        if let Some(Friend { online, rating, .. }) = friend {
            if *online { span { class: "presence", {msg::friend_online()} } }
            span { {msg::friend_rating(&rating.to_string())} }
        }
    }
}
