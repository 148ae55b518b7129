//! The earlier versions of one document.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::now;
use tessera_core::record::Visibility;
use tessera_core::sync::client::SaveRequest;
use tessera_core::sync::history::{EarlierVersion, KEPT_DAYS};

use super::versions::{EraseQuestion, VersionRow, erase, use_versions};
use crate::kit::change::change;
use crate::kit::model::listing::Entry;
use crate::kit::records::actions;
use crate::kit::text::{self, msg};
use crate::kit::ui::{Dialog, Glyph, Note};
use crate::shell::model::versions::history;

/// Restoring is an ordinary save, so the version that it replaces goes into the history in its turn.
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
    let versions = use_versions(Some(entry.peek().key.clone()));
    let mut is_erasing = use_signal(|| false);
    let row = |version: EarlierVersion| {
        let shown = version.clone();
        let title = text::time(version.updated);
        let details = vec![text::bytes(version.body.json().len() as u64)];
        let bring_back = move |_| {
            restore(&entry(), &version);
            onclose(());
        };
        rsx! {
            VersionRow { key: "{shown.body.fingerprint().0}", version: shown.clone(), title, details,
                button { class: "button", onclick: bring_back, {msg::restore()} }
            }
        }
    };
    let rows: Vec<_> = history(versions.all(), entry.read().fingerprint).into_iter().map(row).collect();
    let has_any = !rows.is_empty();
    let label = entry.read().label.clone();
    if is_erasing() {
        let answer = move |erases| {
            if erases {
                erase(vec![entry.read().key.clone()]);
            }
            onclose(());
        };
        return rsx! { EraseQuestion { text: msg::erase_history_hint(&label), onanswer: answer } };
    }
    rsx! {
        Dialog { title: msg::history(), onclose,
            p { class: "muted", {msg::history_hint(&label, KEPT_DAYS)} }
            if has_any && entry.read().visibility == Visibility::Public {
                Note { glyph: Glyph::GLOBE, is_warning: true, text: msg::history_public() }
            }
            {versions.list(rows, rsx! { p { {msg::history_empty()} } })}
            if has_any {
                div { class: "actions",
                    button { class: "button danger", onclick: move |_| is_erasing.set(true), {msg::delete_for_good()} }
                }
            }
        }
    }
}
