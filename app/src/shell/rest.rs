//! The page comes in two parts: what the home screen needs, and the rest.
//!
//! A release build cuts the wasm along its call graph. Whatever can be reached only through [`get`] or [`in_rest`]
//! is in the rest. Other builds are one piece, and behave alike.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::platform::page;

use super::state::{self, NETWORK_CHANGES};
use super::{Route, games};
use crate::account::LogOutWarning;
use crate::records::save::ReplaceQuestion;
use crate::records::transfer::TransferDialogs;
use crate::text::msg;
use crate::ui::EmptyState;

/// What the frame needs at once, if it is there.
pub struct Rest {
    screen: fn(&Route) -> Element,
    pub dialogs: fn() -> Element,
    keep_work: fn(),
}

static CODE: Rest = Rest {
    screen: |route| route.render(0),
    dialogs: || rsx! { TransferDialogs {} LogOutWarning {} ReplaceQuestion {} },
    keep_work: games::keep_work,
};

static ARRIVED: GlobalSignal<Option<&'static Rest>> = Signal::global(|| None);

#[cfg(split)]
#[wasm_split_helpers::wasm_split(rest, fallible)]
fn download() -> Result<&'static Rest, wasm_split_helpers::SplitLoaderError> {
    Ok(&CODE)
}

#[cfg(not(split))]
async fn download() -> Result<&'static Rest, ()> {
    Ok(&CODE)
}

pub fn get() -> Option<&'static Rest> {
    ARRIVED()
}

/// Stores whatever is unsaved, for a page that is about to go. Without the rest there is nothing.
pub fn keep_work() {
    get().inspect(|rest| (rest.keep_work)());
}

/// False if the rest is neither cached nor within reach.
pub async fn load() -> bool {
    let Ok(rest) = download().await else { return false };
    if ARRIVED.peek().is_none() {
        *ARRIVED.write() = Some(rest);
        state::rest_has_arrived();
    }
    true
}

pub fn preload() {
    spawn_forever(async { _ = load().await });
}

/// `in_rest!(name: Type, … => Result, work)` is a future that does the work once the rest is there, and keeps its code
/// out of the first part. The names are variables that it takes along. It gives `None` if the rest is out of reach.
macro_rules! in_rest {
    ($($name:ident: $type:ty),* => $result:ty, $work:expr) => {{
        #[cfg(split)]
        #[wasm_split_helpers::wasm_split(rest)]
        fn run($($name: $type),*) -> $result {
            $work
        }
        #[cfg(not(split))]
        async fn run($($name: $type),*) -> $result {
            $work
        }
        async move { if $crate::shell::rest::load().await { Some(run($($name),*).await) } else { None } }
    }};
}
pub(crate) use in_rest;

/// `later!(name: Type, … => work)` starts such work, and tells the player if it cannot be done.
macro_rules! later {
    ($($name:ident: $type:ty),* => $work:expr) => {{
        let work = $crate::shell::rest::in_rest!($($name: $type),* => (), $work);
        dioxus::core::spawn_forever(async move {
            if work.await.is_none() {
                $crate::ui::toast::failure($crate::text::msg::not_downloaded_hint()).show();
            }
        });
    }};
}
pub(crate) use later;

/// Any screen but the home screen.
#[component]
pub fn Screen(route: Route) -> Element {
    let attempt = use_resource(|| (NETWORK_CHANGES(), load()).1);
    match (get(), attempt()) {
        (Some(rest), _) => (rest.screen)(&route),
        (None, Some(false)) => rsx! {
            EmptyState { title: msg::not_downloaded(), hint: msg::not_downloaded_hint(),
                // The server may have moved on to a version with other files.
                if page::is_online() {
                    button { class: "button primary", onclick: |_| page::reload(), {msg::reload()} }
                }
            }
        },
        (None, _) => rsx! { p { class: "loading", {msg::loading()} } },
    }
}
