//! The page for playing with friends: games by correspondence, challenges, and the friends themselves.
#![cfg(target_arch = "wasm32")]

mod awaiting;
mod challenges;
mod games;
mod invitation;
mod people;
mod setbacks;

use dioxus::prelude::*;
use tessera_app::platform::notifications;
use tessera_core::together::Action;

pub use awaiting::Awaiting;
pub use invitation::FriendInvitation;

use super::games::correspondence;
use crate::kit::model::address::Address;
use crate::kit::model::mailbox::allows_strangers;
use crate::kit::model::routes::AppRoute;
use crate::kit::session::state::LOGIN;
use crate::kit::text::msg;
use crate::kit::together::mailbox::{act, use_mailbox};
use crate::kit::together::notifications::NotificationSwitch;
use crate::kit::ui::{Check, EmptyState, Glyph, Icon, Loading, use_title};
use challenges::ChallengeList;
use games::GameList;
use people::People;
use setbacks::Setbacks;

#[component]
pub fn Friends() -> Element {
    use_title(msg::friends());
    use_future(|| async { notifications::close(&Address::from(AppRoute::Friends).to_string()).await });
    let mailbox = use_mailbox();
    // While the dialog for a new game is open, this has the opponent's name, which may be empty.
    let mut opponent = use_signal(|| None::<String>);
    let close = use_callback(move |()| opponent.set(None));
    let is_logged_in = LOGIN.read().is_some();
    rsx! {
        div { class: "page narrow friends",
            div { class: "page-head",
                h1 { {msg::friends()} }
                if is_logged_in {
                    button { class: "button primary", onclick: move |_| opponent.set(Some(String::new())),
                        Icon { glyph: Glyph::PLUS }
                        {msg::friends_new_game()}
                    }
                }
            }
            if !is_logged_in {
                EmptyState { title: msg::friends_play(), hint: msg::friends_need_login(),
                    Link { class: "button primary", to: AppRoute::LoginPage, {msg::log_in_to_play()} }
                }
            } else if let Some(mailbox) = mailbox() {
                Setbacks { mailbox: mailbox.clone() }
                ChallengeList { mailbox: mailbox.clone(), shows_open: true }
                GameList { mailbox: mailbox.clone(), shows_open: true }
                People { mailbox: mailbox.clone(), onchallenge: move |name| opponent.set(Some(name)) }
                ChallengeList { mailbox: mailbox.clone(), shows_open: false }
                GameList { mailbox: mailbox.clone(), shows_open: false }
                section { class: "panel", aria_label: msg::settings(),
                    NotificationSwitch {}
                    Check {
                        label: msg::strangers_allow(),
                        hint: msg::strangers_hint().to_owned(),
                        checked: allows_strangers(&mailbox),
                        onchange: |is_on| act(&Action::AllowStrangers(is_on), None),
                    }
                }
            } else {
                Loading {}
            }
            {opponent().zip(correspondence().next()).map(|(name, (_, game))| (game.new_game)(name, close))}
        }
    }
}
