//! What goes into the lazy chunk: every screen but the home screen.
#![cfg(target_arch = "wasm32")]

use dioxus::prelude::*;
use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;

use super::about::About;
use super::account::{LinkPage, LogOutWarning, LoginPage, RecoveryPage, WhosPlaying};
use super::drafts_v1;
use super::friends::{Awaiting, FriendInvitation, Friends};
use super::games::{self, GAMES};
use super::help::Help;
use super::home::Home;
use super::library::{Library, Trash};
use super::open::Open;
use super::profile::Profile;
use super::settings::Settings;
use super::tap_guard::TapGuard;
use crate::kit::lazy_chunk::LazyChunk;
use crate::kit::model::address::Address;
use crate::kit::model::routes::AppRoute;
use crate::kit::records::save::ReplaceQuestion;
use crate::kit::records::titles::{self, TitleTranslation};
use crate::kit::records::transfer::TransferDialogs;
use crate::kit::text::msg;
use crate::kit::together::notifications::NotificationUpkeep;
use crate::kit::ui::{EmptyState, InputDevices, use_title};

static CHUNK: LazyChunk = LazyChunk {
    screen,
    dialogs: || rsx! { TransferDialogs {} LogOutWarning {} WhosPlaying {} ReplaceQuestion {} TapGuard {} InputDevices {} TitleTranslation {} NotificationUpkeep {} },
    awaiting: || rsx! { Awaiting {} },
    thumbnail: |kind, body| (games::game_of(kind)?.thumbnail)(body),
    translate_title: |kind, body, title| titles::translate_with(games::game_of(kind)?.record_title?, kind, body, title),
    keep_work: games::keep_work,
    migrate_drafts: || drafts_v1::migrate().boxed_local(),
};

#[cfg(split)]
#[wasm_split_helpers::wasm_split(lazy, fallible)]
fn enter_chunk() -> Result<&'static LazyChunk, wasm_split_helpers::SplitLoaderError> {
    Ok(&CHUNK)
}

#[cfg(not(split))]
async fn enter_chunk() -> Result<&'static LazyChunk, ()> {
    Ok(&CHUNK)
}

pub fn download() -> LocalBoxFuture<'static, Option<&'static LazyChunk>> {
    enter_chunk().map(Result::ok).boxed_local()
}

fn screen(address: &Address) -> Element {
    match AppRoute::parse(address) {
        Some(AppRoute::Home) => rsx! { Home {} },
        Some(AppRoute::LoginPage) => rsx! { LoginPage {} },
        Some(AppRoute::RecoveryPage) => rsx! { RecoveryPage {} },
        Some(AppRoute::Invitation { code }) => rsx! { LoginPage { invitation: code.0 } },
        Some(AppRoute::LinkPage) => rsx! { LinkPage {} },
        Some(AppRoute::ScannedLink { code }) => rsx! { LinkPage { code: code.0 } },
        Some(AppRoute::Library) => rsx! { Library {} },
        Some(AppRoute::Trash) => rsx! { Trash {} },
        Some(AppRoute::Friends) => rsx! { Friends {} },
        Some(AppRoute::FriendInvitation { code }) => rsx! { FriendInvitation { code } },
        Some(AppRoute::Settings) => rsx! { Settings {} },
        Some(AppRoute::Profile) => rsx! { Profile {} },
        Some(AppRoute::Help) => rsx! { Help {} },
        Some(AppRoute::About) => rsx! { About {} },
        Some(AppRoute::Open) => rsx! { Open {} },
        None => GAMES.iter().find_map(|game| (game.screen)(address)).unwrap_or_else(|| rsx! { NotFound {} }),
    }
}

#[component]
fn NotFound() -> Element {
    use_title(msg::not_found());
    rsx! {
        h1 { class: "unseen", {msg::not_found()} }
        EmptyState { title: msg::not_found(), hint: msg::not_found_hint(),
            Link { class: "button primary", to: AppRoute::Home, {msg::to_games()} }
        }
    }
}
