//! Where the player was in a list, so that Back from a record leads there again.

use std::cell::Cell;

use dioxus::prelude::*;
use tessera_app::platform::page::{listen, window};
use tessera_app::platform::property;

use crate::kit::model::listing::Filter;
use crate::kit::session::scope::Scope;

#[derive(Clone, Default, PartialEq)]
pub struct Place {
    pub page: usize,
    pub words: String,
    pub filter: Filter,
    /// Which of the list's own choices is made. The first is everything.
    pub choice: usize,
}

thread_local! {
    /// Whether the last navigation was Back or Forward. A link starts a list afresh.
    static RETURNING: Cell<bool> = const { Cell::new(false) };
}

/// The list that was shown last, with its address.
#[derive(Default)]
struct LastList(String, Place);

pub fn watch_navigation() {
    let load = window().performance().map(|performance| performance.get_entries_by_type("navigation").get(0));
    RETURNING.set(load.and_then(|load| property(&load, "type")).is_some_and(|way| way == "back_forward"));
    listen(&window(), "popstate", |event| RETURNING.set(event.is_trusted()));
    listen(&window(), "click", |_| RETURNING.set(false));
}

pub fn is_returning() -> bool {
    RETURNING.get()
}

pub fn use_place() -> Signal<Place> {
    let address = use_hook(|| window().location().pathname().unwrap_or_default());
    let last = use_hook(|| Scope::Records.cell::<LastList>());
    let place = use_signal(|| Some(last.take()).filter(|it| is_returning() && it.0 == address).unwrap_or_default().1);
    use_effect(move || drop(last.replace(LastList(address.clone(), place()))));
    place
}
