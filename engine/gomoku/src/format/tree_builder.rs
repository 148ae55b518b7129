//! Builds a study from the moves of a file, which come one variation after another.

use tessera_core::text::{all_lines, excerpt, plain_line};

use super::transcript::WrittenMove;
use super::{FileError, Warning};
use crate::study::{MAX_LABEL_CHARS, MAX_MOVES, Mark, Study};
use crate::{Game, Point, Refusal};

pub struct TreeBuilder {
    pub study: Study,
    pub warnings: Vec<Warning>,
    /// This is the position after the legal moves of the current line.
    game: Game,
    /// This counts the moves of the current line, also an illegal one and those after it.
    depth: usize,
    move_count: usize,
}

pub fn label(text: &str) -> Option<Mark> {
    let label: String = plain_line(text).trim().chars().take(MAX_LABEL_CHARS).collect();
    (!label.is_empty()).then(|| Mark::Label(label.trim_end().into()))
}

impl TreeBuilder {
    pub fn new(study: Study, warnings: Vec<Warning>) -> Self {
        Self { game: study.start().clone(), study, warnings, depth: 0, move_count: 0 }
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Returns the path of the current line, unless that has an illegal move.
    fn path(&self) -> Option<Vec<Point>> {
        (self.depth == self.game.moves().len()).then(|| self.game.moves().to_vec())
    }

    pub fn go_back_to(&mut self, depth: usize) {
        self.depth = depth;
        self.game = self.game.after(depth);
    }

    /// An illegal move ends its variation with a warning, because libraries often show why a move fails by playing on.
    pub fn play(&mut self, written: WrittenMove) -> Result<(), FileError> {
        self.move_count += 1;
        if self.move_count > MAX_MOVES {
            return Err(FileError::TooManyMoves);
        }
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

    pub fn add_comment(&mut self, text: &str) {
        let Some(path) = self.path().filter(|_| !text.is_empty()) else { return };
        let comment = &mut self.study.node_mut(&path).comment;
        if !comment.is_empty() {
            comment.push('\n');
        }
        *comment += &all_lines(text).map(plain_line).collect::<Vec<_>>().join("\n");
    }

    pub fn add_mark(&mut self, point: Point, mark: Option<Mark>) {
        if let Some(path) = self.path() {
            self.study.set_mark(&path, point, mark);
        }
    }
}
