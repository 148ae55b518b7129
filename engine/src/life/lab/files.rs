//! Boards coming in and going out: files, records and drafts.

use serde::{Deserialize, Serialize};

use super::protocol::{Placing, Problem, Report};
use super::view::View;
use super::{Clipping, Lab};
use crate::life::format::{self, Format, Pattern, ReadError, WriteError};
use crate::life::rule::Rule;
use crate::life::tree::{Full, Futures};
use crate::life::{Board, Point, Rect};
use crate::record::life::{self, Saved};
use crate::record::{Body, MAX_BODY_BYTES};
use crate::sync::to_json;

/// Up to this size a record is RLE, which every release can read and every list can draw.
const PLAIN_RECORD_BYTES: usize = 1 << 20;
const DRAFT_VERSION: u32 = 1;

/// Unsaved work. Boards are macrocell files.
#[derive(Serialize, Deserialize)]
struct Draft {
    v: u32,
    board: String,
    /// What Reset goes to, if that is another board.
    start: Option<String>,
    view: View,
    speed: i8,
    #[serde(default)]
    follows: bool,
    note: String,
}

#[derive(Default)]
pub struct Drafts {
    are_kept: bool,
    is_edited: bool,
    /// The generation, view and speed of the last draft.
    drafted: (u128, Option<View>, i8),
    has_warned: bool,
    pub note: String,
}

impl Drafts {
    pub fn touch(&mut self) {
        self.is_edited = true;
    }

    /// The screen's first note only says what it starts with.
    pub fn set_note(&mut self, note: String) {
        let before = std::mem::replace(&mut self.note, note);
        self.is_edited |= !before.is_empty() && before != self.note;
    }
}

impl Lab {
    fn read(&mut self, bytes: &[u8], rule: Option<Rule>) -> Result<Pattern, Problem> {
        let mut read = format::read(&mut self.universe.store, bytes, rule);
        // A file that may never fit is no reason to give up any of the history.
        if let Err(ReadError::Full(_)) = read {
            self.universe.collect(&|store| self.held.roots(store), Futures::Incidental);
            read = format::read(&mut self.universe.store, bytes, rule);
        }
        read.inspect(|pattern| self.held.incoming = pattern.board.tree).map_err(|error| match error {
            ReadError::Rule(_) => Problem::UnknownRule(error.to_string()),
            _ => Problem::Unreadable(error.to_string()),
        })
    }

    /// Writes the board or a part of it. A full store is made room in; any other failure is the inner result.
    fn write(&mut self, board: Board, area: Option<Rect>, format: Format) -> Result<Result<Vec<u8>, WriteError>, Full> {
        let colours = self.colours;
        self.with_room(|universe| {
            let store = &mut universe.store;
            let written = match area {
                Some(area) => {
                    let part = Board { tree: store.cropped(board.tree, area)?, ..board };
                    format::write_area(store, &part, area, format, &colours)
                }
                None => format::write(store, &board, format, &colours),
            };
            if let Err(WriteError::Full(full)) = written { Err(full) } else { Ok(written) }
        })
    }

    fn macrocell(&mut self, board: Board) -> Option<String> {
        String::from_utf8(self.write(board, None, Format::Macrocell).ok()?.ok()?).ok()
    }

    pub(super) fn open(&mut self, bytes: &[u8], placing: Placing) -> Result<(), Problem> {
        let present = self.board();
        let is_board = matches!(placing, Placing::Board | Placing::BoardAsLife);
        let is_first_paste = placing == Placing::Paste && present.tree.is_empty() && self.held.clipboard.is_none();
        let forced = match placing {
            Placing::BoardAsLife => Some(Rule::default()),
            _ => (!is_board && !is_first_paste).then(|| present.rule.on_plane()),
        };
        let Pattern { board, name, states_rule } = self.read(bytes, forced)?;
        // Bare cells on an empty board go under the rule that the player has chosen.
        if is_board || is_first_paste && (states_rule || present.rule == board.rule) {
            self.replace(board);
            self.fit();
            self.report(Report::Opened(name));
        } else {
            let area = self.universe.store.bounds(board.tree).ok_or(Problem::NothingToPaste)?;
            let clipping = self.with_room(|universe| Clipping::of(&mut universe.store, board.tree, area))?;
            self.pick_up(clipping, placing == Placing::Stamp);
        }
        Ok(())
    }

    pub(super) fn open_record(&mut self, json: &[u8], note: Option<String>) -> Result<(), Problem> {
        let saved = Body::from_json(String::from_utf8_lossy(json).into()).and_then(|body| life::decode_any(&body));
        let (Saved::Rle(text) | Saved::Macrocell { text, .. }) =
            saved.map_err(|it| Problem::Unreadable(it.to_string()))?;
        let board = self.read(text.as_bytes(), None)?.board;
        let is_first = !self.held.history.can_undo() && self.board().tree.is_empty();
        self.replace(board);
        if is_first {
            self.held.history = super::History::new(board);
        }
        self.fit();
        if let Some(note) = note {
            self.drafts.note.clone_from(&note);
            self.report(Report::Restored(note));
        }
        Ok(())
    }

    pub(super) fn export(&mut self, format: Format, of_selection: bool) -> Result<(), Problem> {
        let board = self.board();
        let bytes = self.write(board, self.selection.filter(|_| of_selection), format)?;
        self.reports.push((Report::Exported(format), bytes.map_err(|error| Problem::Unwritable(error.to_string()))?));
        Ok(())
    }

    pub(super) fn save(&mut self) -> Result<(), Problem> {
        let board = self.board();
        let area = self.universe.store.bounds(board.tree).unwrap_or(Rect::sized(Point::ORIGIN, Point::ORIGIN));
        let rle = format::run_length(&self.universe.store, &board, area, true, MAX_BODY_BYTES).ok().map(life::encode);
        let is_plain = rle.as_ref().is_some_and(|body| body.json().len() <= PLAIN_RECORD_BYTES);
        let preview = format::thumbnail(&self.universe.store, board.tree);
        let giant =
            if is_plain { None } else { self.macrocell(board).map(|text| life::encode_macrocell(text, preview)) };
        let body = rle
            .into_iter()
            .chain(giant)
            .min_by_key(|body| body.json().len())
            .filter(|it| it.json().len() <= MAX_BODY_BYTES);
        self.report(Report::Saved(body.clone()));
        body.map(drop).ok_or(Problem::TooLargeToSave)
    }

    /// Whether the player has changed something since the last draft.
    pub fn is_draft_due(&self) -> bool {
        let is_resting = !self.is_running() && !self.is_busy();
        self.drafts.are_kept
            && (self.drafts.is_edited || is_resting && self.drafts.drafted.0 != self.universe.runner.generation())
    }

    fn drafted(&self) -> (u128, Option<View>, i8) {
        let mut view = View::default();
        view.adopt(self.view);
        (self.universe.runner.generation(), Some(view), self.playback.speed())
    }

    /// Reports a draft if anything has changed, so a Lab that was only looked at leaves the last one alone. That takes
    /// as long as writing a file, so the host chooses when.
    pub fn keep_draft(&mut self) {
        if !self.drafts.are_kept || !self.drafts.is_edited && self.drafts.drafted == self.drafted() {
            return;
        }
        let (board, start) = (self.board(), self.held.history.start());
        (self.drafts.is_edited, self.drafts.drafted) = (false, self.drafted());
        let start = if start == board { None } else { self.macrocell(start) };
        match self.macrocell(board) {
            Some(board) => {
                let (view, speed, note) = (self.view, self.playback.speed(), self.drafts.note.clone());
                self.reports.push((
                    Report::Draft,
                    to_json(&Draft { v: DRAFT_VERSION, board, start, view, speed, follows: self.follows, note })
                        .into_bytes(),
                ));
            }
            None if std::mem::replace(&mut self.drafts.has_warned, true) => {}
            None => self.report(Report::Problem(Problem::TooLargeToKeep)),
        }
    }

    pub(super) fn restore(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        (self.drafts.are_kept, self.drafts.drafted) = (true, self.drafted());
        if bytes.is_empty() {
            return Ok(());
        }
        let draft = serde_json::from_slice::<Draft>(bytes).ok().filter(|draft| draft.v <= DRAFT_VERSION);
        let draft = draft.ok_or_else(|| Problem::Unreadable("the draft is damaged, or from a newer version".into()))?;
        let start = self.read(draft.start.as_ref().unwrap_or(&draft.board).as_bytes(), None)?.board;
        self.held.history = super::History::new(start);
        let board = if draft.start.is_some() { self.read(draft.board.as_bytes(), None)?.board } else { start };
        self.held.history.edited(board);
        self.show(board);
        self.view.adopt(draft.view);
        self.follows = draft.follows;
        self.apply(super::Command::Speed(draft.speed), &[]);
        self.drafts = Drafts { are_kept: true, note: draft.note.clone(), drafted: self.drafted(), ..Drafts::default() };
        self.report(Report::Restored(draft.note));
        Ok(())
    }
}
