//! What the home screen leads with: the games, the challenges and the requests that await the player.

use dioxus::prelude::*;

use super::{challenges, games};
use crate::kit::model::address::Address;
use crate::kit::model::mailbox::{self, Relation};
use crate::kit::model::routes::AppRoute;
use crate::kit::text::msg;
use crate::kit::together::Urgency;
use crate::kit::together::mailbox::{own_account, use_mailbox, use_now};
use crate::kit::ui::{Glyph, Icon};

/// Any further cards are only counted.
const MAX_CARDS: usize = 3;

fn card(class: &str, picture: Element, title: &str, detail: &str, to: Address) -> Element {
    rsx! {
        div { class: "challenge {class}", "data-testid": "awaiting",
            span { class: "challenge-tile", {picture} }
            div {
                Link { class: "covering", to, bdi { "{title}" } }
                p { "{detail}" }
            }
            Icon { glyph: Glyph::FORWARD }
        }
    }
}

#[component]
pub fn Awaiting() -> Element {
    let (mailbox, now) = (use_mailbox(), use_now());
    let Some(mailbox) = mailbox() else { return rsx! {} };
    let to_friends = |class, glyph, title: &str, detail: &str| {
        card(class, rsx! { Icon { glyph } }, title, detail, AppRoute::Friends.into())
    };
    let mut cards = Vec::new();
    if !mailbox.notices.is_empty() {
        cards.push(to_friends(
            "urgent",
            Glyph::ALERT,
            &msg::setbacks(mailbox.notices.len() as u64),
            msg::setbacks_hint(),
        ));
    }
    for row in games::rows(&mailbox, now).into_iter().filter(|row| row.urgency <= Urgency::AwaitsPlayer) {
        let class = if row.urgency == Urgency::Endangered { "urgent" } else { row.game };
        cards.push(card(class, row.picture, &row.opponent, &row.status, row.to));
    }
    let listed = mailbox::challenges(&mailbox, &own_account());
    for it in listed.iter().filter(|it| it.awaits_player()) {
        cards.push(to_friends(
            &it.challenge.game,
            Glyph::FLAG,
            &msg::challenge_from(it.other_name()),
            &challenges::describe(it),
        ));
    }
    for contact in mailbox::contacts(&mailbox).iter().filter(|it| it.relation == Relation::Asking) {
        cards.push(to_friends("", Glyph::FRIENDS, &contact.username, msg::friend_asking()));
    }
    let more = cards.len().saturating_sub(MAX_CARDS) as u64;
    rsx! {
        {cards.into_iter().take(MAX_CARDS)}
        if more > 0 { Link { class: "button quiet", to: AppRoute::Friends, {msg::and_more(more)} } }
    }
}
