//! Online play: the lobby, a room, and the ratings.

mod chat;
mod link;
mod lobby;
mod ratings;
mod room;
mod seats;
mod words;

use dioxus::prelude::*;

use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::kit::model::address::Segment;
use crate::kit::model::routes::AppRoute;
use crate::kit::records::public;
use crate::kit::session::state::{LOGIN, NETWORK_CHANGES};
use crate::kit::ui::{EmptyState, Field, Glyph, Icon, Problem, use_title};
use link::{ONLINE, Place, Status};

pub use link::{is_account_playing, resume};
pub use ratings::{GomokuPlayer, GomokuRatings};

/// An invitation leads to the usual address, and is taken up as soon as the player is known.
#[component]
pub fn GomokuInvite(room: Segment) -> Element {
    use_hook(|| {
        link::invite(&room.0);
        navigator().replace(Route::GomokuOnline);
    });
    rsx! {}
}

#[component]
pub fn GomokuOnline() -> Element {
    use_title(msg::online());
    use_effect(|| link::attend((LOGIN(), NETWORK_CHANGES())));
    use_drop(link::look_away);
    let (status, place) = ONLINE.with(|online| (online.status.clone(), online.place.clone()));
    let screen = match (status, place) {
        (Status::Nameless(problem), _) => rsx! { Introduction { problem } },
        (Status::Replaced, _) => rsx! {
            Notice { title: msg::online_replaced(), hint: msg::online_replaced_hint(), retry: msg::online_play_here() }
        },
        (_, Place::Room(sight, heard_at)) => rsx! { room::RoomScreen { sight, heard_at } },
        (Status::Connected, place) => {
            rsx! { lobby::Lobby { search: if let Place::Queue(engine) = place { Some(engine) } else { None } } }
        }
        (Status::Connecting, _) => rsx! { p { class: "loading", {msg::online_connecting()} } },
        (Status::Lost, _) => rsx! { NoConnection {} },
    };
    rsx! { {screen} lobby::FullRoom {} }
}

#[component]
fn NoConnection() -> Element {
    let hint = public::use_excuse(msg::online_offline_hint());
    rsx! { Notice { title: msg::online_offline(), hint, retry: msg::try_again() } }
}

#[component]
fn Notice(title: String, hint: String, retry: String) -> Element {
    rsx! {
        div { class: "gomoku", role: "status",
            EmptyState { title, hint,
                div { class: "actions",
                    Link { class: "button primary", to: Route::Gomoku, Icon { glyph: Glyph::PLAY } {msg::online_play_offline()} }
                    button { class: "button", onclick: |_| link::restart(), "{retry}" }
                }
            }
        }
    }
}

#[component]
fn Introduction(problem: Option<String>) -> Element {
    let name = use_signal(link::last_nickname);
    let submit = move |event: FormEvent| {
        event.prevent_default();
        link::introduce(&name());
    };
    rsx! {
        div { class: "gomoku online-scroll",
            div { class: "page",
                form { class: "panel login", onsubmit: submit,
                    h1 { {msg::online()} }
                    p { class: "muted", {msg::online_intro()} }
                    Field { label: msg::online_nickname(), value: name, autocomplete: "nickname" }
                    Problem { text: problem }
                    button { class: "button primary", r#type: "submit", {msg::online_as_guest()} }
                    Link { class: "button", to: AppRoute::LoginPage, {msg::online_log_in()} }
                }
            }
        }
    }
}
