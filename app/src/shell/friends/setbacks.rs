//! Tells the player what the server has refused, or has lost.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_core::sync::client::{Mailbox, Notice, Setback};
use tessera_core::together::Action;

use crate::kit::text::{self, msg};
use crate::kit::together::mailbox::dismiss_notice;
use crate::kit::ui::{Glyph, Icon, IconButton};
use crate::shell::games::correspondence;

fn describe(mailbox: &Mailbox, setback: &Setback) -> String {
    correspondence().find_map(|(_, game)| (game.setback)(mailbox, setback)).unwrap_or_else(|| {
        let Setback::Refused(act, refusal) = setback else { return msg::setback_other().into() };
        let what = match act.action() {
            Some(Action::Befriend { username }) => msg::setback_request(&username),
            Some(Action::Block { username }) => msg::setback_block(&username),
            Some(Action::Challenge { username, .. } | Action::SoloChallenge { username, .. }) => {
                msg::setback_challenge(&username)
            }
            Some(Action::Accept { .. }) => msg::setback_accept().into(),
            Some(Action::Answer { .. }) => msg::setback_answer().into(),
            _ => msg::setback_other().into(),
        };
        format!("{what} {}", text::act_refusal(*refusal))
    })
}

#[component]
pub fn Setbacks(mailbox: Rc<Mailbox>) -> Element {
    rsx! {
        for Notice { id, setback } in mailbox.notices.clone() {
            div { key: "{id}", class: "note warn setback", role: "alert", "data-testid": "setback",
                Icon { glyph: Glyph::ALERT }
                span { {describe(&mailbox, &setback)} }
                IconButton { glyph: Glyph::CLOSE, label: msg::dismiss(), onclick: move |()| dismiss_notice(id.clone()) }
            }
        }
    }
}
