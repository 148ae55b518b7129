//! Builds a study from the moves of a file, which come one variation after another.

use tessera_core::text::{all_lines, excerpt, plain_line};

use super::transcript::WrittenMove;
use super::{FileError, Warning};
use crate::study::{MAX_ITEMS, MAX_LABEL_CHARS, Mark, Study};
use crate::{Game, Point, Refusal};

pub struct TreeBuilder {
    pub study: Study,
    pub warnings: Vec<Warning>,
    /// This is the position after the legal moves of the current line.
    game: Game,
    /// This counts the moves of the current line, also an illegal one and those after it.
    depth: usize,
    /// This counts the moves and the marks so far.
    items: usize,
    comments: usize,
}

pub fn label(text: &str) -> Option<Mark> {
    let label: String = plain_line(text).trim().chars().take(MAX_LABEL_CHARS).collect();
    (!label.is_empty()).then(|| Mark::Label(label.trim_end().into()))
}

/// Takes out of a comment whatever could upset a terminal or the text around it. Its lines stay.
pub fn clean_comment(text: &str) -> String {
    all_lines(text).map(plain_line).collect::<Vec<_>>().join("\n")
}

fn count_up_to(count: &mut usize, limit: usize) -> Result<(), FileError> {
    *count += 1;
    if *count > limit { Err(FileError::TooManyMoves) } else { Ok(()) }
}

impl TreeBuilder {
    pub fn new(study: Study, warnings: Vec<Warning>) -> Self {
        Self { game: study.start().clone(), study, warnings, depth: 0, items: 0, comments: 0 }
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    fn is_on_legal_line(&self) -> bool {
        self.depth == self.game.moves().len()
    }

    pub fn go_back_to(&mut self, depth: usize) {
        self.depth = depth;
        if depth < self.game.moves().len() {
            self.game = self.game.after(depth);
        }
    }

    /// An illegal move ends its variation with a warning, because libraries often show why a move fails by playing on.
    pub fn play(&mut self, written: WrittenMove) -> Result<(), FileError> {
        count_up_to(&mut self.items, MAX_ITEMS)?;
        self.depth += 1;
        if self.depth > self.game.moves().len() + 1 {
            return Ok(());
        }
        let is_in_turn = written.stone.is_none_or(|stone| stone == self.game.turn());
        let point = if is_in_turn { written.point } else { Err(Refusal::OutOfTurn.into()) };
        match point.and_then(|point| Ok(self.game.play(point)?)) {
            Ok(()) => _ = self.study.node_mut(self.game.moves()),
            Err(flaw) => match self.warnings.iter_mut().find(|it| matches!(it, Warning::IllegalMoves { .. })) {
                Some(Warning::IllegalMoves { count, .. }) => *count += 1,
                _ => {
                    let text = excerpt(&written.text);
                    self.warnings.push(Warning::IllegalMoves { count: 1, number: self.depth, text, flaw });
                }
            },
        }
        Ok(())
    }

    pub fn add_comment(&mut self, text: &str) -> Result<(), FileError> {
        if !text.is_empty() && self.is_on_legal_line() {
            // A position may have a name as well as a comment.
            count_up_to(&mut self.comments, 2 * (MAX_ITEMS + 1))?;
            let comment = &mut self.study.node_mut(self.game.moves()).comment;
            if !comment.is_empty() {
                comment.push('\n');
            }
            *comment += &clean_comment(text);
        }
        Ok(())
    }

    pub fn add_mark(&mut self, point: Point, mark: Option<Mark>) -> Result<(), FileError> {
        count_up_to(&mut self.items, MAX_ITEMS)?;
        if self.is_on_legal_line() {
            self.study.set_mark(self.game.moves(), point, mark);
        }
        Ok(())
    }
}
