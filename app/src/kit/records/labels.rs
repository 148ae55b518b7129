//! Finds what a record is called, given only its key.

use dioxus::prelude::*;
use tessera_app::platform::now;
use tessera_core::record::Key;

use crate::kit::session::state;
use crate::kit::text;

/// A record that has been deleted is called what it was called last.
pub async fn label_of(key: &Key) -> String {
    let records = state::reader();
    let title = match records.get(key).await.ok().and_then(|record| record.content) {
        Some(content) => content.title,
        None => records.earlier_versions(key, now()).await.into_iter().flatten().find_map(|version| version.title),
    };
    text::record_label(key, title.as_deref())
}

/// The label is empty until it has been read.
pub fn use_label(key: ReadSignal<Key>) -> String {
    use_resource(move || async move { label_of(&key()).await })().unwrap_or_default()
}
