//! The list of friends and requests, and the ways to add someone.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_core::account::Username;
use tessera_core::sync::client::Mailbox;
use tessera_core::together::{Action, InvitationOffer};

use crate::kit::model::mailbox::{Contact, Relation, contacts};
use crate::kit::text::{self, msg};
use crate::kit::together::invitation::InvitationLink;
use crate::kit::together::mailbox::act;
use crate::kit::together::presence::{self, use_presence};
use crate::kit::ui::{Dialog, Field, Glyph, IconButton, Problem, is_single_click};

#[component]
pub fn People(mailbox: Rc<Mailbox>, onchallenge: EventHandler<String>) -> Element {
    let presence = use_presence();
    let contacts = contacts(&mailbox);
    rsx! {
        div { class: "page-head",
            h2 { {msg::friends_yours()} }
            if let Some(all) = &*presence.read() { span { class: "meta", {msg::own_rating(&all.rating.to_string())} } }
        }
        if contacts.is_empty() {
            p { class: "muted", {msg::friends_none()} }
        } else {
            ul { class: "rows",
                for contact in contacts {
                    ContactRow { key: "{contact.username}", contact: contact.clone(), onchallenge,
                        {presence::describe(presence.read().as_ref(), &contact.username)}
                    }
                }
            }
        }
        section { class: "panel", aria_label: msg::friend_add(),
            AddByName {}
            InvitationLink { offer: InvitationOffer::default() }
        }
    }
}

#[component]
fn ContactRow(contact: ReadSignal<Contact>, onchallenge: EventHandler<String>, children: Element) -> Element {
    let mut is_choosing = use_signal(|| false);
    let button = move |class: &str, label: &str, action: fn(String) -> Action| {
        let choose = move |event: MouseEvent| {
            if is_single_click(&event) {
                is_choosing.set(false);
                act(&action(contact().username), contact().item_id);
            }
        };
        rsx! { button { class: "button {class}", onclick: choose, "{label}" } }
    };
    let unfriend = |username| Action::Unfriend { username };
    let Contact { username, relation, is_unsent, .. } = contact();
    let (status, main_button) = match relation {
        Relation::Asking => {
            (Some(msg::friend_asking()), button("primary", msg::accept(), |username| Action::Befriend { username }))
        }
        Relation::Friend => (
            None,
            rsx! { button { class: "button", onclick: move |_| onchallenge(contact().username), {msg::friend_challenge()} } },
        ),
        Relation::Asked => (Some(msg::friend_asked()), button("", msg::withdraw_request(), unfriend)),
        Relation::Blocked => (Some(msg::friend_blocked()), button("", msg::friend_unblock(), unfriend)),
    };
    rsx! {
        li { class: "row", "data-testid": "friend-row",
            div { class: "about",
                bdi { class: "name", "{username}" }
                div { class: "meta", if is_unsent { {msg::not_delivered()} } else { {status} {children} } }
            }
            div { class: "row-actions",
                {main_button}
                if relation <= Relation::Friend {
                    IconButton { glyph: Glyph::DOWN, label: msg::friend_more(&username), onclick: move |()| is_choosing.set(true) }
                }
            }
            if is_choosing() {
                Dialog { title: username.clone(), onclose: move |()| is_choosing.set(false),
                    p { class: "muted", {msg::friend_block_hint()} }
                    div { class: "actions stacked",
                        {button("", if relation == Relation::Friend { msg::friend_remove() } else { msg::decline() }, unfriend)}
                        {button("danger", msg::friend_block(), |username| Action::Block { username })}
                    }
                }
            }
        }
    }
}

#[component]
fn AddByName() -> Element {
    let mut typed = use_signal(String::new);
    let mut problem = use_signal(|| None);
    let mut added_count = use_signal(|| 0);
    let submit = move |event: FormEvent| {
        event.prevent_default();
        let username = Username::new(&typed.peek());
        problem.set(username.as_ref().err().map(text::name_error));
        if let Ok(username) = username {
            act(&Action::Befriend { username: username.as_str().into() }, None);
            typed.set(String::new());
            added_count += 1;
        }
    };
    rsx! {
        form { class: "friend-form", onsubmit: submit,
            // A new key gives a new, empty field.
            for key in [added_count()] { Field { key: "{key}", label: msg::friend_name(), value: typed, autocomplete: "off" } }
            button { class: "button primary", r#type: "submit", {msg::friend_add()} }
        }
        Problem { text: problem() }
    }
}
