//! What needs the player's decision: conflicts, and changes that the server refused.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::now;
use tessera_core::record::{Key, Visibility};
use tessera_core::sync::client::{ClientError, Keep};
use tessera_core::sync::wire::Problem;

use super::row::OpenLink;
use crate::kit::change::change;
use crate::kit::model::listing::{Entry, Row};
use crate::kit::records::actions::offer_undo;
use crate::kit::records::catalogue::use_catalogue;
use crate::kit::records::labels::{label_of, use_label};
use crate::kit::records::row::Thumbnail;
use crate::kit::text::{self, msg};
use crate::shell::model::library;

/// Further conflicts and refusals come up as these are settled.
const MAX_SHOWN: usize = 5;

#[component]
pub fn Attention() -> Element {
    let catalogue = use_catalogue();
    let catalogue = catalogue.read();
    let Some(catalogue) = catalogue.as_ref() else { return rsx! {} };
    let (conflicts, refused) = (library::conflicts(catalogue), library::refused(catalogue));
    rsx! {
        if !conflicts.is_empty() {
            section { class: "attention",
                h2 { {msg::conflicts_waiting(conflicts.len() as u64)} }
                for (copy, original) in conflicts.into_iter().take(MAX_SHOWN) {
                    Conflict { key: "{copy.key.kind}/{copy.key.name}", copy: copy.clone(), original }
                }
            }
        }
        if !refused.is_empty() {
            section { class: "attention",
                h2 { {msg::refused_waiting(refused.len() as u64)} }
                for (record, problem) in refused.into_iter().take(MAX_SHOWN) {
                    Refused { key: "{record.kind}/{record.name}", record: record.clone(), problem }
                }
            }
        }
    }
}

fn resolve(copy: Rc<Entry>, original: Option<Rc<Entry>>, keep: Keep) {
    let was_public = keep == Keep::Copy && original.as_ref().is_some_and(|it| it.visibility == Visibility::Public);
    let notice = if was_public { msg::conflict_settled_private() } else { msg::conflict_settled() };
    let original = original.map(|original| original.fingerprint);
    change(
        async move |records| records.resolve((&copy.key, copy.fingerprint), original, keep, now()).await,
        |undo, records| offer_undo(notice.into(), records, undo),
    );
}

#[component]
fn Conflict(copy: ReadSignal<Rc<Entry>>, original: ReadSignal<Option<Rc<Entry>>>) -> Element {
    let keep = move |keep| resolve(copy(), original(), keep);
    let label = library::contested_label(&copy.read(), original.read().as_deref());
    let side = |entry: Rc<Entry>| {
        rsx! {
            Thumbnail { row: Row::Own(entry.clone()) }
            OpenLink { entry: entry.clone() }
            span { class: "meta", {text::time(entry.updated)} }
        }
    };
    rsx! {
        div { class: "panel conflict", "data-testid": "conflict",
            p { {msg::conflict_hint(&label)} }
            div { class: "sides",
                div {
                    match original() {
                        Some(original) => side(original),
                        None => rsx! { div { class: "thumbnail" } span { class: "meta", {msg::original_deleted()} } },
                    }
                    button { class: "button", onclick: move |_| keep(Keep::Original), {msg::keep_this()} }
                }
                div {
                    {side(copy())}
                    button { class: "button", onclick: move |_| keep(Keep::Copy), {msg::keep_that()} }
                }
            }
            if original.read().is_some() {
                button { class: "button primary wide", onclick: move |_| keep(Keep::Both), {msg::keep_both()} }
            }
        }
    }
}

#[component]
fn Refused(record: ReadSignal<Key>, problem: Problem) -> Element {
    let label = use_label(record);
    let retry = move |_| {
        let key = record();
        change(async move |records| records.retry_refused(&key).await, |(), _| {});
    };
    let export = move |_| {
        let key = record();
        let read = async move |records: &tessera_app::storage::Records| {
            Ok((records.get(&key).await?.content.ok_or(ClientError::Missing)?, key))
        };
        change(read, |(content, key), _| tessera_app::storage::export::one(key, content));
    };
    let discard = move |_| {
        let key = record();
        change(
            async move |records| Ok((label_of(&key).await, records.discard_refused(&key, now()).await?)),
            |(label, undo), records| offer_undo(msg::discarded(&label), records, undo),
        );
    };
    rsx! {
        div { class: "panel refused", "data-testid": "refused",
            bdi { class: "name", "{label}" }
            p { class: "muted", {text::refusal(&problem)} }
            div { class: "actions",
                button { class: "button", onclick: retry, {msg::try_again()} }
                button { class: "button", onclick: export, {msg::export_this()} }
                button { class: "button danger", onclick: discard, {msg::discard()} }
            }
        }
    }
}
