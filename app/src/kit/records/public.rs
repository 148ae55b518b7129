//! Other people's records: from the server when it answers, and from those seen before when not.

use std::rc::Rc;

use dioxus::prelude::*;
use serde::de::{DeserializeOwned, IgnoredAny};
use tessera_app::platform::net::Browser;
use tessera_app::platform::sleep;
use tessera_core::Millis;
use tessera_core::account::Username;
use tessera_core::record::Body;
use tessera_core::record::gallery::Search;
use tessera_core::sync::client::{ApiError, Host, Method, Request, Seen};
use tessera_core::sync::wire::{PublicPage, PublicRecord, code};

use crate::kit::model::address::Segment;
use crate::kit::session::state::{self, NETWORK_CHANGES};
use crate::kit::text::msg;
use crate::kit::ui::{Glyph, Icon};

const RETRY_MS: u32 = 5_000;

pub async fn get<T: DeserializeOwned>(path: String) -> Result<T, ApiError> {
    Browser.send(Request { method: Method::Get, path, token: None, json: None }).await?.read()
}

/// What to say while the server is out of reach: `usual`, unless a request finds that the site has no server at all.
pub fn use_excuse(usual: &'static str) -> &'static str {
    let health = use_resource(|| get::<IgnoredAny>("/health".into()));
    if matches!(&*health.read(), Some(Err(error)) if error.is_no_server()) { msg::server_absent() } else { usual }
}

/// Above a list that is shown as it was last seen.
#[component]
pub fn OfflineNote(text: &'static str) -> Element {
    let text = use_excuse(text);
    rsx! { p { class: "note warn", role: "status", Icon { glyph: Glyph::OFFLINE } span { "{text}" } } }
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
    pub fn has_more(&self) -> bool {
        self.cursor.is_some()
    }

    /// The time from which further pages go on, if there are any.
    pub fn horizon(&self) -> Option<Millis> {
        self.cursor.as_ref().and(self.records.last()).map(|record| record.created)
    }
}

/// Which public records a feed has.
#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    pub kind: &'static str,
    pub user: Option<String>,
    pub search: Search,
}

/// Follows a list, fetching further pages for as long as `wants_more` is true.
pub fn use_feed(topic: Topic, mut feed: Signal<Feed>, wants_more: Memo<bool>) {
    let mut attempt = use_signal(|| 0_u32);
    let first_topic = topic.clone();
    use_resource(move || {
        let (topic, _) = (first_topic.clone(), (NETWORK_CHANGES(), attempt()));
        async move {
            if feed.peek().source == Source::Waiting {
                feed.set(seen_before(&topic, Source::Waiting).await);
            }
            feed.set(extend(&topic, Feed::default()).await);
        }
    });
    use_resource(move || {
        let (topic, current, wants_more) = (topic.clone(), feed(), wants_more());
        async move {
            if current.source == Source::Offline {
                sleep(RETRY_MS).await;
                attempt += 1;
            } else if current.cursor.is_some() && wants_more {
                feed.set(extend(&topic, current).await);
            }
        }
    });
}

async fn seen_before(Topic { kind, user, search }: &Topic, source: Source) -> Feed {
    let seen = state::records().seen(kind).await.unwrap_or_default().records.into_iter();
    let records = seen.filter(|record| user.as_ref().is_none_or(|user| Username::same(user, &record.owner)));
    let records = records.filter(|record| search.finds(&record.owner, &record.name, record.card.as_ref()));
    Feed { records: records.map(Rc::new).collect(), source, cursor: None }
}

/// The feed with its next page, or the records seen before if that cannot be had.
async fn extend(topic: &Topic, mut feed: Feed) -> Feed {
    let (records, kind, user, search) = (state::records(), topic.kind, topic.user.as_deref(), &topic.search);
    let field =
        |name, value: Option<&str>| value.map(|value| format!("&{name}={}", Segment::from(value))).unwrap_or_default();
    let (words, difficulty) = (Some(search.words()).filter(|it| !it.is_empty()), search.difficulty.map(|it| it.id()));
    let fields =
        [("user", user), ("cursor", feed.cursor.as_deref()), ("q", words.as_deref()), ("difficulty", difficulty)];
    let path = format!("/records?kind={kind}{}", fields.map(|(name, value)| field(name, value)).concat());
    let page: PublicPage = match get(path).await {
        Ok(page) => page,
        // No user can have that name, so they have no records.
        Err(error) if error.code() == Some(code::INVALID) => PublicPage { records: Vec::new(), cursor: None },
        Err(_) => return seen_before(topic, Source::Offline).await,
    };
    // What a search leaves out may still be there.
    let note = |seen: &mut Seen| match *search == Search::default() {
        true => seen.note_page(user, feed.horizon(), &page),
        false => page.records.iter().for_each(|record| seen.note(record.clone())),
    };
    let _ = records.update_seen(kind, note).await;
    feed.records.extend(page.records.into_iter().map(Rc::new));
    Feed { records: feed.records, source: Source::Server, cursor: page.cursor }
}
