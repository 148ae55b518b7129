//! Replay Mode: a saved board, one's own or anyone's public one.

use dioxus::prelude::*;
use tessera_core::record::{Body, BodyError};
use tessera_life::classic::Board;
use tessera_life::record::{self as life, Saved};

use super::free;
use super::lab::{self, LabReplay};
use super::table::{Position, Stage};
use crate::games::life::msg;
use crate::games::life::routes::Route;
use crate::kit::model::address::Segment;
use crate::kit::records::drafts::Editor;
use crate::kit::records::lookup::{Found, Opened};
use crate::kit::records::save::SaveFormState;
use crate::kit::records::share::share;
use crate::kit::session::scope::Scoped;
use crate::kit::ui::{EmptyState, Glyph, Icon, use_title};

static POSITION: Scoped<Position> = Scoped::new(Position::default);
static LABEL: Scoped<SaveFormState> = Scoped::new(SaveFormState::default);

/// What is drawn on a replay has a draft too, which opens in Free Mode.
pub static EDITOR: Editor = Editor {
    id: "life-replay",
    kind: life::KIND.id,
    address: || Route::FreeMode.into(),
    label: &LABEL,
    reopens_saved_work: false,
    work: || Some(free::work_of(&POSITION.peek())),
    show: free::show,
    clear: || POSITION.write().is_drawn_on = false,
    body: free::EDITOR.body,
    note_saved: |_| {},
};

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
        Link { class: "button quiet", to: Route::LifeRecords, Icon { glyph: Glyph::LIST } {msg::records()} }
        Link { class: "button quiet", to: Route::FreeMode, Icon { glyph: Glyph::GRID } {msg::free_mode()} }
    }
}

#[component]
fn Player(saved: Option<Board>, found: ReadSignal<Found>) -> Element {
    let label = move || {
        let Found { body, own, .. } = &*found.peek();
        own.clone().map(|(key, _)| SaveFormState::of(key, body.fingerprint())).unwrap_or_default()
    };
    use_hook(|| {
        EDITOR.keep();
        (*POSITION.write(), *LABEL.write()) = (Position::new(saved.unwrap_or_default()), label());
        EDITOR.start_afresh();
    });
    let table = free::use_drafted_table(&EDITOR, POSITION.signal());
    // The saved pattern is edited, however far it has been run. Only what the player has drawn on it comes along.
    let edit = move |_| match saved {
        Some(saved) => {
            let shown = POSITION.signal().replace(Position::new(saved));
            free::open(if shown.is_drawn_on { shown } else { Position::new(saved) }, label());
        }
        None => drop(spawn(lab::edit_replayed(found.peek().body.clone(), label()))),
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
                onclick: move |_| share(found(), crate::games::life::routes::replay_route),
                Icon { glyph: Glyph::LINK }
                {msg::share()}
            }
        }
    };
    match saved {
        Some(saved) => rsx! { Stage { table, heading, onreset: move |()| table.restart(saved), {extras} } },
        None => rsx! { LabReplay { body: found.read().body.clone(), label: label(), heading, {extras} } },
    }
}
