//! Opens and writes boards, as files and as records.

use std::rc::Rc;

use tessera_core::record::{Body, MAX_BODY_BYTES};

use super::protocol::{ExportedFile, OpenAs, Problem, Report};
use super::{Clipping, Lab};
use crate::format::{self, Format, ParsedPattern, Pattern, ReadError, Warning, WriteError, link};
use crate::record as life;
use crate::rule::Rule;
use crate::tree::{Futures, Store, StoreFull};
use crate::{Board, Description, Point, Rect};

/// Up to this size a record is RLE, which every release can read and every list can draw.
const PLAIN_RECORD_BYTES: usize = 1 << 20;

impl Lab {
    pub(super) fn read(&mut self, text: &str) -> Result<Pattern, Problem> {
        self.bring_in(|store| format::read(store, text.as_bytes(), None))
    }

    fn bring_in(&mut self, read: impl Fn(&mut Store) -> Result<Pattern, ReadError>) -> Result<Pattern, Problem> {
        let mut result = read(&mut self.universe.store);
        // A file that may never fit is no reason to give up any of the history.
        if let Err(ReadError::StoreFull(_)) = result {
            self.universe.collect(&|store| self.kept.roots(store), Futures::Incidental);
            result = read(&mut self.universe.store);
        }
        let pattern = result.map_err(Problem::Unreadable)?;
        self.kept.incoming = pattern.board.tree;
        Ok(pattern)
    }

    /// Writes the board or a part of it, and frees memory if the store is full. Any other failure is in the inner
    /// result.
    fn write(
        &mut self,
        board: &Board,
        description: &Description,
        area: Option<Rect>,
        format: Format,
    ) -> Result<Result<Vec<u8>, WriteError>, StoreFull> {
        let colours = self.colours;
        self.retry_when_full(|universe| {
            let store = &mut universe.store;
            let written = match area {
                Some(area) => {
                    let part = board.with_tree(store.cropped(board.tree, area)?);
                    format::write_area(store, &part, description, area, format, &colours)
                }
                None => format::write(store, board, description, format, &colours),
            };
            if let Err(WriteError::StoreFull(full)) = written { Err(full) } else { Ok(written) }
        })
    }

    pub(super) fn macrocell(&mut self, board: &Board, description: &Description) -> Option<String> {
        String::from_utf8(self.write(board, description, None, Format::Macrocell).ok()?.ok()?).ok()
    }

    pub(super) fn macrocell_body(&mut self, board: &Board, description: &Description) -> Option<Body> {
        let text = self.macrocell(board, description)?;
        let preview = format::thumbnail(&self.universe.store, board.tree);
        Some(life::encode_macrocell(text, preview))
    }

    /// Returns the rule under which a file is read, unless it may bring its own.
    pub(super) fn forced_rule(&mut self, open_as: OpenAs) -> Option<Rule> {
        match open_as {
            OpenAs::Board | OpenAs::LibraryBoard => None,
            OpenAs::ConwayBoard => Some(Rule::default()),
            OpenAs::Paste if self.is_first_paste() => None,
            OpenAs::Paste | OpenAs::Stamp => Some(self.universe.runner.rule().on_plane()),
        }
    }

    fn is_first_paste(&mut self) -> bool {
        self.board().tree.is_empty() && self.kept.clipboard.is_none()
    }

    /// The pattern's cells stay in the store until another is built.
    pub(super) fn build(&mut self, parsed: &ParsedPattern) -> Result<Pattern, Problem> {
        self.bring_in(|store| parsed.build(store))
    }

    pub(super) fn open(&mut self, pattern: Pattern, open_as: OpenAs) -> Result<(), Problem> {
        let present = self.board();
        let is_board = matches!(open_as, OpenAs::Board | OpenAs::LibraryBoard | OpenAs::ConwayBoard);
        let is_first_paste = open_as == OpenAs::Paste && self.is_first_paste();
        let Pattern { board, description, own_rule, mut warnings } = pattern;
        // Bare cells on an empty board go under the rule that the player has chosen.
        if is_board || is_first_paste && (own_rule.is_some() || present.rule == board.rule) {
            let name = description.name.clone();
            self.replace_board(board, description);
            // The form of the pattern before must not come back with this one, if Undo returns to it.
            self.drafts.form_state.clear();
            // The clipboard or the file may be gone by the time that the player wants this pattern again.
            if open_as != OpenAs::LibraryBoard {
                self.drafts.mark_edited();
            }
            self.show_opened();
            self.report(Report::Opened(name));
        } else {
            let area = self.universe.store.bounds(board.tree).ok_or(Problem::NothingToPaste)?;
            let clipping = self
                .retry_when_full(|universe| Clipping::of(&mut universe.store, board.tree, area, board.rule.marks()))?;
            let is_paste = open_as == OpenAs::Paste;
            self.start_stamp(clipping, if is_paste { description.into() } else { Rc::default() }, !is_paste);
            // Marks do not change how a pattern runs.
            let bare = |rule: &Rule| rule.with_marks(None).unwrap_or(rule.clone()).family;
            if let Some(own) =
                own_rule.filter(|own| bare(own) != bare(&present.rule) && (is_paste || *own != Rule::default()))
            {
                warnings.push(Warning::RuleNotUsed { named: own.to_string(), used: present.rule.to_string() });
            }
        }
        if !warnings.is_empty() {
            self.report(Report::Warnings(warnings));
        }
        Ok(())
    }

    pub(super) fn read_body(&mut self, body: &Body) -> Result<Pattern, Problem> {
        self.read(&life::file_text(body).map_err(|_| Problem::Damaged)?)
    }

    pub(super) fn open_record(&mut self, json: &[u8], form_state: Option<String>) -> Result<(), Problem> {
        let body = Body::from_json(String::from_utf8_lossy(json).into());
        let Pattern { board, description, .. } = self.read_body(&body.map_err(|_| Problem::Damaged)?)?;
        let is_first = !self.kept.history.can_undo() && self.board().tree.is_empty();
        // The player has chosen this after any file that is still being read.
        self.requests = Default::default();
        self.replace_board(board.clone(), description);
        if is_first {
            self.kept.history = super::History::new(board, self.kept.history.description.clone());
        }
        self.show_opened();
        if let Some(form_state) = form_state {
            self.drafts.form_state.clone_from(&form_state);
            self.report(Report::SwitchedPattern(form_state));
        }
        Ok(())
    }

    pub(super) fn export(&mut self, format: Format, of_selection: bool) -> Result<(), Problem> {
        let board = self.board();
        let area = self.selection.filter(|_| of_selection);
        let description = self.description_of(area);
        let bytes = self.write(&board, &description, area, format)?;
        self.reports.push((Report::Exported(ExportedFile::Pattern(format)), bytes.map_err(Problem::Unwritable)?));
        Ok(())
    }

    pub(super) fn copy_link(&mut self, address: &str) -> Result<(), Problem> {
        /// No more RLE than this packs into a link.
        const MAX_RLE_BYTES: usize = 1 << 20;
        let board = self.board();
        let link = self.universe.store.bounds(board.tree).map(|area| {
            let rle = format::run_length(
                &self.universe.store,
                &board,
                &self.kept.history.description,
                area,
                true,
                MAX_RLE_BYTES,
            );
            let fragment = rle.ok().and_then(|rle| link::fragment(&format::with_rule_file(rle, &board.rule)));
            fragment.map(|fragment| format!("{address}{fragment}")).ok_or(Problem::TooLargeForLink)
        });
        self.report_copy(link.transpose())
    }

    pub(super) fn make_record_body(&mut self) -> Result<(), Problem> {
        let board = self.board();
        self.drafts.mark_saving(board.generation);
        let description = self.kept.history.description.clone();
        let area = self.universe.store.bounds(board.tree).unwrap_or(Rect::sized(Point::ORIGIN, Point::ORIGIN));
        let rle = format::run_length(&self.universe.store, &board, &description, area, true, MAX_BODY_BYTES)
            .ok()
            .map(|rle| life::encode_with_rule(rle, board.rule.travelling_file()));
        let is_plain = rle.as_ref().is_some_and(|body| body.json().len() <= PLAIN_RECORD_BYTES);
        let giant = if is_plain { None } else { self.macrocell_body(&board, &description) };
        let body = rle
            .into_iter()
            .chain(giant)
            .min_by_key(|body| body.json().len())
            .filter(|it| it.json().len() <= MAX_BODY_BYTES);
        let fits = body.is_some();
        self.report(Report::RecordBody(body));
        if fits { Ok(()) } else { Err(Problem::TooLargeToSave) }
    }
}
