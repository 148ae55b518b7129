//! What is in the editor: its text, its undo history, and the copy that outlasts a reload.

use std::rc::Rc;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use serde::{Deserialize, Serialize};
use tessera_app::platform::memo::Memo;
use tessera_app::platform::{page, sleep};
use tessera_app::storage::drafts;
use tessera_engine::record::piano::{Links, SONG, Song};
use tessera_engine::sync::to_json;

use crate::records::save::Label;
use crate::text::msg;
use crate::ui::toast;

pub const BLANK: &str = "1=C 4/4 tempo=100\n\n";
const STORE: &str = "piano";
/// A copy in web storage, which is written at once, for a page that may be gone before IndexedDB answers.
const UNSAVED_MEMO: &str = "piano-draft";
const STASH_AFTER_MS: u32 = 400;
/// Letters that are typed closer together than this are undone together.
const TYPING_MS: f64 = 1000.0;
const MAX_STEPS: usize = 500;
const MAX_HISTORY_BYTES: usize = 32 << 20;

#[derive(Serialize, Deserialize)]
struct Stash {
    v: u32,
    text: Rc<str>,
    label: Label,
    links: Links,
    replaced: Option<Step>,
}

/// A text, with its label and its links if the step after it opened another song.
type Step = (Rc<str>, Option<(Label, Links)>);

#[derive(Default)]
pub struct History {
    pub past: Vec<Step>,
    pub future: Vec<Step>,
    typed_at: Option<f64>,
}

pub static TEXT: GlobalSignal<Rc<str>> = Signal::global(|| BLANK.into());
pub static LABEL: GlobalSignal<Label> = Signal::global(|| Label::new(&SONG));
pub static LINKS: GlobalSignal<Links> = Signal::global(Links::default);
pub static HISTORY: GlobalSignal<History> = Signal::global(History::default);
/// Counts the times that another song has been put in.
pub static OPENINGS: GlobalSignal<u32> = Signal::global(|| 0);
/// The last unsaved song that another has replaced. After a reload, Undo still leads to it.
static REPLACED: GlobalSignal<Option<Step>> = Signal::global(|| None);
static IS_RESTORED: GlobalSignal<bool> = Signal::global(|| false);
/// Counts the changes, and has the count at the last stash.
static CHANGES: GlobalSignal<[u32; 2]> = Signal::global(|| [0; 2]);

pub fn song() -> Song {
    Song { text: TEXT.peek().to_string(), links: LINKS.peek().clone() }
}

/// Reads what an earlier visit left.
pub async fn restored() {
    if !*IS_RESTORED.peek() {
        let stored = drafts::load(STORE).await.map(|bytes| js_sys::Uint8Array::new(&bytes).to_vec());
        let json = Memo::Tab.get(UNSAVED_MEMO).map(String::into_bytes).or(stored).unwrap_or_default();
        if let (false, Ok(Stash { text, label, links, replaced, .. })) =
            (IS_RESTORED.signal().replace(true), serde_json::from_slice(&json))
        {
            HISTORY.write().past.extend(replaced.clone());
            (*TEXT.write(), *LABEL.write(), *LINKS.write(), *REPLACED.write()) = (text, label, links, replaced);
        }
    }
}

pub fn stash() {
    let [changes, stashed] = *CHANGES.peek();
    if changes == stashed {
        return;
    }
    let json = to_json(&Stash {
        v: 1,
        text: TEXT.peek().clone(),
        label: LABEL.peek().clone(),
        links: LINKS.peek().clone(),
        replaced: REPLACED.peek().clone(),
    });
    CHANGES.write()[1] = changes;
    // An older copy must not stay if this one is too large.
    [None, Some(&*json)].into_iter().for_each(|copy| Memo::Tab.set(UNSAVED_MEMO, copy));
    spawn_forever(async move {
        match drafts::save(STORE, &json.as_bytes().into()).await {
            Some(()) if CHANGES.peek()[1] == changes => Memo::Tab.set(UNSAVED_MEMO, None),
            Some(()) => {}
            None => toast::failure(msg::piano_draft_failed()).show(),
        }
    });
}

pub fn stash_soon() {
    CHANGES.write()[0] += 1;
    let changes = CHANGES.peek()[0];
    spawn_forever(async move {
        sleep(STASH_AFTER_MS).await;
        if CHANGES.peek()[0] == changes {
            stash();
        }
    });
}

/// The stored drafts of all games go with Life's.
pub fn forget() {
    (*TEXT.write(), *LABEL.write(), *HISTORY.write(), *CHANGES.write()) =
        (BLANK.into(), Label::new(&SONG), History::default(), [0; 2]);
    (*REPLACED.write(), *LINKS.write()) = Default::default();
    Memo::Tab.set(UNSAVED_MEMO, None);
}

/// Puts a step in place, and gives the one that would put back what was there.
fn swap((text, label): Step) -> Step {
    stash_soon();
    label.is_some().then(|| *OPENINGS.write() += 1);
    (
        TEXT.signal().replace(text),
        label.map(|(label, links)| (LABEL.signal().replace(label), LINKS.signal().replace(links))),
    )
}

fn push(step: Step, typed_at: Option<f64>) {
    let (before, mut history) = (swap(step), HISTORY.write());
    let since = std::mem::replace(&mut history.typed_at, typed_at).zip(typed_at).map(|(last, now)| now - last);
    history.future.clear();
    history.past.extend(since.is_none_or(|ms| ms > TYPING_MS).then_some(before));
    while history.past.len() > MAX_STEPS
        || history.past.iter().skip(1).map(|step| step.0.len()).sum::<usize>() > MAX_HISTORY_BYTES
    {
        history.past.remove(0);
    }
}

pub fn set(text: &str) {
    push((text.into(), None), None);
}

pub fn type_in(text: &str) {
    push((text.into(), None), Some(page::clock()));
}

/// Replaces the song. One that was not saved can be had back with Undo.
pub fn open(Song { text, links }: Song, label: Label) {
    let before: Step = (TEXT.peek().clone(), Some((LABEL.peek().clone(), LINKS.peek().clone())));
    let is_saved = LABEL.peek().loaded.as_ref().is_some_and(|loaded| loaded.1 == song().encode().fingerprint());
    push((text.as_str().into(), Some((label, links))), None);
    if ![BLANK, &text].contains(&&*before.0) && !is_saved {
        *REPLACED.write() = Some(before.clone());
        toast::notice(msg::piano_draft_replaced())
            .offering(msg::undo(), move || push(before.clone(), None))
            .precious()
            .show();
    }
}

/// Undoes a step, or does one again.
pub fn travel(is_back: bool) {
    let mut history = HISTORY.write();
    let History { past, future, typed_at } = &mut *history;
    let (from, to) = if is_back { (past, future) } else { (future, past) };
    to.extend(from.pop().map(swap));
    *typed_at = None;
}
