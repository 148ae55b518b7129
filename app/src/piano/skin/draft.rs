//! What is in the skin editor, its undo history, and the copy that outlasts a reload.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use serde::{Deserialize, Serialize};
use tessera_app::platform::{page, sleep};
use tessera_app::storage::drafts;
use tessera_engine::piano::skin::Skin;
use tessera_engine::record::Body;
use tessera_engine::record::gallery::Origin;
use tessera_engine::record::piano::{SKIN, decode_skin, encode_skin};
use tessera_engine::sync::to_json;

use crate::records::save::Label;
use crate::text::msg;
use crate::ui::toast;

const STORE: &str = "piano-skin";
const STASH_AFTER_MS: u32 = 300;
const MAX_STEPS: usize = 200;

/// A skin, and those that it was made from.
pub type Work = (Skin, Vec<Origin>);

#[derive(Serialize, Deserialize)]
struct Stash {
    v: u32,
    body: Body,
    label: Label,
    replaced: Option<(Body, Label)>,
}

pub static WORK: GlobalSignal<Work> = Signal::global(Work::default);
pub static LABEL: GlobalSignal<Label> = Signal::global(|| Label::new(&SKIN));
/// Each step with its label, if the one after it opened another skin.
pub static PAST: GlobalSignal<Vec<(Work, Option<Label>)>> = Signal::global(Vec::new);
/// The last unsaved skin that another has replaced. After a reload, Undo still leads to it.
static REPLACED: GlobalSignal<Option<(Body, Label)>> = Signal::global(|| None);
/// Counts the changes. `None` until the stash has been read.
static CHANGES: GlobalSignal<Option<u32>> = Signal::global(|| None);

pub fn body() -> Body {
    let (skin, origins) = &*WORK.peek();
    encode_skin(skin, origins)
}

pub async fn restored() {
    if CHANGES.peek().is_none() {
        let json = drafts::load(STORE).await.map(|bytes| js_sys::Uint8Array::new(&bytes).to_vec()).unwrap_or_default();
        if CHANGES.peek().is_none() {
            if let Ok(Stash { body, label, replaced, .. }) = serde_json::from_slice(&json) {
                let earlier = replaced.clone().and_then(|(body, label)| Some((decode_skin(&body).ok()?, Some(label))));
                PAST.write().extend(earlier);
                (*WORK.write(), *LABEL.write(), *REPLACED.write()) =
                    (decode_skin(&body).unwrap_or_default(), label, replaced);
            }
            *CHANGES.write() = Some(0);
        }
    }
}

pub fn stash_soon() {
    let changes = (*CHANGES.peek()).map(|changes| changes + 1);
    *CHANGES.write() = changes;
    spawn_forever(async move {
        let _open = page::hold_open();
        sleep(STASH_AFTER_MS).await;
        if *CHANGES.peek() == changes {
            let json =
                to_json(&Stash { v: 1, body: body(), label: LABEL.peek().clone(), replaced: REPLACED.peek().clone() });
            drafts::save(STORE, &json.as_bytes().into())
                .await
                .unwrap_or_else(|| toast::failure(msg::piano_draft_failed()).show());
        }
    });
}

pub fn forget() {
    (*WORK.write(), *LABEL.write(), *PAST.write(), *CHANGES.write()) =
        (Work::default(), Label::new(&SKIN), Vec::new(), Some(0));
    *REPLACED.write() = None;
    super::dress::take_off();
}

fn put(work: Work, label: Option<Label>) -> (Work, Option<Label>) {
    stash_soon();
    (WORK.signal().replace(work), label.map(|label| LABEL.signal().replace(label)))
}

fn step(work: Work, label: Option<Label>) {
    let (before, mut past) = (put(work, label), PAST.write());
    past.push(before);
    (past.len() > MAX_STEPS).then(|| past.remove(0));
}

pub fn edit(skin: Skin) {
    let (before, origins) = WORK.peek().clone();
    (skin != before).then(|| step((skin, origins), None));
}

pub fn undo() {
    let last = PAST.write().pop();
    last.map(|(work, label)| put(work, label));
}

pub fn has_unsaved_work() -> bool {
    let is_saved = LABEL.peek().loaded.as_ref().is_some_and(|loaded| loaded.1 == body().fingerprint());
    !is_saved && WORK.with_peek(|work| work.0 != Skin::new(work.0.style))
}

/// Replaces the skin. One that was not saved can be had back with Undo.
pub async fn open(work: Work, label: Label) {
    restored().await;
    let before = (WORK.peek().clone(), LABEL.peek().clone());
    if has_unsaved_work() && before.0 != work {
        *REPLACED.write() = Some((body(), before.1.clone()));
        let undo = move || step(before.0.clone(), Some(before.1.clone()));
        toast::notice(msg::skin_replaced()).offering(msg::undo(), undo).precious().show();
    }
    step(work, Some(label));
}
