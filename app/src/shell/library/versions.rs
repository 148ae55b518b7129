//! Lists of earlier versions, made of those on the device and those on the server.

use dioxus::prelude::*;
use tessera_app::platform::now;
use tessera_app::storage::Records;
use tessera_core::record::Key;
use tessera_core::sync::history::{EarlierVersion, HistoryPage};

use crate::kit::account_api;
use crate::kit::change::change;
use crate::kit::model::address::Segment;
use crate::kit::records::public::OfflineNote;
use crate::kit::records::row::BodyThumbnail;
use crate::kit::session::state::{self, LOGIN};
use crate::kit::text::{self, msg};
use crate::kit::ui::{Dialog, Loading, Problem, toast};
use crate::shell::model::versions::merge;

#[derive(Clone, Default)]
struct ServerPart {
    versions: Vec<EarlierVersion>,
    has_more: bool,
    is_out_of_reach: bool,
}

#[derive(Clone, Copy)]
pub struct Versions {
    on_device: Resource<Result<Vec<EarlierVersion>, String>>,
    on_server: Resource<ServerPart>,
    pages: Signal<usize>,
}

async fn fetch(record: Option<Key>, pages: usize) -> ServerPart {
    let path = record
        .map_or("/trash?".into(), |key| format!("/history?kind={}&name={}&", key.kind, Segment::from(&*key.name)));
    let (mut part, mut cursor) = (ServerPart::default(), String::new());
    for _ in 0..pages {
        let Ok(page) = account_api::get::<HistoryPage>(&format!("{path}cursor={cursor}")).await else {
            return ServerPart { is_out_of_reach: true, ..part };
        };
        part.versions.extend(page.versions);
        let Some(next) = page.cursor else { return part };
        cursor = next;
    }
    ServerPart { has_more: true, ..part }
}

/// The earlier versions of a record, or with `None` the trash.
pub fn use_versions(record: Option<Key>) -> Versions {
    let (record, pages) = (use_hook(|| CopyValue::new(record)), use_signal(|| 1));
    let on_device = use_resource(move || async move {
        state::rerun_when_records_change();
        let records = state::records();
        let found = match record.cloned() {
            Some(key) => records.earlier_versions(&key, now()).await,
            None => records.trash(now()).await,
        };
        found.map_err(|error| text::client_error(&error))
    });
    let on_server = use_resource(move || async move {
        state::rerun_when_server_may_differ();
        if LOGIN.read().is_some() { fetch(record.cloned(), pages()).await } else { ServerPart::default() }
    });
    Versions { on_device, on_server, pages }
}

impl Versions {
    pub fn all(self) -> Vec<EarlierVersion> {
        let on_device = (self.on_device)().and_then(Result::ok).unwrap_or_default();
        merge(on_device, (self.on_server)().unwrap_or_default().versions)
    }

    /// The rows, with what there is to say about them. `empty` is shown when it is certain that there are none.
    pub fn list(mut self, rows: Vec<Element>, empty: Element) -> Element {
        let (on_device, on_server) = ((self.on_device)(), (self.on_server)());
        let (is_waiting, server) = (on_device.is_none() || on_server.is_none(), on_server.unwrap_or_default());
        rsx! {
            Problem { text: on_device.and_then(Result::err) }
            if server.is_out_of_reach { OfflineNote { text: msg::versions_offline() } }
            if !rows.is_empty() {
                ul { class: "rows", {rows.into_iter()} }
            } else if is_waiting {
                Loading {}
            } else if !server.is_out_of_reach && !server.has_more {
                {empty}
            }
            if server.has_more {
                button { class: "button quiet", onclick: move |_| self.pages += 1, {msg::show_more()} }
            }
        }
    }
}

#[component]
pub fn VersionRow(version: EarlierVersion, title: String, details: Vec<String>, children: Element) -> Element {
    rsx! {
        li { class: "row", "data-testid": "version-row",
            BodyThumbnail { kind: version.kind, body: Some(version.body) }
            div { class: "about",
                bdi { class: "name", "{title}" }
                div { class: "meta", for detail in details { span { "{detail}" } } }
            }
            div { class: "row-actions", {children} }
        }
    }
}

/// Erases the earlier versions of some records for good.
pub fn erase(keys: Vec<Key>) {
    let work = async move |records: &Records| {
        for key in &keys {
            records.erase_history(key).await?;
        }
        Ok(())
    };
    change(work, |(), _| toast::notice(msg::erased()).show());
}

/// Asks before earlier versions are erased. `onanswer` is told whether the player has agreed.
#[component]
pub fn EraseQuestion(text: String, onanswer: EventHandler<bool>) -> Element {
    rsx! {
        Dialog { title: msg::erase_title(), onclose: move |()| onanswer(false),
            p { "{text}" }
            div { class: "actions",
                button { class: "button", onclick: move |_| onanswer(false), {msg::cancel()} }
                button { class: "button danger", onclick: move |_| onanswer(true), {msg::delete_for_good()} }
            }
        }
    }
}
