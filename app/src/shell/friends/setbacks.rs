//! Tells the player what the server has refused, or has lost.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_core::sync::client::{Mailbox, Setback};
use tessera_core::together::Action;

use crate::kit::text::{self, msg};
use crate::kit::together::mailbox::SetbackNote;
use crate::shell::games::correspondence;

pub fn describe(mailbox: &Mailbox, setback: &Setback) -> String {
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
        for notice in &mailbox.notices {
            SetbackNote { key: "{notice.id}", id: notice.id.clone(), text: describe(&mailbox, &notice.setback) }
        }
    }
}
