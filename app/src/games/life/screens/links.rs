//! Several of Life's screens have these links.

use dioxus::prelude::*;

use crate::games::life::msg;
use crate::games::life::routes::Route;
use crate::kit::ui::{Glyph, Icon};

#[component]
pub fn RecordsLink() -> Element {
    rsx! {
        Link { class: "button quiet", to: Route::LifeRecords, Icon { glyph: Glyph::LIST } {msg::records()} }
    }
}

#[component]
pub fn AuthorLink(user: String) -> Element {
    rsx! {
        Link { class: "author", to: Route::UserRecords { user: user.as_str().into() }, bdi { "{user}" } }
    }
}
