//! Makes a link that invites a friend.

use dioxus::prelude::*;
use tessera_app::platform::page;
use tessera_core::together::{InvitationCode, InvitationOffer};

use crate::kit::account_api;
use crate::kit::model::address::Address;
use crate::kit::model::routes::AppRoute;
use crate::kit::text::{self, msg};
use crate::kit::ui::{Glyph, Icon, Problem, toast, use_task};

/// Shows a button, and then the link that it has made. A link is shown only beside the offer that it was made for.
#[component]
pub fn InvitationLink(offer: ReadSignal<InvitationOffer>) -> Element {
    let task = use_task();
    let mut made = use_signal(|| None::<(InvitationOffer, String)>);
    let make = move |_| {
        let offer = offer();
        let work = async move {
            let answer = account_api::post("/friends/invitations", &offer).await;
            let InvitationCode { code } = answer.map_err(|error| text::api_error(&error))?;
            let route = Address::from(AppRoute::FriendInvitation { code: code.as_str().into() });
            Ok((offer, format!("{}{route}", page::window().origin())))
        };
        task.run(work, move |link| made.set(Some(link)));
    };
    let Some((_, link)) = made().filter(|(made_for, _)| *made_for == offer()) else {
        return rsx! {
            button { class: "button", r#type: "button", disabled: task.is_busy(), onclick: make,
                Icon { glyph: Glyph::LINK }
                {msg::invitation_make()}
            }
            Problem { text: task.error() }
        };
    };
    let copied = link.clone();
    let copy = move |_| {
        let link = copied.clone();
        async move {
            if page::copy_text(&link).await {
                toast::notice(msg::link_copied())
            } else {
                toast::failure(msg::invitation_copy_failed())
            }
            .show();
        }
    };
    rsx! {
        div { class: "invitation",
            p { class: "invitation-link", "data-testid": "invitation-link", "{link}" }
            p { class: "muted small", {msg::invitation_hint()} }
            button { class: "button", r#type: "button", onclick: copy, Icon { glyph: Glyph::COPY } {msg::copy_link()} }
        }
    }
}
