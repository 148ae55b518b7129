//! The player's friends in the lobby, each of whom can be challenged whether or not they are online.

use dioxus::prelude::*;

use crate::games::gomoku::msg;
use crate::games::gomoku::screens::controls::{Button, LinkButton, Look};
use crate::games::gomoku::screens::correspondence::NewGameDialog;
use crate::kit::model::mailbox::friend_names;
use crate::kit::model::routes::AppRoute;
use crate::kit::together::mailbox::use_mailbox;
use crate::kit::together::presence::{self, use_presence};
use crate::kit::ui::Glyph;

/// The page of friends has any others.
const MAX_SHOWN: usize = 5;

#[component]
pub fn FriendList() -> Element {
    let (mailbox, presence) = (use_mailbox(), use_presence());
    let mut opponent = use_signal(|| None::<String>);
    let mut names = mailbox().map(|mailbox| friend_names(&mailbox)).unwrap_or_default();
    let presence = presence.read();
    names.sort_by_key(|name| !presence.iter().flat_map(|all| &all.friends).any(|it| it.online && it.username == *name));
    rsx! {
        div { class: "page-head",
            h2 { class: "online-heading", {msg::friends()} }
            LinkButton { look: Look::Quiet, glyph: Glyph::FRIENDS, label: msg::friends_play(), to: AppRoute::Friends }
        }
        if !names.is_empty() {
            ul { class: "rows",
                for name in names.into_iter().take(MAX_SHOWN) {
                    li { key: "{name}", class: "row online-room", "data-testid": "friend-row",
                        div { class: "about",
                            bdi { class: "name", "{name}" }
                            div { class: "meta", {presence::describe(presence.as_ref(), &name)} }
                        }
                        Button { label: msg::friend_challenge(), onclick: move |()| opponent.set(Some(name.clone())) }
                    }
                }
            }
        }
        if let Some(name) = opponent() { NewGameDialog { opponent: name, onclose: move |()| opponent.set(None) } }
    }
}
