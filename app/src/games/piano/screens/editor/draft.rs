//! What is in the editor: its text, its undo history, and its draft.

use std::rc::Rc;

use dioxus::prelude::*;
use futures_util::FutureExt;
use tessera_app::platform::page;
use tessera_core::sync::client::Draft;
use tessera_piano::record::{Links, SONG, Song};

use crate::games::piano::routes::Route;
use crate::kit::records::drafts::{self, Editor, Work};
use crate::kit::records::save::SaveFormState;
use crate::kit::session::scope::Scoped;

pub const BLANK: &str = "1=C 4/4 tempo=100\n\n";
/// Letters that are typed closer together than this are undone together.
const TYPING_MS: f64 = 1000.0;
const MAX_STEPS: usize = 500;
const MAX_HISTORY_BYTES: usize = 32 << 20;

/// A text, with its label and its links if the step after it opened another song.
type Step = (Rc<str>, Option<(SaveFormState, Links)>);

#[derive(Default)]
pub struct History {
    pub past: Vec<Step>,
    pub future: Vec<Step>,
    typed_at: Option<f64>,
}

pub static TEXT: Scoped<Rc<str>> = Scoped::new(|| BLANK.into());
pub static LABEL: Scoped<SaveFormState> = Scoped::new(SaveFormState::default);
pub static LINKS: Scoped<Links> = Scoped::new(Links::default);
pub static HISTORY: Scoped<History> = Scoped::new(History::default);
/// Counts the times that another song has been put in.
pub static OPENINGS: GlobalSignal<u32> = Signal::global(|| 0);

pub static EDITOR: Editor = Editor {
    id: "piano",
    kind: SONG.id,
    address: || Route::PianoEditor.into(),
    label: &LABEL,
    reopens_saved_work: true,
    work: || {
        Some(Work {
            body: song().encode(),
            is_edited: ![BLANK.trim(), ""].contains(&TEXT.peek().trim()),
            view: String::new(),
        })
    },
    show,
    clear: || start_with(Song::new(BLANK)),
    body: || std::future::ready(Some(song().encode())).boxed_local(),
    note_saved: |_| {},
};

pub fn song() -> Song {
    Song { text: TEXT.peek().to_string(), links: LINKS.peek().clone() }
}

fn start_with(Song { text, links }: Song) {
    (*TEXT.write(), *LINKS.write(), *HISTORY.write()) = (text.into(), links, History::default());
    *OPENINGS.write() += 1;
}

fn show(draft: Draft) {
    start_with(Song::decode(&draft.body).unwrap_or_else(|_| Song::new(BLANK)));
    EDITOR.adopt(&draft);
}

/// Puts a step in place, and gives the one that would put back what was there.
fn swap((text, label): Step) -> Step {
    if label.is_some() {
        EDITOR.begin_another();
        *OPENINGS.write() += 1;
    }
    EDITOR.keep_soon();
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

/// Replaces the song. One that was not saved stays among the drafts.
pub fn open(Song { text, links }: Song, label: SaveFormState) {
    let before: Step = (TEXT.peek().clone(), Some((LABEL.peek().clone(), LINKS.peek().clone())));
    let is_set_aside = EDITOR.has_unsaved_work() && *before.0 != text;
    push((text.into(), Some((label, links))), None);
    if is_set_aside {
        drafts::announce_set_aside(move || push(before.clone(), None));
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
