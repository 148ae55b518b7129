//! What the analysis board's screen shows of its model.

use tessera_gomoku::search::score::{Score, expectation, is_decided};
use tessera_gomoku::{Point, Stone};

use super::StudyBoard;
use crate::games::gomoku::model::scene::{Annotations, Scene};

#[derive(Clone, Debug, PartialEq)]
pub struct ListedMove {
    pub point: Point,
    pub stone: Stone,
    pub has_alternatives: bool,
    pub has_comment: bool,
}

/// Returns the mover's chances. Only a decided game has 0 or 100 percent.
pub fn percent(score: Score) -> u64 {
    let percent = (100.0 * expectation(score)).round() as u64;
    if is_decided(score) { percent } else { percent.clamp(1, 99) }
}

impl StudyBoard {
    /// Returns the line that Back and Forward move along, from the start to its end.
    pub fn line(&self) -> Vec<Point> {
        self.study().line_through(&[self.path(), &self.ahead].concat())
    }

    pub fn listed_moves(&self) -> Vec<ListedMove> {
        let (study, line) = (self.study(), self.line());
        let listed = |(ply, &point): (usize, &Point)| ListedMove {
            point,
            stone: study.start().colour_at(ply),
            has_alternatives: study.node(&line[..ply]).is_some_and(|node| node.moves.len() > 1),
            has_comment: study.node(&line[..=ply]).is_some_and(|node| !node.comment.is_empty()),
        };
        line.iter().enumerate().map(listed).collect()
    }

    pub fn is_on_main_line(&self) -> bool {
        self.study().line_through(&[]).starts_with(self.path())
    }

    pub fn comment(&self) -> &str {
        self.study().node(self.path()).map_or("", |node| &node.comment)
    }

    pub fn scene(&self, shows_move_numbers: bool) -> Scene {
        let node = self.study().node(self.path()).cloned().unwrap_or_default();
        let annotations = Annotations {
            next_moves: node.moves.iter().map(|it| it.0).collect(),
            marks: node.marks,
            chances: self.lines.iter().map(|line| (line.best, percent(line.score))).collect(),
        };
        Scene { game: self.game(), shows_move_numbers, is_scratch_board: true, annotations, ..Scene::default() }
    }
}
