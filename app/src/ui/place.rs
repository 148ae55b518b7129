//! Where the player was in a list, so that Back from a record leads there again.

use std::cell::{Cell, RefCell};

use dioxus::prelude::*;
use tessera_app::listing::Filter;
use tessera_app::platform::page::{listen, window};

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
    /// The list that was shown last, by its address.
    static LAST: RefCell<(String, Place)> = RefCell::default();
}

pub fn watch_navigation() {
    listen(&window(), "popstate", |event| RETURNING.set(event.is_trusted()));
    listen(&window(), "click", |_| RETURNING.set(false));
}

pub fn use_place() -> Signal<Place> {
    let address = use_hook(|| window().location().pathname().unwrap_or_default());
    let place =
        use_signal(|| Some(LAST.take()).filter(|last| RETURNING.get() && last.0 == address).unwrap_or_default().1);
    use_effect(move || LAST.set((address.clone(), place())));
    place
}
