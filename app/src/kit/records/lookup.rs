//! Finding the record that an address names.

use dioxus::prelude::*;
use tessera_core::account::Username;
use tessera_core::record::{Body, BodyError, Key, Visibility};
use tessera_core::sync::client::Delivery;

use super::public;
use crate::kit::session::state::{self, LAST_SYNC, NETWORK_CHANGES, SPACE};
use crate::kit::text::{self, msg};
use crate::kit::ui::Loading;

#[derive(Clone, PartialEq)]
pub struct Found {
    /// The owner and the name, as the address has them.
    pub user: Option<String>,
    pub name: String,
    pub body: Body,
    /// Set for one's own record.
    pub own: Option<(Key, Visibility)>,
}

#[derive(Clone, PartialEq)]
enum Lookup {
    Waiting,
    Found(Found),
    Failed(String),
}

/// One's own records come from the device. Other people's show at once if they were seen before,
/// and then as the server has them.
async fn look_up(kind: &str, user: Option<String>, name: String, mut tell: impl FnMut(Lookup)) {
    let Ok(key) = Key::new(kind, &name) else {
        return tell(Lookup::Failed(msg::replay_missing().into()));
    };
    let found = |body, own| Lookup::Found(Found { user: user.clone(), name: name.clone(), body, own });
    let me = SPACE.peek().login.as_ref().map(|login| login.username.clone());
    let is_own = user.as_ref().is_none_or(|user| me.as_ref().is_some_and(|me| Username::same(me, user)));
    if is_own {
        match state::records().get(&key).await {
            Ok(record) => match record.content {
                Some(it) => return tell(found(it.body, Some((key, it.visibility)))),
                None if record.delivery != Delivery::Synced => {
                    return tell(Lookup::Failed(msg::replay_missing().into()));
                }
                None => {}
            },
            Err(error) if user.is_none() => return tell(Lookup::Failed(text::client_error(&error))),
            Err(_) => {}
        }
    }
    let Some(user) = &user else { return tell(Lookup::Failed(msg::replay_missing().into())) };
    let seen = if is_own { None } else { public::seen_body(&key.kind, user, &key.name).await };
    if let Some(body) = seen.clone() {
        tell(found(body, None));
    }
    match public::fetch_body(&key.kind, user, &key.name).await {
        Ok(Some(body)) => tell(found(body, None)),
        Ok(None) => tell(Lookup::Failed(msg::replay_missing().into())),
        Err(_) if seen.is_some() => {}
        Err(error) => tell(Lookup::Failed(format!("{} {}", msg::replay_not_here(), text::api_error(&error)))),
    }
}

/// The record as the server has it, or as it was last seen if the server is out of reach.
pub async fn find(kind: &str, user: Option<String>, name: String) -> Result<Found, String> {
    let mut last = Lookup::Waiting;
    look_up(kind, user, name, |lookup| last = lookup).await;
    match last {
        Lookup::Found(found) => Ok(found),
        Lookup::Failed(failure) => Err(failure),
        Lookup::Waiting => Err(msg::replay_missing().into()),
    }
}

fn use_lookup(kind: &'static str, user: Option<String>, name: String) -> Signal<Lookup> {
    let mut lookup = use_signal(|| Lookup::Waiting);
    let wanted = (user, name);
    // A record that is missing may arrive with the network or with a round of sync. One that is on
    // screen is left alone.
    use_resource(move || {
        let ((user, name), _) = (wanted.clone(), (NETWORK_CHANGES(), LAST_SYNC()));
        async move {
            if !matches!(*lookup.peek(), Lookup::Found(_)) {
                look_up(kind, user, name, |found| lookup.set(found)).await;
            }
        }
    });
    lookup
}

/// The record that an address names. `show` makes its screen, and `failed` says why there is none.
#[component]
pub fn Opened(
    kind: &'static str,
    user: Option<String>,
    name: String,
    show: Callback<Found, Result<Element, BodyError>>,
    failed: Callback<String, Element>,
) -> Element {
    rsx! {
        // Another address starts afresh.
        for key in [format!("{user:?}/{name}")] {
            Loader { key: "{key}", kind, user: user.clone(), name: name.clone(), show, failed }
        }
    }
}

#[component]
fn Loader(
    kind: &'static str,
    user: Option<String>,
    name: String,
    show: Callback<Found, Result<Element, BodyError>>,
    failed: Callback<String, Element>,
) -> Element {
    match use_lookup(kind, user, name)() {
        Lookup::Waiting => rsx! { Loading {} },
        Lookup::Failed(failure) => failed(failure),
        Lookup::Found(found) => show(found).unwrap_or_else(|error| failed(unreadable(&error))),
    }
}

/// Why a body that was found cannot be shown.
pub fn unreadable(error: &BodyError) -> String {
    if let BodyError::Invalid(detail) = error { msg::record_invalid(detail) } else { msg::record_needs_update().into() }
}
