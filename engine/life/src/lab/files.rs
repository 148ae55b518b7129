//! Boards coming in and going out, as files and as records.

use tessera_core::record::{Body, MAX_BODY_BYTES};

use super::protocol::{Placing, Problem, Report};
use super::{Clipping, Lab};
use crate::format::{self, Format, Pattern, ReadError, WriteError};
use crate::record::{self as life, Saved};
use crate::rule::Rule;
use crate::tree::{Full, Futures};
use crate::{Board, Point, Rect};

/// Up to this size a record is RLE, which every release can read and every list can draw.
const PLAIN_RECORD_BYTES: usize = 1 << 20;

impl Lab {
    pub(super) fn read(&mut self, bytes: &[u8], rule: Option<Rule>) -> Result<Pattern, Problem> {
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

    pub(super) fn macrocell(&mut self, board: Board) -> Option<String> {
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
            // A file can be opened again, but the clipboard may be the only place that had this.
            if is_first_paste {
                self.drafts.note_edit();
            }
            self.fit();
            self.report(Report::Opened(name));
        } else {
            let area = self.universe.store.bounds(board.tree).ok_or(Problem::NothingToPaste)?;
            let clipping = self.with_room(|universe| Clipping::of(&mut universe.store, board.tree, area))?;
            self.pick_up(clipping, placing == Placing::Stamp);
        }
        Ok(())
    }

    pub(super) fn read_body(&mut self, body: &Body) -> Result<Board, Problem> {
        let (Saved::Rle(text) | Saved::Macrocell { text, .. }) =
            life::decode_any(body).map_err(|error| Problem::Unreadable(error.to_string()))?;
        Ok(self.read(text.as_bytes(), None)?.board)
    }

    pub(super) fn open_record(&mut self, json: &[u8], note: Option<String>) -> Result<(), Problem> {
        let body = Body::from_json(String::from_utf8_lossy(json).into());
        let board = self.read_body(&body.map_err(|error| Problem::Unreadable(error.to_string()))?)?;
        let is_first = !self.held.history.can_undo() && self.board().tree.is_empty();
        self.replace(board);
        if is_first {
            self.held.history = super::History::new(board);
        }
        self.fit();
        if let Some(note) = note {
            self.drafts.note.clone_from(&note);
            self.report(Report::Switched(note));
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
        self.drafts.note_saving();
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
}
