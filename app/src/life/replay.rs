//! Replay Mode: a saved board, one's own or anyone's public one.

use dioxus::prelude::*;
use tessera_app::address::Segment;
use tessera_app::platform::page;
use tessera_engine::account::Username;
use tessera_engine::life::classic::Board;
use tessera_engine::record::life::{self, Saved};
use tessera_engine::record::{Body, BodyError, Key, Visibility};
use tessera_engine::sync::client::Delivery;

use super::free;
use super::lab::{self, LabReplay};
use super::save::Label;
use super::table::{Position, Stage, use_table};
use crate::records::public;
use crate::shell::Route;
use crate::shell::state::{self, LAST_SYNC, NETWORK_CHANGES, SPACE};
use crate::text::{self, msg};
use crate::ui::{EmptyState, Glyph, Icon, toast, use_title};

#[derive(Clone, PartialEq)]
struct Found {
    body: Body,
    /// Set for one's own record.
    own: Option<(Key, Visibility)>,
}

#[derive(Clone, PartialEq)]
enum Lookup {
    Waiting,
    Found(Found),
    Failed(String),
}

/// One's own records come from the device. Other people's show at once if they were seen before,
/// and then as the server has them.
async fn look_up(user: Option<String>, name: String, mut lookup: Signal<Lookup>) {
    let Ok(key) = Key::new(life::KIND.id, &name) else {
        return lookup.set(Lookup::Failed(msg::replay_missing().into()));
    };
    let me = SPACE.peek().login.as_ref().map(|login| login.username.clone());
    let is_own = user.as_ref().is_none_or(|user| me.as_ref().is_some_and(|me| Username::same(me, user)));
    if is_own {
        match state::records().get(&key).await {
            Ok(record) => match record.content {
                Some(it) => return lookup.set(Lookup::Found(Found { body: it.body, own: Some((key, it.visibility)) })),
                None if record.delivery != Delivery::Synced => {
                    return lookup.set(Lookup::Failed(msg::replay_missing().into()));
                }
                None => {}
            },
            Err(error) if user.is_none() => return lookup.set(Lookup::Failed(text::client_error(&error))),
            Err(_) => {}
        }
    }
    let Some(user) = user else { return lookup.set(Lookup::Failed(msg::replay_missing().into())) };
    let seen = if is_own { None } else { public::seen_body(&key.kind, &user, &key.name).await };
    if let Some(body) = seen.clone() {
        lookup.set(Lookup::Found(Found { body, own: None }));
    }
    match public::fetch_body(&key.kind, &user, &key.name).await {
        Ok(Some(body)) => lookup.set(Lookup::Found(Found { body, own: None })),
        Ok(None) => lookup.set(Lookup::Failed(msg::replay_missing().into())),
        Err(_) if seen.is_some() => {}
        Err(error) => lookup.set(Lookup::Failed(format!("{} {}", msg::replay_not_here(), text::api_error(&error)))),
    }
}

#[component]
pub fn Replay(user: Segment, name: Segment) -> Element {
    rsx! {
        for key in [format!("{user}/{name}")] {
            Loader { key: "{key}", user: user.0.clone(), name: name.0.clone() }
        }
    }
}

#[component]
pub fn OwnReplay(name: Segment) -> Element {
    rsx! {
        for key in [&name] {
            Loader { key: "{key}", name: name.0.clone() }
        }
    }
}

#[component]
fn Loader(user: Option<String>, name: String) -> Element {
    use_title(&name);
    let lookup = use_signal(|| Lookup::Waiting);
    let wanted = (user.clone(), name.clone());
    // A record that is missing may arrive with the network or with a round of sync. One that is on
    // screen is left alone.
    use_resource(move || {
        let ((user, name), _) = (wanted.clone(), (NETWORK_CHANGES(), LAST_SYNC()));
        async move {
            if !matches!(*lookup.peek(), Lookup::Found(_)) {
                look_up(user, name, lookup).await;
            }
        }
    });
    let failure = match lookup() {
        Lookup::Waiting => return rsx! { p { class: "loading", {msg::loading()} } },
        Lookup::Failed(failure) => failure,
        Lookup::Found(found) => match classic_board(&found.body) {
            Ok(saved) => {
                return rsx! {
                    for key in [found.body.fingerprint().0] {
                        Player { key: "{key}", user: user.clone(), name: name.clone(), saved, found: found.clone() }
                    }
                };
            }
            Err(BodyError::Invalid(detail)) => msg::record_invalid(&detail),
            Err(_) => msg::record_needs_update().into(),
        },
    };
    rsx! {
        div { class: "life",
            EmptyState { title: msg::replay_failed(&name), hint: failure, div { class: "actions", Links {} } }
        }
    }
}

/// `None` for a board that only the Lab can show.
fn classic_board(body: &Body) -> Result<Option<Board>, BodyError> {
    match life::decode_any(body)? {
        Saved::Rle(rle) => Board::from_rle(&rle).map_err(|error| BodyError::Invalid(error.to_string())),
        Saved::Macrocell { .. } => Ok(None),
    }
}

#[component]
fn Links() -> Element {
    rsx! {
        Link { class: "button quiet", to: Route::LifeRecords {}, Icon { glyph: Glyph::LIST } {msg::records()} }
        Link { class: "button quiet", to: Route::FreeMode {}, Icon { glyph: Glyph::GRID } {msg::free_mode()} }
    }
}

/// Copies the address, and says if others cannot open it yet.
async fn share(user: Option<String>, name: String, own: Option<Key>) {
    let Some(user) = user.or_else(state::username) else {
        return toast::notice(msg::share_needs_login())
            .offering(msg::log_in_to_sync(), || crate::shell::go(Route::LoginPage {}))
            .show();
    };
    let address = format!("{}{}", page::window().origin(), super::replay_route(Some(&user), &name));
    if !page::copy_text(&address).await {
        return toast::failure(msg::copy_failed()).show();
    }
    let record = state::records().get_many(own.as_slice()).await.unwrap_or_default().pop();
    toast::notice(match record {
        Some(record) if record.content.as_ref().is_some_and(|it| it.visibility == Visibility::Private) => {
            msg::link_private()
        }
        Some(record) if record.delivery != Delivery::Synced => msg::link_unsent(),
        _ => msg::link_copied(),
    })
    .show();
}

#[component]
fn Player(
    user: ReadSignal<Option<String>>,
    name: ReadSignal<String>,
    saved: Option<Board>,
    found: ReadSignal<Found>,
) -> Element {
    let table = use_table(use_signal(|| Position { board: saved.unwrap_or_default(), generation: 0 }));
    let edit = move |_| {
        let Found { body, own } = found();
        let label = match own {
            Some((key, visibility)) => {
                Label { name: name(), visibility, chosen: false, loaded: Some((key, body.fingerprint())) }
            }
            None => Label::default(),
        };
        match saved {
            Some(_) => free::open(table.position(), label),
            None => {
                spawn(async move {
                    if let Some(body) = lab::replayed_body().await {
                        lab::edit(&body, &label);
                    }
                });
            }
        }
    };
    let heading = rsx! {
        div { class: "titles",
            h1 { {msg::replay_mode()} }
            p {
                bdi { class: "name", "{name}" }
                if let Some(user) = user() {
                    Link { class: "author", to: Route::UserRecords { user: user.as_str().into() }, bdi { "{user}" } }
                }
            }
        }
    };
    let extras = rsx! {
        div { class: "extras",
            Links {}
            button { class: "button quiet", disabled: table.is_playing(), onclick: edit,
                Icon { glyph: Glyph::EDIT }
                if found.read().own.is_some() { {msg::edit()} } else { {msg::remix()} }
            }
            button {
                class: "button quiet",
                disabled: table.is_playing(),
                onclick: move |_| share(user(), name(), found().own.map(|own| own.0)),
                Icon { glyph: Glyph::LINK }
                {msg::share()}
            }
        }
    };
    match saved {
        Some(saved) => rsx! { Stage { table, heading, onreset: move |()| table.restart(saved), {extras} } },
        None => rsx! { LabReplay { body: found.read().body.clone(), heading, {extras} } },
    }
}
