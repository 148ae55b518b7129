//! Deleted records of every game, which can be had back or erased.

use std::cmp::Reverse;

use dioxus::prelude::*;
use tessera_app::storage::Records;
use tessera_core::Millis;
use tessera_core::record::Key;
use tessera_core::sync::history::{EarlierVersion, KEPT_DAYS};

use super::versions::{VersionRow, use_versions};
use crate::kit::change::change;
use crate::kit::model::routes::AppRoute;
use crate::kit::records::catalogue::use_catalogue;
use crate::kit::text::{self, msg};
use crate::kit::ui::{Dialog, EmptyState, Glyph, Icon, IconButton, Pager, is_single_click, page_of, toast, use_title};
use crate::shell::games::game_of;

const PAGE_SIZE: usize = 30;

fn label_of(version: &EarlierVersion) -> String {
    version.title.clone().unwrap_or_else(|| version.name.clone())
}

fn restore(version: &EarlierVersion) {
    let (record, label) = ((version.key(), version.content()), label_of(version));
    change(
        async move |records| records.import(vec![record]).await,
        move |_, _| toast::notice(msg::restored_privately(&label)).show(),
    );
}

#[component]
pub fn Trash() -> Element {
    use_title(msg::trash());
    let (versions, catalogue, mut page) = (use_versions(None), use_catalogue(), use_signal(|| 0));
    // The server lists what has been erased here until the next round has told it.
    let (mut asked, mut erased) = (use_signal(Vec::<EarlierVersion>::new), use_signal(Vec::<(Key, Millis)>::new));
    let (mut found, mut deleted) = (versions.all(), Vec::<EarlierVersion>::new());
    found.sort_by_key(|version| Reverse((version.replaced, version.updated)));
    for version in found {
        let (key, catalogue) = (version.key(), catalogue.read());
        let is_back = catalogue.as_ref().is_some_and(|catalogue| catalogue.get(&key).is_some());
        let is_erased = erased.read().iter().any(|(other, updated)| *other == key && version.updated <= *updated);
        if !is_back && !is_erased && deleted.iter().all(|listed| listed.key() != key) {
            deleted.push(version);
        }
    }
    let row = |version: &EarlierVersion| {
        let game = game_of(&version.kind).map_or(version.kind.as_str(), |game| (game.title)());
        let (details, restored, doomed) =
            (vec![game.into(), msg::deleted_at(&text::time(version.replaced))], version.clone(), version.clone());
        rsx! {
            VersionRow { key: "{version.kind}/{version.name}", version: version.clone(), title: label_of(version), details,
                IconButton { glyph: Glyph::TRASH, label: msg::delete_for_good(), onclick: move |()| asked.set(vec![doomed.clone()]) }
                button { class: "button", onclick: move |event: MouseEvent| if is_single_click(&event) { restore(&restored) }, {msg::restore()} }
            }
        }
    };
    let (shown, shown_page) = page_of(&deleted, page(), PAGE_SIZE);
    let (rows, pages) = (shown.iter().map(row).collect(), deleted.len().div_ceil(PAGE_SIZE));
    let answer = move |is_erased: bool| {
        let versions = asked.replace(Vec::new());
        erased.write().extend(versions.iter().filter(|_| is_erased).map(|version| (version.key(), version.updated)));
    };
    let question = match &asked.read()[..] {
        [] => None,
        [one] => Some(msg::erase_one_hint(&label_of(one))),
        several => Some(msg::erase_all_hint(several.len() as u64)),
    };
    rsx! {
        div { class: "page",
            Link { class: "button quiet back", to: AppRoute::Library, Icon { glyph: Glyph::BACK } {msg::library()} }
            div { class: "page-head",
                div {
                    h1 { {msg::trash()} }
                    p { class: "muted", {msg::trash_hint(KEPT_DAYS)} }
                }
                if deleted.len() > 1 {
                    button { class: "button danger", onclick: move |_| asked.set(deleted.clone()), {msg::trash_clear()} }
                }
            }
            {versions.list(rows, rsx! { EmptyState { title: msg::trash_empty(), hint: msg::trash_empty_hint() } })}
            Pager { page: shown_page, pages, onturn: move |turned| page.set(turned) }
            if let Some(text) = question {
                EraseQuestion { keys: asked.read().iter().map(EarlierVersion::key).collect::<Vec<_>>(), text, onclose: answer }
            }
        }
    }
}

/// Asks before the earlier versions of records are erased. `onclose` is told whether they were.
#[component]
pub fn EraseQuestion(keys: Vec<Key>, text: String, onclose: EventHandler<bool>) -> Element {
    let erase = move |_| {
        let keys = keys.clone();
        let work = async move |records: &Records| {
            for key in &keys {
                records.erase_history(key).await?;
            }
            Ok(())
        };
        change(work, |(), _| toast::notice(msg::erased()).show());
        onclose(true);
    };
    rsx! {
        Dialog { title: msg::erase_title(), onclose: move |()| onclose(false),
            p { "{text}" }
            div { class: "actions",
                button { class: "button", onclick: move |_| onclose(false), {msg::cancel()} }
                button { class: "button danger", onclick: erase, {msg::delete_for_good()} }
            }
        }
    }
}
