//! When the Lab reports a draft, and coming back from one.

use serde::{Deserialize, Serialize};
use tessera_core::json::to_json;

use super::Lab;
use super::protocol::{Command, LabDraft, Problem, Report};
use super::view::View;
use crate::{format, record as life};

const VIEW_VERSION: u32 = 1;

/// What a draft has besides its board.
#[derive(Serialize, Deserialize)]
struct DraftView {
    v: u32,
    /// What Reset goes to, as a macrocell file, if that is another board.
    start: Option<String>,
    view: View,
    speed: i8,
    #[serde(default)]
    follows: bool,
}

#[derive(Default)]
pub struct Drafts {
    are_kept: bool,
    has_changed: bool,
    /// Whether the player has edited the board since it was opened or saved. Running it does not count.
    is_unsaved: bool,
    /// Whether they have edited it since the screen last asked for it as a record.
    is_edited_since_saving: bool,
    /// The generation, view and speed of the last draft.
    drafted: (u128, Option<View>, i8),
    has_warned: bool,
    pub note: String,
}

impl Drafts {
    pub fn touch(&mut self) {
        self.has_changed = true;
    }

    pub fn is_unsaved(&self) -> bool {
        self.is_unsaved
    }

    pub fn note_edit(&mut self) {
        (self.is_unsaved, self.is_edited_since_saving) = (true, true);
    }

    pub fn note_opened(&mut self) {
        self.is_unsaved = false;
    }

    pub fn note_saving(&mut self) {
        self.is_edited_since_saving = false;
    }

    pub fn note_saved(&mut self) {
        (self.is_unsaved, self.has_changed) = (self.is_edited_since_saving, true);
    }

    /// The screen's first note only says what it starts with.
    pub fn set_note(&mut self, note: String) {
        let before = std::mem::replace(&mut self.note, note);
        self.has_changed |= !before.is_empty() && before != self.note;
    }
}

impl Lab {
    /// Whether the player has changed something since the last draft.
    pub fn is_draft_due(&self) -> bool {
        let is_resting = !self.is_running() && !self.is_busy();
        self.drafts.are_kept
            && (self.drafts.has_changed || is_resting && self.drafts.drafted.0 != self.universe.runner.generation())
    }

    fn drafted(&self) -> (u128, Option<View>, i8) {
        let mut view = View::default();
        view.adopt(self.view);
        (self.universe.runner.generation(), Some(view), self.playback.speed())
    }

    /// Reports a draft if anything has changed, so a Lab that was only looked at leaves the last one alone. That takes
    /// as long as writing a file, so the host chooses when.
    pub fn keep_draft(&mut self) {
        if !self.drafts.are_kept || !self.drafts.has_changed && self.drafts.drafted == self.drafted() {
            return;
        }
        let (board, start) = (self.board(), self.held.history.start());
        (self.drafts.has_changed, self.drafts.drafted) = (false, self.drafted());
        let start = if start == board { None } else { self.macrocell(start) };
        let is_unsaved = self.drafts.is_unsaved && !(board.tree.is_empty() && start.is_none());
        match self.macrocell(board) {
            Some(text) => {
                let (view, speed, follows) = (self.view, self.playback.speed(), self.follows);
                self.report(Report::Draft(LabDraft {
                    body: life::encode_macrocell(text, format::thumbnail(&self.universe.store, board.tree)),
                    note: self.drafts.note.clone(),
                    is_unsaved,
                    view: to_json(&DraftView { v: VIEW_VERSION, start, view, speed, follows }),
                }));
            }
            None if std::mem::replace(&mut self.drafts.has_warned, true) => {}
            None => self.report(Report::Problem(Problem::TooLargeToKeep)),
        }
    }

    /// `bytes` is a [`LabDraft`] as JSON, or nothing.
    pub(super) fn restore(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        (self.drafts.are_kept, self.drafts.drafted) = (true, self.drafted());
        if bytes.is_empty() {
            return Ok(());
        }
        let damaged = || Problem::Unreadable("the draft is damaged, or from a newer version".into());
        let LabDraft { body, note, is_unsaved, view } = serde_json::from_slice(bytes).map_err(|_| damaged())?;
        let saved =
            serde_json::from_str::<DraftView>(&view).ok().filter(|view| view.v <= VIEW_VERSION).ok_or_else(damaged)?;
        let start = match &saved.start {
            Some(text) => self.read(text.as_bytes(), None)?.board,
            None => self.read_body(&body)?,
        };
        self.held.history = super::History::new(start);
        let board = if saved.start.is_some() { self.read_body(&body)? } else { start };
        self.held.history.edited(board);
        self.show(board);
        self.view.adopt(saved.view);
        self.follows = saved.follows;
        self.apply(Command::Speed(saved.speed), &[]);
        self.drafts =
            Drafts { are_kept: true, is_unsaved, note: note.clone(), drafted: self.drafted(), ..Drafts::default() };
        self.report(Report::Restored(note));
        Ok(())
    }
}
