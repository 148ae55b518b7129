//! Free Mode. Its board outlives the screen, so it is still there after logging in or browsing.

use dioxus::prelude::*;
use serde::{Deserialize, Serialize};
use tessera_app::platform::memo::Memo;
use tessera_engine::life::classic::Board;
use tessera_engine::record::life;
use tessera_engine::sync::to_json;

use super::table::{Position, Stage, use_table};
use crate::records::save::{Label, SaveForm, save};
use crate::shell::{Route, go};
use crate::text::msg;
use crate::ui::{Glyph, Icon, toast, use_title};

const STASH_MEMO: &str = "life-draft";

#[derive(Serialize, Deserialize)]
struct Stash {
    v: u32,
    rle: String,
    generation: u64,
    label: Label,
}

thread_local! {
    static STASHED: Option<(Position, Label)> = Memo::Tab.take(STASH_MEMO).and_then(|json| {
        let Stash { rle, generation, label, .. } = serde_json::from_str(&json).ok()?;
        Some((Position { board: Board::from_rle(&rle).ok()??, generation }, label))
    });
}

pub static POSITION: GlobalSignal<Position> = Signal::global(|| STASHED.with(Clone::clone).unwrap_or_else(blank).0);
static LABEL: GlobalSignal<Label> = Signal::global(|| STASHED.with(Clone::clone).unwrap_or_else(blank).1);

fn blank() -> (Position, Label) {
    (Position::default(), Label::new(&life::KIND))
}

pub fn stash_draft() {
    let Position { board, generation } = *POSITION.peek();
    Memo::Tab
        .set(STASH_MEMO, Some(&to_json(&Stash { v: 1, rle: board.to_rle(), generation, label: LABEL.peek().clone() })));
}

pub fn forget_draft() {
    (*POSITION.write(), *LABEL.write()) = blank();
}

/// Goes to Free Mode with this board. The one that was there can be had back with Undo.
pub fn open(position: Position, label: Label) {
    let before = (*POSITION.peek(), LABEL.peek().clone());
    let saved = before.1.loaded.as_ref().map(|(_, fingerprint)| *fingerprint);
    (*POSITION.write(), *LABEL.write()) = (position, label);
    if before.0.board.population() > 0 && saved != Some(life::encode(before.0.board.to_rle()).fingerprint()) {
        let undo = move || (*POSITION.write(), *LABEL.write()) = before.clone();
        toast::notice(msg::board_replaced()).offering(msg::undo(), undo).precious().show();
    }
    go(Route::FreeMode {});
}

#[component]
pub fn FreeMode() -> Element {
    use_title(msg::life());
    let table = use_table(POSITION.signal());
    let onsave =
        |key| save(LABEL.signal(), key, std::future::ready(Some(life::encode(POSITION.peek().board.to_rle()))));
    let heading = rsx! {
        h1 { {msg::free_mode()} }
        Link { class: "icon-button to-lab", to: Route::LifeLab {}, aria_label: msg::lab(), title: msg::lab(), Icon { glyph: Glyph::FLASK } }
        Link { class: "button quiet", to: Route::LifeRecords {}, Icon { glyph: Glyph::LIST } {msg::records()} }
    };
    rsx! {
        Stage { table, heading, SaveForm { kind: life::KIND.id, hint: msg::record_name_hint(), label: LABEL.signal(), disabled: table.is_playing(), onsave } }
    }
}
