//! The page that an invitation link opens. It takes a newcomer through registration, and then into the game.

use dioxus::prelude::*;
use serde::Deserialize;
use tessera_core::account::Username;
use tessera_core::sync::client::BatchSize;
use tessera_core::sync::wire::code;
use tessera_core::together::InvitationOffer;

use crate::kit::account_api;
use crate::kit::model::address::{Address, Segment};
use crate::kit::model::routes::AppRoute;
use crate::kit::session::scope::{Scope, Scoped};
use crate::kit::session::state::{self, NETWORK_CHANGES};
use crate::kit::text::{self, msg};
use crate::kit::together::Correspondence;
use crate::kit::ui::{EmptyState, Loading, Problem, go, use_task, use_title};
use crate::shell::games::correspondence;

/// A guest has accepted the invitation with this code, and has gone to log in.
static ACCEPTED: Scoped<Option<Segment>> = Scoped::within(Scope::Player, || None);

/// Returns where the invitation leads.
async fn accept(code: Segment, game: Option<&Correspondence>) -> Result<Address, String> {
    #[derive(Deserialize)]
    struct Answer {
        game: Option<String>,
    }
    let answer = account_api::post(&format!("/friends/invitations/{code}/accept"), &()).await;
    let Answer { game: id } = answer.map_err(|error| text::api_error(&error))?;
    let _ = tessera_app::sync::round(&mut BatchSize::default()).await;
    Ok(game.zip(id).map_or(AppRoute::Friends.into(), |(game, id)| (game.route)(&id)))
}

#[component]
pub fn FriendInvitation(code: ReadSignal<Segment>) -> Element {
    use_title(msg::invitation());
    let offer = use_resource(move || async move {
        NETWORK_CHANGES();
        account_api::get::<InvitationOffer>(&format!("/friends/invitations/{code}")).await
    });
    let hint = match offer() {
        None => return rsx! { Loading {} },
        Some(Ok(offer)) => return rsx! { Offer { code, offer } },
        Some(Err(error)) if error.code() == Some(code::NOT_FOUND) => msg::invitation_gone().into(),
        Some(Err(error)) => text::api_error(&error),
    };
    rsx! {
        h1 { class: "unseen", {msg::invitation()} }
        EmptyState { title: msg::invitation_failed(), hint, Link { class: "button primary", to: AppRoute::Home, {msg::to_games()} } }
    }
}

#[component]
fn Offer(code: ReadSignal<Segment>, offer: InvitationOffer) -> Element {
    let (task, navigator) = (use_task(), use_navigator());
    let game = correspondence().find(|(game, _)| Some(game.kind) == offer.game.as_deref());
    let is_own = state::username().is_some_and(|own| Username::same(&own, &offer.username));
    let proceed = move || {
        if state::username().is_none() {
            *ACCEPTED.write() = Some(code());
            go(AppRoute::LoginPage);
        } else {
            task.run(accept(code(), game.map(|(_, game)| game)), move |address| _ = navigator.replace(address));
        }
    };
    use_future(move || async move {
        if ACCEPTED.write().take() == Some(code()) && state::username().is_some() && !is_own {
            proceed();
        }
    });
    rsx! {
        div { class: "page narrow",
            section { class: "panel login",
                h1 { {msg::invitation_from(&offer.username)} }
                if let Some(((game, rules), terms)) = game.zip(offer.terms.as_ref()) {
                    p { b { {(game.title)()} } " · " {(rules.terms)(terms, is_own)} }
                }
                p { class: "muted", if is_own { {msg::invitation_own()} } else { {msg::invitation_meaning()} } }
                if state::username().is_none() { p { class: "muted", {msg::invitation_needs_account()} } }
                Problem { text: task.error() }
                if !is_own {
                    button { class: "button primary wide", disabled: task.is_busy(), onclick: move |_| proceed(), {msg::accept()} }
                }
            }
        }
    }
}
