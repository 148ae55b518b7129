//! Free Mode. Its board outlives the screen, and its draft outlives the page.

use dioxus::prelude::*;
use futures_util::FutureExt;
use tessera_core::record::Body;
use tessera_core::sync::client::Draft;
use tessera_life::classic::Board;
use tessera_life::record as life;

use super::table::{Position, Stage, Table, use_table};
use crate::games::life::msg;
use crate::games::life::routes::Route;
use crate::kit::records::drafts::{self, Editor, Work};
use crate::kit::records::save::{SaveForm, SaveFormState};
use crate::kit::session::scope::Scoped;
use crate::kit::ui::{Glyph, Icon, Loading, go, use_title};

pub const EDITOR_ID: &str = "life";

pub static POSITION: Scoped<Position> = Scoped::new(Position::default);
static LABEL: Scoped<SaveFormState> = Scoped::new(SaveFormState::default);

pub static EDITOR: Editor = Editor {
    id: EDITOR_ID,
    kind: life::KIND.id,
    address: || Route::FreeMode.into(),
    label: &LABEL,
    reopens_saved_work: false,
    work: || Some(work_of(&POSITION.peek())),
    show,
    clear: || *POSITION.write() = Position::default(),
    body: || std::future::ready(Some(body_of(&POSITION.peek()))).boxed_local(),
    note_saved: |body| POSITION.with_mut(|position| position.is_drawn_on &= body_of(position) != *body),
};

fn body_of(position: &Position) -> Body {
    life::encode(position.board.to_rle())
}

pub fn work_of(position: &Position) -> Work {
    let is_edited = position.is_drawn_on && position.board.population() > 0;
    Work { body: body_of(position), is_edited, view: position.generation.to_string() }
}

pub fn show(draft: Draft) {
    let board = life::decode(&draft.body).ok().and_then(|rle| Board::from_rle(&rle).ok()?).unwrap_or_default();
    let (generation, is_drawn_on) = (draft.view.parse().unwrap_or(0), draft.summary.is_unsaved);
    EDITOR.keep();
    *POSITION.write() = Position { board, generation, is_drawn_on };
    EDITOR.adopt(&draft);
}

/// Goes to Free Mode with this board. An unsaved one that was there stays among the drafts.
pub fn open(position: Position, label: SaveFormState) {
    let (before, was_unsaved) = ((*POSITION.peek(), LABEL.peek().clone()), EDITOR.has_unsaved_work());
    EDITOR.begin_another();
    (*POSITION.write(), *LABEL.write()) = (position, label);
    if was_unsaved {
        drafts::announce_set_aside(move || open(before.0, before.1.clone()));
    }
    go(Route::FreeMode);
}

/// A table whose board has a draft. While it plays, the draft waits for a pause or for the page to go.
pub fn use_drafted_table(editor: &'static Editor, position: Signal<Position>) -> Table {
    let table = use_table(position);
    use_effect(move || {
        if !table.is_playing() {
            position.read();
            editor.keep_soon();
        }
    });
    use_drop(|| editor.keep());
    table
}

#[component]
pub fn FreeMode() -> Element {
    use_title(msg::life());
    let restored = use_resource(|| EDITOR.restored());
    rsx! { if restored().is_some() { FreeBoard {} } else { Loading {} } }
}

#[component]
fn FreeBoard() -> Element {
    let table = use_drafted_table(&EDITOR, POSITION.signal());
    let heading = rsx! {
        h1 { {msg::free_mode()} }
        Link { class: "icon-button to-lab", to: Route::LifeLab, aria_label: msg::lab(), title: msg::lab(), Icon { glyph: Glyph::FLASK } }
        Link { class: "button quiet", to: Route::LifeRecords, Icon { glyph: Glyph::LIST } {msg::records()} }
    };
    rsx! {
        Stage { table, heading, SaveForm { editor: &EDITOR, hint: msg::record_name_hint(), disabled: table.is_playing() } }
    }
}
