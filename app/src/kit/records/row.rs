//! The pieces of a row in a list of records.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_core::Millis;
use tessera_core::record::{Body, Visibility};
use tessera_core::sync::client::Delivery;

use super::public;
use crate::kit::lazy_chunk;
use crate::kit::model::listing::{Entry, Row};
use crate::kit::session::state::{self, LOGIN};
use crate::kit::text::{self, msg};
use crate::kit::ui::{Glyph, Icon};

#[component]
pub fn Thumbnail(row: ReadSignal<Row>) -> Element {
    // Lists carry only small bodies.
    let fetched = use_resource(move || async move {
        match row() {
            Row::Own(entry) if entry.body.is_none() => Some(state::records().get(&entry.key).await.ok()?.content?.body),
            Row::Other(record) if record.body.is_none() => {
                public::seen_body(&record.kind, &record.owner, &record.name).await
            }
            _ => None,
        }
    });
    let (kind, body) = match &*row.read() {
        Row::Own(entry) => (entry.key.kind.clone(), entry.body.clone()),
        Row::Other(record) => {
            (record.kind.clone(), record.card.as_ref().map(|card| card.sketch.clone()).or(record.body.clone()))
        }
    };
    rsx! { BodyThumbnail { kind, body: fetched().flatten().or(body) } }
}

#[component]
pub fn BodyThumbnail(kind: String, #[props(!optional)] body: Option<Body>) -> Element {
    let picture = lazy_chunk::get().zip(body).and_then(|(chunk, body)| (chunk.thumbnail)(&kind, &body));
    rsx! {
        div { class: "thumbnail", {picture.unwrap_or_else(|| rsx! { Icon { glyph: Glyph::LIBRARY } })} }
    }
}

#[component]
pub fn Times(created: Millis, updated: Millis) -> Element {
    rsx! {
        span { {msg::created_at(&text::time(created))} }
        if updated > created {
            span { {msg::updated_at(&text::time(updated))} }
        }
    }
}

/// Says what is out of the ordinary about one of the player's own records.
#[component]
pub fn Badges(entry: Rc<Entry>) -> Element {
    let delivery = match entry.delivery {
        Delivery::Synced => None,
        Delivery::Unsent if LOGIN.read().is_none() => Some(("badge", Glyph::DEVICE, msg::badge_unsent())),
        Delivery::Unsent => Some(("badge", Glyph::UPLOAD, msg::badge_unsent())),
        Delivery::Refused(_) => Some(("badge bad", Glyph::ALERT, msg::badge_refused())),
    };
    let badges = [
        delivery,
        entry.conflict_of.as_ref().map(|_| ("badge warn", Glyph::ALERT, msg::badge_conflict())),
        (entry.visibility == Visibility::Public).then(|| ("badge", Glyph::GLOBE, msg::public())),
        entry.is_being_withdrawn.then(|| ("badge warn", Glyph::GLOBE, msg::still_public())),
        entry.needs_update().then(|| ("badge warn", Glyph::DOWNLOAD, msg::badge_needs_update())),
    ];
    rsx! {
        for (class, glyph, label) in badges.into_iter().flatten() {
            span { class, Icon { glyph } "{label}" }
        }
    }
}
