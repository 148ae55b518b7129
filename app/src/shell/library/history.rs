//! The earlier versions of one document.

use std::cmp::Reverse;
use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::now;
use tessera_core::record::Visibility;
use tessera_core::sync::client::SaveRequest;
use tessera_core::sync::history::{EarlierVersion, KEPT_DAYS};

use super::trash::EraseQuestion;
use super::versions::{VersionRow, use_versions};
use crate::kit::change::change;
use crate::kit::model::listing::Entry;
use crate::kit::records::actions;
use crate::kit::text::{self, msg};
use crate::kit::ui::{Dialog, Glyph, Icon};

/// An ordinary save, so the version that it replaces goes into the history in its turn.
fn restore(entry: &Entry, version: &EarlierVersion) {
    let request =
        SaveRequest { loaded: Some(entry.fingerprint), ..SaveRequest::new(entry.key.clone(), version.body.clone()) };
    change(
        async move |records| records.save(request, now()).await,
        |saved, records| actions::announce_saved(&saved, records, |_| {}),
    );
}

#[component]
pub fn History(entry: ReadSignal<Rc<Entry>>, onclose: EventHandler<()>) -> Element {
    let (versions, mut is_erasing) = (use_versions(Some(entry.peek().key.clone())), use_signal(|| false));
    let mut earlier = versions.all();
    earlier.retain(|version| version.body.fingerprint() != entry.read().fingerprint);
    earlier.sort_by_key(|version| Reverse(version.updated));
    let row = |version: EarlierVersion| {
        let (title, details) = (text::time(version.updated), vec![text::bytes(version.body.json().len() as u64)]);
        rsx! {
            VersionRow { key: "{version.body.fingerprint().0}", version: version.clone(), title, details,
                button { class: "button", onclick: move |_| { restore(&entry(), &version); onclose(()) }, {msg::restore()} }
            }
        }
    };
    let rows: Vec<_> = earlier.into_iter().map(row).collect();
    let (has_any, label) = (!rows.is_empty(), entry.read().label.clone());
    if is_erasing() {
        return rsx! { EraseQuestion { keys: vec![entry.read().key.clone()], text: msg::erase_history_hint(&label), onclose: move |_| onclose(()) } };
    }
    rsx! {
        Dialog { title: msg::history(), onclose,
            p { class: "muted", {msg::history_hint(&label, KEPT_DAYS)} }
            if has_any && entry.read().visibility == Visibility::Public {
                p { class: "note warn", Icon { glyph: Glyph::GLOBE } span { {msg::history_public()} } }
            }
            {versions.list(rows, rsx! { p { {msg::history_empty()} } })}
            if has_any {
                div { class: "actions", button { class: "button danger", onclick: move |_| is_erasing.set(true), {msg::delete_for_good()} } }
            }
        }
    }
}
