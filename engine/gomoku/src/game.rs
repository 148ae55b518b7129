//! A game: whose turn it is, which moves are legal, and how it ends.

use serde::{Deserialize, Serialize};

use super::{Board, Foul, Point, Rule, Stone};

/// Why a move was not made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("the point is off the board")]
    OffBoard,
    #[error("the point already has a stone")]
    Occupied,
    #[error("it is the other player's turn")]
    OutOfTurn,
    #[error("the game is over")]
    Over,
    #[error("Renju forbids Black this {0}")]
    Forbidden(Foul),
}

/// How a game ended. Where there is a colour, it is the winner's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "by", content = "winner", rename_all = "lowercase")]
pub enum Outcome {
    Five(Stone),
    /// The player to move has no point left to play on.
    Full,
    Resignation(Stone),
    Time(Stone),
    /// The loser left, or broke a rule.
    Forfeit(Stone),
    Agreement,
}

impl Outcome {
    pub fn winner(self) -> Option<Stone> {
        match self {
            Self::Five(stone) | Self::Resignation(stone) | Self::Time(stone) | Self::Forfeit(stone) => Some(stone),
            Self::Full | Self::Agreement => None,
        }
    }

    /// Whether the moves alone bring it about.
    pub fn is_on_board(self) -> bool {
        matches!(self, Self::Five(_) | Self::Full)
    }
}

/// A game and its moves so far. It refuses every illegal move.
///
/// ```
/// use tessera_gomoku::{Game, Point, Refusal, Rule, Stone};
/// let mut game = Game::new(Rule::Freestyle);
/// assert_eq!(game.place(Stone::White, 7, 7), Err(Refusal::OutOfTurn));
/// assert_eq!(game.place(Stone::Black, 7, 7), Ok(()));
/// assert_eq!(game.play(Point::CENTRE), Err(Refusal::Occupied));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Game {
    rule: Rule,
    board: Board,
    moves: Vec<Point>,
    outcome: Option<Outcome>,
}

impl Game {
    pub fn new(rule: Rule) -> Self {
        Self { rule, ..Self::default() }
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn moves(&self) -> &[Point] {
        &self.moves
    }

    pub fn turn(&self) -> Stone {
        Stone::after(self.moves.len())
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Whether the player to move may play there.
    pub fn check(&self, point: Point) -> Result<(), Refusal> {
        if self.outcome.is_some() {
            Err(Refusal::Over)
        } else if self.board.get(point).is_some() {
            Err(Refusal::Occupied)
        } else if self.rule.restricts(self.turn()) {
            self.board.foul(point).map_or(Ok(()), |foul| Err(Refusal::Forbidden(foul)))
        } else {
            Ok(())
        }
    }

    pub fn legal_moves(&self) -> impl Iterator<Item = Point> {
        Point::all().filter(|&point| self.check(point).is_ok())
    }

    /// Makes a move for the player whose turn it is.
    pub fn play(&mut self, point: Point) -> Result<(), Refusal> {
        self.check(point)?;
        let stone = self.turn();
        self.board.set(point, Some(stone));
        self.moves.push(point);
        if self.board.makes_five(self.rule, point, stone) {
            self.outcome = Some(Outcome::Five(stone));
        } else if self.legal_moves().next().is_none() {
            self.outcome = Some(Outcome::Full);
        }
        Ok(())
    }

    /// Makes a move for a given colour, after checking that it is that colour's turn and that the place is on the
    /// board.
    pub fn place(&mut self, stone: Stone, column: i32, row: i32) -> Result<(), Refusal> {
        if self.outcome.is_none() && stone != self.turn() {
            return Err(Refusal::OutOfTurn);
        }
        self.play(Point::new(column, row).ok_or(Refusal::OffBoard)?)
    }

    /// Ends the game away from the board, as by resignation. An ending on the board cannot be claimed.
    pub fn concede(&mut self, outcome: Outcome) -> Result<(), Refusal> {
        if self.outcome.is_some() {
            return Err(Refusal::Over);
        }
        self.outcome = Some(outcome).filter(|outcome| !outcome.is_on_board());
        Ok(())
    }

    /// Returns the game as it was after the given number of moves, without any resignation.
    pub fn after(&self, moves: usize) -> Self {
        let mut game = self.clone();
        game.outcome = self.outcome.filter(|outcome| outcome.is_on_board() && moves >= self.moves.len());
        for point in game.moves.drain(moves.min(self.moves.len())..) {
            game.board.set(point, None);
        }
        game
    }

    /// The ends of each line that won the game.
    pub fn winning_lines(&self) -> Vec<[Point; 2]> {
        match (self.outcome, self.moves.last()) {
            (Some(Outcome::Five(stone)), Some(&last)) => self.board.winning_lines(self.rule, last, stone).collect(),
            _ => Vec::new(),
        }
    }

    /// The points that the player to move may not play on.
    pub fn forbidden(&self) -> Vec<(Point, Foul)> {
        let applies = self.outcome.is_none() && self.rule.restricts(self.turn());
        if applies { self.board.fouls().collect() } else { Vec::new() }
    }
}
