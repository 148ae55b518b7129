//! Lists of earlier versions, made of those on the device and those on the server.

use dioxus::prelude::*;
use tessera_app::platform::now;
use tessera_core::record::Key;
use tessera_core::sync::history::{EarlierVersion, HistoryPage};

use crate::kit::account_api;
use crate::kit::model::address::Segment;
use crate::kit::records::public::OfflineNote;
use crate::kit::records::row::BodyThumbnail;
use crate::kit::session::state::{self, LAST_SYNC, LOGIN, NETWORK_CHANGES, SPACE};
use crate::kit::text::{self, msg};
use crate::kit::ui::{Loading, Problem};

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
        let (records, _) = (state::records(), SPACE.read().edits);
        let found = match record.cloned() {
            Some(key) => records.earlier_versions(&key, now()).await,
            None => records.trash(now()).await,
        };
        found.map_err(|error| text::client_error(&error))
    });
    let on_server = use_resource(move || async move {
        let _ = (NETWORK_CHANGES(), LAST_SYNC());
        if LOGIN.read().is_some() { fetch(record.cloned(), pages()).await } else { ServerPart::default() }
    });
    Versions { on_device, on_server, pages }
}

impl Versions {
    /// Each body of a record once, in no order.
    pub fn all(self) -> Vec<EarlierVersion> {
        let mut all = (self.on_device)().and_then(Result::ok).unwrap_or_default();
        for version in (self.on_server)().unwrap_or_default().versions {
            if !all.iter().any(|it| it.name == version.name && it.kind == version.kind && it.body == version.body) {
                all.push(version);
            }
        }
        all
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
