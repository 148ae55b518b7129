//! Replay Mode: a saved board, one's own or anyone's public one.

use dioxus::prelude::*;
use tessera_app::address::Segment;
use tessera_engine::life::classic::Board;
use tessera_engine::record::life::{self, Saved};
use tessera_engine::record::{Body, BodyError};

use super::free;
use super::lab::{self, LabReplay};
use super::table::{Position, Stage, use_table};
use crate::records::lookup::{Found, Opened};
use crate::records::save::Label;
use crate::records::share::share;
use crate::shell::Route;
use crate::text::msg;
use crate::ui::{EmptyState, Glyph, Icon, use_title};

#[component]
pub fn Replay(user: Segment, name: Segment) -> Element {
    opened(Some(user.0), name.0)
}

#[component]
pub fn OwnReplay(name: Segment) -> Element {
    opened(None, name.0)
}

fn opened(user: Option<String>, name: String) -> Element {
    use_title(&name);
    let title = msg::replay_failed(&name);
    let show = |found: Found| {
        let saved = classic_board(&found.body)?;
        Ok(rsx! {
            for key in [found.body.fingerprint().0] {
                Player { key: "{key}", saved, found: found.clone() }
            }
        })
    };
    let failed = move |hint| rsx! { div { class: "life", EmptyState { title: title.clone(), hint, div { class: "actions", Links {} } } } };
    rsx! { Opened { kind: life::KIND.id, user, name, show, failed } }
}

/// `None` for a board that only the Lab can show.
fn classic_board(body: &Body) -> Result<Option<Board>, BodyError> {
    match life::decode_any(body)? {
        Saved::Rle(rle) => Board::from_rle(&rle).map_err(|error| BodyError::Invalid(error.to_string())),
        Saved::Macrocell { .. } => Ok(None),
    }
}

#[component]
fn Links() -> Element {
    rsx! {
        Link { class: "button quiet", to: Route::LifeRecords {}, Icon { glyph: Glyph::LIST } {msg::records()} }
        Link { class: "button quiet", to: Route::FreeMode {}, Icon { glyph: Glyph::GRID } {msg::free_mode()} }
    }
}

#[component]
fn Player(saved: Option<Board>, found: ReadSignal<Found>) -> Element {
    let table = use_table(use_signal(|| Position { board: saved.unwrap_or_default(), generation: 0 }));
    let edit = move |_| {
        let Found { name, body, own, .. } = found();
        let label = match own {
            Some((key, visibility)) => {
                Label { name, visibility, chosen: false, loaded: Some((key, body.fingerprint())) }
            }
            None => Label::new(&life::KIND),
        };
        match saved {
            Some(_) => free::open(table.position(), label),
            None => {
                spawn(async move {
                    if let Some(body) = lab::replayed_body().await {
                        lab::edit(&body, &label);
                    }
                });
            }
        }
    };
    let heading = rsx! {
        div { class: "titles",
            h1 { {msg::replay_mode()} }
            p {
                bdi { class: "name", "{found.read().name}" }
                if let Some(user) = found.read().user.clone() {
                    Link { class: "author", to: Route::UserRecords { user: user.as_str().into() }, bdi { "{user}" } }
                }
            }
        }
    };
    let extras = rsx! {
        div { class: "extras",
            Links {}
            button { class: "button quiet", disabled: table.is_playing(), onclick: edit,
                Icon { glyph: Glyph::EDIT }
                if found.read().own.is_some() { {msg::edit()} } else { {msg::remix()} }
            }
            button {
                class: "button quiet",
                disabled: table.is_playing(),
                onclick: move |_| share(found(), super::replay_route),
                Icon { glyph: Glyph::LINK }
                {msg::share()}
            }
        }
    };
    match saved {
        Some(saved) => rsx! { Stage { table, heading, onreset: move |()| table.restart(saved), {extras} } },
        None => rsx! { LabReplay { body: found.read().body.clone(), heading, {extras} } },
    }
}
