//! Other people's records: from the server when it answers, and from those seen before when not.

use std::rc::Rc;

use dioxus::prelude::*;
use serde::de::DeserializeOwned;
use tessera_app::address::Segment;
use tessera_app::platform::net::Browser;
use tessera_app::platform::sleep;
use tessera_engine::Millis;
use tessera_engine::account::Username;
use tessera_engine::record::Body;
use tessera_engine::sync::client::{ApiError, Host, Method, Request};
use tessera_engine::sync::wire::{PublicPage, PublicRecord, code};

use crate::shell::state::{self, NETWORK_CHANGES};

const RETRY_MS: u32 = 5_000;

pub async fn get<T: DeserializeOwned>(path: String) -> Result<T, ApiError> {
    Browser.send(Request { method: Method::Get, path, token: None, json: None }).await?.read()
}

pub async fn seen_body(kind: &str, owner: &str, name: &str) -> Option<Body> {
    state::records().seen(kind).await.ok()?.find(owner, name)?.body.clone()
}

/// `None` if the server says that there is no such public record.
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

/// The public records of a kind, or of one user, as far as they are known.
#[derive(Clone, Default, PartialEq)]
pub struct Feed {
    pub records: Vec<Rc<PublicRecord>>,
    pub source: Source,
    /// Set while the server has further pages.
    cursor: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Source {
    /// The server has yet to answer; these are the records seen before.
    #[default]
    Waiting,
    Server,
    /// The server is out of reach; these are the records seen before.
    Offline,
}

impl Feed {
    /// The time from which further pages go on, if there are any.
    pub fn horizon(&self) -> Option<Millis> {
        self.cursor.as_ref().and(self.records.last()).map(|record| record.created)
    }
}

/// Follows a list, fetching further pages for as long as `wants_more` is true.
pub fn use_feed(kind: &'static str, user: Option<String>, mut feed: Signal<Feed>, wants_more: Memo<bool>) {
    let mut attempt = use_signal(|| 0_u32);
    let first_user = user.clone();
    use_resource(move || {
        let (user, _) = (first_user.clone(), (NETWORK_CHANGES(), attempt()));
        async move {
            if feed.peek().source == Source::Waiting {
                feed.set(seen_before(kind, user.as_deref(), Source::Waiting).await);
            }
            feed.set(extend(kind, user.as_deref(), Feed::default()).await);
        }
    });
    use_resource(move || {
        let (user, current, wants_more) = (user.clone(), feed(), wants_more());
        async move {
            if current.source == Source::Offline {
                sleep(RETRY_MS).await;
                attempt += 1;
            } else if current.cursor.is_some() && wants_more {
                feed.set(extend(kind, user.as_deref(), current).await);
            }
        }
    });
}

async fn seen_before(kind: &str, user: Option<&str>, source: Source) -> Feed {
    let seen = state::records().seen(kind).await.unwrap_or_default().records.into_iter();
    let records = seen.filter(|record| user.is_none_or(|user| Username::same(user, &record.owner)));
    Feed { records: records.map(Rc::new).collect(), source, cursor: None }
}

/// The feed with its next page, or the records seen before if that cannot be had.
async fn extend(kind: &str, user: Option<&str>, mut feed: Feed) -> Feed {
    let records = state::records();
    let field =
        |name, value: Option<&str>| value.map(|value| format!("&{name}={}", Segment::from(value))).unwrap_or_default();
    let path = format!("/records?kind={kind}{}{}", field("user", user), field("cursor", feed.cursor.as_deref()));
    let page: PublicPage = match get(path).await {
        Ok(page) => page,
        // No user can have that name, so they have no records.
        Err(error) if error.code() == Some(code::INVALID) => PublicPage { records: Vec::new(), cursor: None },
        Err(_) => return seen_before(kind, user, Source::Offline).await,
    };
    let _ = records.update_seen(kind, |seen| seen.note_page(user, feed.horizon(), &page)).await;
    feed.records.extend(page.records.into_iter().map(Rc::new));
    Feed { records: feed.records, source: Source::Server, cursor: page.cursor }
}
