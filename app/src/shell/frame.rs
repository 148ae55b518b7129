//! What surrounds every screen: the bar on top, urgent notes, and the account at the end.

use std::fmt;
use std::str::FromStr;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use dioxus::router::routable::SiteMapSegment;
use tessera_app::platform::{offline, page};
use tessera_engine::sync::client::{Standing, StorageError};

use super::chip::SyncChip;
use super::home::Home;
use super::rest::later;
use super::scope::GENERATION;
use super::state::{IS_HELD, LOGIN, STORAGE_ERROR, UPDATE_READY};
use super::{Route, rest, visits};
use crate::account::{AccountBar, api, remember_page};
use crate::text::{self, msg};
use crate::ui::toast::Toasts;
use crate::ui::{EmptyState, Glyph, Icon, use_title};

/// What the router is given. `Route` itself would make it name every screen, and so bring them all into the first part.
#[derive(Clone)]
pub struct Framed(Route);

impl FromStr for Framed {
    type Err = <Route as FromStr>::Err;

    fn from_str(address: &str) -> Result<Self, Self::Err> {
        address.parse().map(Self)
    }
}

impl fmt::Display for Framed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Routable for Framed {
    const SITE_MAP: &'static [SiteMapSegment] = Route::SITE_MAP;

    fn render(&self, _level: usize) -> Element {
        rsx! { Frame { route: self.0.clone() } }
    }
}

#[component]
fn Frame(route: Route) -> Element {
    let (is_login, generation) = (route.is_login(), GENERATION());
    if !visits::admit(&route) {
        navigator().replace(Framed(Route::Home {}));
        return rsx! {};
    }
    if !is_login {
        remember_page(&route);
    }
    rsx! {
        div { class: if route.is_play() { "frame fixed" } else { "frame" },
            header { class: "bar",
                Link { class: "brand", to: Route::Home {},
                    img { src: "/icons/icon.svg", alt: "", width: "28", height: "28" }
                    span { "Tessera" }
                }
                if UPDATE_READY() {
                    button { class: "chip update", title: msg::update_hint(), onclick: move |_| update(),
                        Icon { glyph: Glyph::DOWNLOAD }
                        {msg::update()}
                    }
                }
                SyncChip {}
                nav { aria_label: msg::navigation(),
                    NavLink { to: Route::Library {}, glyph: Glyph::LIBRARY, label: msg::library() }
                    NavLink { to: Route::Profile {}, glyph: Glyph::USER, label: msg::profile() }
                    NavLink { to: Route::Settings {}, glyph: Glyph::SETTINGS, label: msg::settings() }
                }
            }
            Banner { is_login }
            // A screen holds nothing over from the last account. Only a login page has to see its own login through.
            for key in [if is_login { 0 } else { generation }] {
                main { key: "{key}", if route == (Route::Home {}) { Home {} } else { rest::Screen { route: route.clone() } } }
            }
            if !is_login {
                AccountBar {}
            }
        }
        {rest::get().map(|rest| (rest.dialogs)())}
        Toasts {}
    }
}

/// Loads the new version, and brings the boards that are open along.
pub fn update() {
    rest::keep_work();
    spawn_forever(offline::apply_update());
}

#[component]
fn NavLink(to: Route, glyph: Glyph, label: &'static str) -> Element {
    rsx! {
        Link { class: "nav-link", to, title: label,
            Icon { glyph }
            span { "{label}" }
        }
    }
}

/// Something that keeps records from being saved or synced until the player acts.
#[component]
fn Banner(is_login: bool) -> Element {
    let standing = LOGIN.read().as_ref().map(|login| login.standing).filter(|_| !is_login);
    let (text, action) = match (STORAGE_ERROR(), standing) {
        (Some(error), _) => {
            let reload = move |_| {
                rest::keep_work();
                if error == StorageError::Outdated { update() } else { page::reload() }
            };
            let text = STORAGE_ERROR.read().as_ref().map(text::storage_error).unwrap_or_default();
            (text, rsx! { button { class: "button quiet", onclick: reload, {msg::reload()} } })
        }
        (None, Some(standing)) if standing != Standing::Active => {
            let label = if standing == Standing::Gone { msg::choose() } else { msg::log_in() };
            (
                text::standing(standing).into(),
                rsx! { Link { class: "button quiet", to: Route::LoginPage {}, "{label}" } },
            )
        }
        (None, Some(_)) if IS_HELD() => (
            msg::records_held().into(),
            rsx! { button { class: "button quiet", onclick: |_| later!(=> api::release_held_records()), {msg::records_release()} } },
        ),
        _ => return rsx! {},
    };
    rsx! {
        div { class: "banner", role: "alert",
            Icon { glyph: Glyph::ALERT }
            p { "{text}" }
            {action}
        }
    }
}

#[component]
pub fn NotFound(path: Vec<String>) -> Element {
    use_title(msg::not_found());
    rsx! {
        h1 { class: "unseen", {msg::not_found()} }
        EmptyState { title: msg::not_found(), hint: msg::not_found_hint(),
            Link { class: "button primary", to: Route::Home {}, {msg::to_games()} }
        }
    }
}
