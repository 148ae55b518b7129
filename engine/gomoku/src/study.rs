//! A study: a position and a tree of variations from it, with comments and marks.
//!
//! A place in the tree is named by its path, which is the moves that lead to it.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::{Game, Point, Refusal, Stone};

/// A study has at most this many moves and marks together, in all its variations.
pub const MAX_ITEMS: usize = 100_000;
pub const MAX_LABEL_CHARS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mark {
    Circle,
    Triangle,
    Square,
    Cross,
    Label(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StatedResult {
    #[default]
    None,
    Win(Stone),
    Draw,
}

/// A position in the tree. Nodes are shared, so a copy of a study costs little.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Node {
    pub comment: String,
    pub marks: BTreeMap<Point, Mark>,
    /// The first move is the main line.
    pub moves: Vec<(Point, Rc<Node>)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Study {
    /// This game has no moves. It holds the rules, the board and any set-up stones.
    start: Game,
    root: Node,
    /// Black's name comes first. A name may be empty.
    pub names: [String; 2],
    pub result: StatedResult,
}

impl Node {
    fn after(&self, point: Point) -> Option<&Self> {
        self.moves.iter().rfind(|it| it.0 == point).map(|it| &*it.1)
    }

    /// Returns the node after a move, which is added if it is new.
    fn after_mut(&mut self, point: Point) -> &mut Self {
        let index = self.moves.iter().rposition(|it| it.0 == point).unwrap_or_else(|| {
            self.moves.push((point, Rc::default()));
            self.moves.len() - 1
        });
        Rc::make_mut(&mut self.moves[index].1)
    }

    fn sum(&self, count: fn(&Self) -> usize) -> usize {
        count(self) + self.moves.iter().map(|it| it.1.sum(count)).sum::<usize>()
    }
}

impl Study {
    /// Makes a study whose one line is a game.
    pub fn of(game: &Game, names: [String; 2]) -> Self {
        let result = game.outcome().map(|it| it.winner().map_or(StatedResult::Draw, StatedResult::Win));
        let mut study = Self { start: game.after(0), root: Node::default(), names, result: result.unwrap_or_default() };
        study.node_mut(game.moves());
        study
    }

    pub fn start(&self) -> &Game {
        &self.start
    }

    pub fn root(&self) -> &Node {
        &self.root
    }

    pub fn move_count(&self) -> usize {
        self.root.sum(|node| node.moves.len())
    }

    pub fn is_too_large(&self) -> bool {
        self.root.sum(|node| node.moves.len() + node.marks.len()) > MAX_ITEMS
    }

    pub fn node(&self, path: &[Point]) -> Option<&Node> {
        path.iter().try_fold(&self.root, |node, &point| node.after(point))
    }

    /// Adds whatever part of the path is new. Its moves must be legal.
    pub(crate) fn node_mut(&mut self, path: &[Point]) -> &mut Node {
        path.iter().fold(&mut self.root, |node, &point| node.after_mut(point))
    }

    pub fn game_at(&self, path: &[Point]) -> Result<Game, Refusal> {
        let mut game = self.start.clone();
        path.iter().try_for_each(|&point| game.play(point))?;
        Ok(game)
    }

    /// Extends a path by the main line from its end.
    pub fn line_through(&self, path: &[Point]) -> Vec<Point> {
        let mut line = path.to_vec();
        let mut next = self.node(path).and_then(|node| node.moves.first());
        while let Some((point, node)) = next {
            line.push(*point);
            next = node.moves.first();
        }
        line
    }

    /// Adds a line from the start, after the variations that are there already.
    pub fn add_line(&mut self, path: &[Point]) -> Result<(), Refusal> {
        self.game_at(path)?;
        self.node_mut(path);
        Ok(())
    }

    /// Removes the last move of a path, with all that follows it.
    pub fn remove(&mut self, path: &[Point]) {
        if let Some((last, before)) = path.split_last().filter(|_| self.node(path).is_some()) {
            self.node_mut(before).moves.retain(|it| it.0 != *last);
        }
    }

    /// Makes a path the start of the main line.
    pub fn promote(&mut self, path: &[Point]) {
        if self.node(path).is_some() {
            for (ply, &point) in path.iter().enumerate() {
                self.node_mut(&path[..ply]).moves.sort_by_key(|it| it.0 != point);
            }
        }
    }

    pub fn set_comment(&mut self, path: &[Point], comment: String) {
        if self.node(path).is_some() {
            self.node_mut(path).comment = comment;
        }
    }

    pub fn set_mark(&mut self, path: &[Point], point: Point, mark: Option<Mark>) {
        if self.node(path).is_some() && self.start.size().contains(point) {
            let marks = &mut self.node_mut(path).marks;
            marks.remove(&point);
            marks.extend(mark.map(|mark| (point, mark)));
        }
    }

    /// Starts at a game's position, with no moves, and with the comment and the marks that a path has now.
    pub fn start_at(&mut self, position: &Game, path: &[Point]) {
        self.start = Game::set_up(self.start.rule(), position.board().clone(), position.turn());
        self.root = Node { moves: Vec::new(), ..self.node(path).cloned().unwrap_or_default() };
    }
}
