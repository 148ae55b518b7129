//! Publishing one's own document, and keeping a copy of someone else's with its credit.

use dioxus::prelude::*;
use tessera_app::storage::Records;
use tessera_core::record::gallery::Origin;
use tessera_core::record::{Body, Key, MAX_NAME_CHARS};
use tessera_core::sync::client::{Delivery, SaveRequest};

use super::actions;
use super::share::copy_link;
use crate::kit::change::change;
use crate::kit::model::address::Address;
use crate::kit::model::routes::AppRoute;
use crate::kit::session::state;
use crate::kit::text::msg;
use crate::kit::ui::{Dialog, Glyph, Icon, Note, is_single_click, toast};

/// Counts the times that something was published or taken back here.
pub static CHANGES: GlobalSignal<u32> = Signal::global(|| 0);

/// The dialog that publishes a record or takes it back. `hint` says what others get, and `route` gives the record's
/// address for its owner's name.
#[component]
pub fn Publishing(
    record: ReadSignal<Key>,
    hint: &'static str,
    route: Callback<String, Address>,
    onclose: EventHandler<()>,
) -> Element {
    let stored = use_resource(move || async move {
        state::rerun_when_records_change();
        let stored = state::records().get(&record()).await.ok()?;
        Some((stored.content?, stored.delivery, stored.is_being_withdrawn))
    });
    let Some((content, delivery, is_being_withdrawn)) = stored().flatten() else { return rsx! {} };
    let (is_public, shown) = (content.is_public(), content.body.fingerprint());
    let toggle = move |event: MouseEvent| {
        let key = record();
        let work = async move |records: &Records| match is_public {
            true => records.withdraw(&key).await,
            false => records.publish(&key, shown).await.map(drop),
        };
        if is_single_click(&event) {
            change(work, |(), _| *CHANGES.write() += 1);
        }
    };
    let copy = move |_| copy_link(None, Some(record()), move |user| route(user.into()));
    let status = match (is_public, delivery) {
        (_, Delivery::Refused(_)) => msg::publish_refused(),
        (false, _) if is_being_withdrawn => msg::publish_private_unsent(),
        (false, _) => msg::publish_private(),
        (true, Delivery::Synced) => msg::publish_public(),
        (true, _) => msg::publish_public_unsent(),
    };
    rsx! {
        Dialog { title: msg::share(), onclose,
            p { "{hint}" }
            if state::username().is_none() {
                p { class: "muted", {msg::share_needs_login()} }
                Link { class: "button primary", to: AppRoute::LoginPage, {msg::log_in()} }
            } else {
                Note { glyph: if is_public { Glyph::GLOBE } else { Glyph::LOCK }, role: "status", text: status }
                div { class: "actions stacked",
                    button { class: "button", class: if !is_public { "primary" }, onclick: toggle,
                        if is_public { {msg::unpublish()} } else { {msg::publish()} }
                    }
                    if is_public {
                        button { class: "button primary", onclick: copy,
                            Icon { glyph: Glyph::LINK }
                            {msg::copy_link()}
                        }
                    }
                }
            }
        }
    }
}

/// A name like `wanted` that no record has, or else the one of a record that has this very body.
pub async fn free_key(kind: &str, wanted: &str, body: Option<&Body>) -> Option<Key> {
    let (records, stem) = (state::records(), wanted.chars().take(MAX_NAME_CHARS - 6).collect::<String>());
    for name in [wanted.to_owned()].into_iter().chain((2..1000).map(|number| format!("{stem} ({number})"))) {
        let key = Key::new(kind, &name).ok()?;
        if records.get(&key).await.ok()?.content.is_none_or(|content| Some(&content.body) == body) {
            return Some(key);
        }
    }
    None
}

/// Saves a private record that replaces nothing. Keeping the same again changes nothing.
pub async fn keep_copy(kind: &str, name: &str, body: Body) -> Option<Key> {
    let key = free_key(kind, name, Some(&body)).await.or_else(|| Key::new(kind, name).ok())?;
    let saved = actions::store(SaveRequest::new(key, body)).await?;
    toast::notice(msg::kept_copy(&saved.key.name)).show();
    Some(saved.key)
}

/// Keeps a name in a right-to-left script from turning the sentence around it.
fn isolated(name: &str) -> String {
    format!("\u{2068}{name}\u{2069}")
}

/// Says whom a copy came from, the nearest first.
#[component]
pub fn Credits(origins: Vec<Origin>, route: Callback<Origin, Address>) -> Element {
    rsx! {
        if !origins.is_empty() {
            p { class: "muted small credits", "data-testid": "credits",
                {msg::based_on()}
                for (index, origin) in origins.into_iter().enumerate() {
                    if index > 0 { "," }
                    " "
                    Link { to: route(origin.clone()),
                        {msg::work_by(&isolated(&origin.name), &isolated(&origin.owner))}
                    }
                }
            }
        }
    }
}
