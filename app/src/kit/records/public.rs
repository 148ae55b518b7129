//! Other people's records: from the server when it answers, and from those seen before when not.

use dioxus::prelude::*;
use serde::de::{DeserializeOwned, IgnoredAny};
use tessera_app::platform::net::Browser;
use tessera_app::platform::sleep;
use tessera_core::record::Body;
use tessera_core::sync::client::{ApiError, Host, Method, Request};
use tessera_core::sync::wire::{PublicPage, PublicRecord, code};

use crate::kit::model::address::Segment;
use crate::kit::model::feed::{Feed, Source, Topic};
use crate::kit::session::state::{self, NETWORK_CHANGES};
use crate::kit::text::msg;
use crate::kit::ui::{Glyph, Note};

const RETRY_MS: u32 = 5_000;

pub async fn get<T: DeserializeOwned>(path: String) -> Result<T, ApiError> {
    Browser.send(Request { method: Method::Get, path, token: None, json: None }).await?.read()
}

/// What to say while the server is out of reach: `usual`, unless a request finds that the site has no server at all.
pub fn use_offline_reason(usual: &'static str) -> &'static str {
    let health = use_resource(|| get::<IgnoredAny>("/health".into()));
    if matches!(&*health.read(), Some(Err(error)) if error.is_no_server()) { msg::server_absent() } else { usual }
}

/// Stands above a list that is shown as it was last seen.
#[component]
pub fn OfflineNote(text: &'static str) -> Element {
    let text = use_offline_reason(text);
    rsx! { Note { glyph: Glyph::OFFLINE, is_warning: true, role: "status", text } }
}

pub async fn seen_body(kind: &str, owner: &str, name: &str) -> Option<Body> {
    state::records().seen(kind).await.ok()?.find(owner, name)?.body.clone()
}

/// Fetches a public record, and keeps it for use offline. It gives `None` if the server has no such public record.
pub async fn fetch_body(kind: &str, owner: &str, name: &str) -> Result<Option<Body>, ApiError> {
    let records = state::records();
    let path = format!("/record?kind={kind}&user={}&name={}", Segment::from(owner), Segment::from(name));
    let record = match get::<PublicRecord>(path).await {
        Err(error) if error.code() != Some(code::NOT_FOUND) => return Err(error),
        other => other.ok(),
    };
    let body = record.as_ref().and_then(|record| record.body.clone());
    let _ = records
        .update_seen(kind, |seen| match record {
            Some(record) => seen.note(record),
            None => seen.forget(owner, name),
        })
        .await;
    Ok(body)
}

/// Follows a list, fetching further pages for as long as `wants_more` is true.
pub fn use_feed(topic: Topic, mut feed: Signal<Feed>, wants_more: Memo<bool>) {
    let mut attempt = use_signal(|| 0_u32);
    let first_topic = topic.clone();
    use_resource(move || {
        // Reading these signals makes the list start again when either changes.
        NETWORK_CHANGES.read();
        attempt.read();
        let topic = first_topic.clone();
        async move {
            if feed.peek().source == Source::Waiting {
                feed.set(seen_before(&topic, Source::Waiting).await);
            }
            feed.set(with_next_page(&topic, Feed::default()).await);
        }
    });
    use_resource(move || {
        let (topic, current, wants_more) = (topic.clone(), feed(), wants_more());
        async move {
            if current.source == Source::Offline {
                sleep(RETRY_MS).await;
                attempt += 1;
            } else if current.has_more() && wants_more {
                feed.set(with_next_page(&topic, current).await);
            }
        }
    });
}

async fn seen_before(topic: &Topic, source: Source) -> Feed {
    Feed::of_seen(topic, state::records().seen(topic.kind).await.unwrap_or_default(), source)
}

/// If the next page cannot be had, this gives the records that were seen before.
async fn with_next_page(topic: &Topic, feed: Feed) -> Feed {
    let records = state::records();
    let page: PublicPage = match get(feed.next_path(topic)).await {
        Ok(page) => page,
        // No user can have that name, so they have no records.
        Err(error) if error.code() == Some(code::INVALID) => PublicPage { records: Vec::new(), cursor: None },
        Err(_) => return seen_before(topic, Source::Offline).await,
    };
    let _ = records.update_seen(topic.kind, |seen| feed.remember(topic, &page, seen)).await;
    feed.with_page(page)
}
