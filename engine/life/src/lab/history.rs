//! Earlier boards: those to undo to, and those to run forward from when going back in time.

use crate::tree::Id;
use crate::{Board, Rect};

const MAX_UNDO: usize = 200;
/// Boards that could be worked out again, and boards that an edit made.
const MAX_PASSED: usize = 32;
const MAX_EDITED: usize = 256;

#[derive(Clone, Copy)]
struct Mark {
    board: Board,
    is_edit: bool,
    /// Whether edits before it have been forgotten, so that the time since the start cannot be retraced.
    follows_gap: bool,
}

impl Mark {
    fn edit(board: Board) -> Self {
        Self { board, is_edit: true, follows_gap: false }
    }
}

#[derive(Clone)]
struct Moment {
    /// Ends with its board.
    timeline: Vec<Mark>,
    selection: Option<Rect>,
    /// The screen's note, if the board that came next was another pattern with a note of its own.
    note: Option<String>,
}

pub struct History {
    /// By generation, and never empty. The first is what Reset goes to.
    timeline: Vec<Mark>,
    undo: Vec<Moment>,
    redo: Vec<Moment>,
    /// Whether the last thing to undo is a move in time, which further moves then join.
    is_travelling: bool,
}

impl History {
    pub fn new(board: Board) -> Self {
        Self { timeline: vec![Mark::edit(board)], undo: Vec::new(), redo: Vec::new(), is_travelling: false }
    }

    pub fn start(&self) -> Board {
        self.timeline[0].board
    }

    /// The earliest generation after the start that can be gone back to.
    pub fn earliest(&self) -> u128 {
        self.timeline.get(1).filter(|mark| mark.follows_gap).unwrap_or(&self.timeline[0]).board.generation
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Whether the next undo, or else redo, crosses the opening of another pattern.
    pub fn leads_to_another_pattern(&self, is_undo: bool) -> bool {
        if is_undo { &self.undo } else { &self.redo }.last().is_some_and(|moment| moment.note.is_some())
    }

    fn moment(&self, board: Board, selection: Option<Rect>) -> Moment {
        let earlier = self.timeline.iter().filter(|mark| mark.is_edit && mark.board.generation < board.generation);
        Moment { timeline: earlier.copied().chain([Mark::edit(board)]).collect(), selection, note: None }
    }

    /// Makes the present something to undo to.
    pub fn before_edit(&mut self, board: Board, selection: Option<Rect>) {
        self.undo.push(self.moment(board, selection));
        self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO));
        self.redo.clear();
        self.is_travelling = false;
    }

    pub fn before_replacing(&mut self, board: Board, selection: Option<Rect>, note: &str) {
        self.before_edit(board, selection);
        self.undo.last_mut().into_iter().for_each(|moment| moment.note = Some(note.into()));
    }

    pub fn before_travel(&mut self, board: Board, selection: Option<Rect>) {
        if !self.is_travelling {
            self.before_edit(board, selection);
        }
        self.is_travelling = true;
    }

    /// The board and the selection after an undo, or else a redo. `note` is changed to go with them.
    pub fn revisit(
        &mut self,
        is_undo: bool,
        board: Board,
        selection: Option<Rect>,
        note: &mut String,
    ) -> Option<(Board, Option<Rect>)> {
        let present = self.moment(board, selection);
        let (from, to) = if is_undo { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        let moment = from.pop()?;
        to.push(Moment { note: moment.note.map(|other| std::mem::replace(note, other)), ..present });
        (self.timeline, self.is_travelling) = (moment.timeline, false);
        Some((self.timeline.last()?.board, moment.selection))
    }

    /// For an undo that the player did not ask for.
    pub fn forget_redo(&mut self) {
        self.redo.clear();
    }

    /// A board that has no past.
    pub fn begin(&mut self, board: Board) {
        self.timeline = vec![Mark::edit(board)];
    }

    pub fn edited(&mut self, board: Board) {
        self.timeline.retain(|mark| mark.board.generation < board.generation);
        self.timeline.push(Mark::edit(board));
        if self.timeline.len() > MAX_EDITED + MAX_PASSED {
            self.timeline.drain(1..=MAX_PASSED);
            self.timeline[1] = Mark { follows_gap: true, ..Mark::edit(self.timeline[1].board) };
        }
    }

    /// Keeps recent boards densely and older ones ever more thinly, so that going back never has far to run.
    pub fn passed(&mut self, board: Board, is_crowded: bool) {
        if self.timeline.last().is_some_and(|last| last.board.generation >= board.generation) {
            return;
        }
        self.timeline.push(Mark { is_edit: false, ..Mark::edit(board) });
        loop {
            let generation = |index: usize| self.timeline[index].board.generation;
            let gap = |&index: &usize| {
                (generation(index + 1) - generation(index - 1)) as f64 / (board.generation - generation(index)) as f64
            };
            let spare: Vec<_> = (1..self.timeline.len() - 1).filter(|&index| !self.timeline[index].is_edit).collect();
            let is_too_many = spare.len() > if is_crowded { MAX_PASSED / 8 } else { MAX_PASSED };
            let Some(&index) = spare.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).filter(|_| is_too_many) else {
                return;
            };
            self.timeline.remove(index);
        }
    }

    /// Drops all that came after a generation, and gives the last board that is left.
    pub fn rewind(&mut self, generation: u128) -> Board {
        let kept = self.timeline.partition_point(|mark| mark.board.generation <= generation).max(1);
        self.timeline.truncate(kept);
        self.timeline[kept - 1].board
    }

    /// Lets go of something, for lack of memory: first what can be worked out again, then the older half of undo.
    /// The last step to undo stays. False if there is nothing left to give.
    pub fn shed(&mut self) -> bool {
        let marks = self.timeline.len();
        self.timeline.retain(|mark| mark.is_edit);
        marks > self.timeline.len() || self.undo.drain(..self.undo.len() / 2).len() > 0
    }

    pub fn roots(&self) -> impl Iterator<Item = Id> {
        let moments = self.undo.iter().chain(&self.redo).flat_map(|moment| &moment.timeline);
        moments.chain(&self.timeline).map(|mark| mark.board.tree.root)
    }
}
