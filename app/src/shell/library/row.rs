//! One record in the library, and what can be done with it.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_core::record::Visibility;

use super::history::History;
use crate::kit::model::listing::{Entry, Row};
use crate::kit::records::actions;
use crate::kit::records::row::{Badges, Thumbnail, Times};
use crate::kit::session::state;
use crate::kit::text::{self, msg};
use crate::kit::ui::{Dialog, Field, Glyph, IconButton, Problem, SubmitButton, toast, use_task};
use crate::shell::games::game_of;
use crate::shell::model::library::RowActions;

fn toggle_visibility(entry: &Entry) {
    match entry.visibility {
        Visibility::Public => actions::withdraw(entry.key.clone(), entry.label.clone()),
        Visibility::Private => actions::publish(entry.key.clone(), entry.fingerprint, entry.label.clone()),
    }
}

/// A record's name, which opens it if this version can.
#[component]
pub fn OpenLink(entry: Rc<Entry>) -> Element {
    rsx! {
        if let Some(game) = game_of(&entry.key.kind).filter(|_| !entry.needs_update()) {
            Link { class: "name", to: (game.open)(state::username().as_deref(), &entry.key), bdi { "{entry.label}" } }
        } else {
            bdi { class: "name", "{entry.label}" }
        }
    }
}

#[component]
pub fn LibraryRow(entry: ReadSignal<Rc<Entry>>) -> Element {
    let (mut renaming, mut shows_history) = (use_signal(|| false), use_signal(|| false));
    let shown = entry();
    let (glyph, toggle) = match shown.visibility {
        Visibility::Public => (Glyph::GLOBE, msg::make_private()),
        Visibility::Private => (Glyph::LOCK, msg::make_public()),
    };
    let offered = RowActions::of(&shown);
    rsx! {
        li { class: "row", "data-testid": "record-row",
            Thumbnail { row: Row::Own(shown.clone()) }
            div { class: "about",
                OpenLink { entry: shown.clone() }
                div { class: "meta",
                    span { {game_of(&shown.key.kind).map_or(shown.key.kind.as_str(), |game| (game.title)())} }
                    Times { created: shown.created, updated: shown.updated }
                }
                div { class: "badges", Badges { entry: shown.clone() } }
            }
            div { class: "row-actions",
                IconButton {
                    glyph,
                    label: toggle,
                    disabled: !offered.can_change_visibility,
                    onclick: move |()| toggle_visibility(&entry()),
                }
                IconButton {
                    glyph: Glyph::EDIT,
                    label: msg::rename(),
                    disabled: !offered.can_rename,
                    onclick: move |()| renaming.set(true),
                }
                if offered.has_history {
                    IconButton {
                        glyph: Glyph::HISTORY,
                        label: msg::history(),
                        onclick: move |()| shows_history.set(true),
                    }
                }
                IconButton { glyph: Glyph::TRASH, label: msg::delete(), onclick: move |()| actions::delete(&entry()) }
            }
            if shows_history() {
                History { entry, onclose: move |()| shows_history.set(false) }
            }
            if renaming() {
                Rename { entry: shown.clone(), onclose: move |()| renaming.set(false) }
            }
        }
    }
}

#[component]
fn Rename(entry: Rc<Entry>, onclose: EventHandler<()>) -> Element {
    let (task, name) = (use_task(), use_signal(|| entry.label.clone()));
    let submit = move |event: FormEvent| {
        event.prevent_default();
        let (records, key, typed) = (state::records(), entry.key.clone(), name());
        let work = async move {
            if records.rename(&key, &typed).await.map_err(|error| text::client_error(&error))? != key {
                toast::notice(msg::renamed(typed.trim())).show();
            }
            Ok(())
        };
        task.run(work, move |()| onclose(()));
    };
    rsx! {
        Dialog { title: msg::rename(), onclose,
            form { onsubmit: submit,
                Field { label: msg::record_name(), value: name, autocomplete: "off" }
                Problem { text: task.error() }
                SubmitButton { task, label: msg::rename() }
            }
        }
    }
}
