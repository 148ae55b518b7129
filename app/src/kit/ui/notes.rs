//! What a screen says beside its content, or in its place.

use dioxus::prelude::*;
use tessera_app::platform::web_storage::WebStorage;

use super::{Glyph, Icon};
use crate::kit::model::address::Address;
use crate::kit::text::msg;

#[component]
pub fn Loading() -> Element {
    rsx! { p { class: "loading", {msg::loading()} } }
}

/// A sentence beside an icon.
#[component]
pub fn Note(glyph: Glyph, text: String, #[props(default)] is_warning: bool, role: Option<&'static str>) -> Element {
    rsx! {
        p { class: if is_warning { "note warn" } else { "note" }, role, Icon { glyph } span { "{text}" } }
    }
}

#[component]
pub fn Problem(text: Option<String>) -> Element {
    rsx! {
        if let Some(text) = text {
            p { class: "note bad", role: "alert", Icon { glyph: Glyph::ALERT } span { "{text}" } }
        }
    }
}

#[component]
pub fn EmptyState(title: String, hint: String, #[props(default)] is_whole_page: bool, children: Element) -> Element {
    rsx! {
        div { class: "empty",
            div { class: "empty-tiles", aria_hidden: "true", i {} i {} i {} i {} }
            h2 { aria_level: is_whole_page.then_some(1), "{title}" }
            p { "{hint}" }
            {children}
        }
    }
}

/// Stands in for a game's screen that cannot be shown, and has a link that leads on.
#[component]
pub fn DeadEnd(
    game: &'static str,
    title: &'static str,
    hint: String,
    #[props(into)] to: Address,
    link: &'static str,
) -> Element {
    rsx! { div { class: game, EmptyState { title, hint, is_whole_page: true, Link { class: "button primary", to, "{link}" } } } }
}

/// A game's explanation of itself, shown until it is dismissed on this device.
#[component]
pub fn FirstRun(game: &'static str, text: String) -> Element {
    let note = format!("explained.{game}");
    let mut explained = use_signal(|| WebStorage::Device.get(&note).is_some());
    let dismiss = move |_| {
        WebStorage::Device.set(&note, Some("1"));
        explained.set(true);
    };
    rsx! {
        if !explained() {
            aside { class: "first-run",
                p { "{text}" }
                button { class: "button quiet", onclick: dismiss, {msg::got_it()} }
            }
        }
    }
}
