//! What a board shows.

use std::collections::BTreeMap;

use tessera_gomoku::study::Mark;
use tessera_gomoku::{Game, Point};

/// A scene is a position together with whatever is pointed out on it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub game: Game,
    pub shows_move_numbers: bool,
    pub advised_move: Option<Point>,
    /// These moves could follow. The first belongs to the player whose turn it is.
    pub continuation: Vec<Point>,
    /// On a scratch board the player's stones extend the continuation. They can be taken back, so none is confirmed.
    pub is_scratch_board: bool,
    pub annotations: Annotations,
}

/// An analysis board shows these on its points.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Annotations {
    pub marks: BTreeMap<Point, Mark>,
    /// The study goes on with these moves.
    pub next_moves: Vec<Point>,
    /// These are the engine's moves, the best first, each with the mover's chances in percent.
    pub chances: Vec<(Point, u64)>,
}

impl Scene {
    /// Returns the position in which the player's next stone would be placed.
    pub fn playing_position(&self) -> Game {
        let mut game = self.game.clone();
        if self.is_scratch_board {
            let _ = self.continuation.iter().try_for_each(|&point| game.play(point));
        }
        game
    }
}

/// These marks show what the player is doing with a mouse, a finger or the keyboard.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct InputMarks {
    /// The next stone would go here.
    pub preview: Option<Point>,
    /// A preview that awaits confirmation has its row and column highlighted, because a finger hides the point itself.
    pub awaits_confirmation: bool,
    pub keyboard_cursor: Option<Point>,
}
