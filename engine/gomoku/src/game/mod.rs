//! A game: whose turn it is, which moves are legal, and how it ends.

mod opening_steps;

use serde::{Deserialize, Serialize};

use super::opening::{OpeningRule, Progress};
use super::{Board, Foul, Point, Refusal, Rule, Size, Stone};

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
/// use tessera_gomoku::{Game, Refusal, Rule, Stone};
/// let mut game = Game::new(Rule::Freestyle);
/// assert_eq!(game.place(Stone::White, 7, 7), Err(Refusal::OutOfTurn));
/// assert_eq!(game.place(Stone::Black, 7, 7), Ok(()));
/// assert_eq!(game.play(game.size().centre()), Err(Refusal::Occupied));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Game {
    rule: Rule,
    board: Box<Board>,
    moves: Vec<Point>,
    opening: Progress,
    /// Only a game from a set-up position can begin with White.
    is_white_first: bool,
    outcome: Option<Outcome>,
}

impl Game {
    /// Begins a game on the standard board.
    pub fn new(rule: Rule) -> Self {
        Self::on_board(rule, Size::STANDARD)
    }

    pub fn on_board(rule: Rule, size: Size) -> Self {
        Self { rule, board: Box::new(Board::new(size)), ..Self::default() }
    }

    /// Begins a game that opens by an opening rule.
    pub fn opened_by(opening: OpeningRule, rule: Rule, size: Size) -> Self {
        Self { opening: Progress::new(opening), ..Self::on_board(rule, size) }
    }

    /// Begins a game at any arrangement of stones.
    pub fn set_up(rule: Rule, board: Board, turn: Stone) -> Self {
        let winner = board.stones().find(|&(point, stone)| board.makes_five(rule, point, stone)).map(|it| it.1);
        let mut game = Self { rule, board: Box::new(board), is_white_first: turn == Stone::White, ..Self::default() };
        let is_full = game.legal_moves().next().is_none();
        game.outcome = winner.map(Outcome::Five).or(is_full.then_some(Outcome::Full));
        game
    }

    /// Returns the stones that were on the board before the first move.
    pub fn set_up_stones(&self) -> impl Iterator<Item = (Point, Stone)> {
        self.board.stones().filter(|(point, _)| !self.moves.contains(point))
    }

    /// Whether the game began in any other way than with Black to move on an empty board.
    pub fn is_set_up(&self) -> bool {
        self.is_white_first || self.board.stones().count() > self.moves.len()
    }

    /// Returns the colour of the move that has `ply` moves before it.
    pub fn colour_at(&self, ply: usize) -> Stone {
        Stone::after(ply + usize::from(self.is_white_first))
    }

    /// Begins another game with the same rules and board.
    pub fn restarted(&self) -> Self {
        Self::opened_by(self.opening.rule, self.rule, self.size())
    }

    pub fn size(&self) -> Size {
        self.board.size()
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

    /// Returns the colour of the next stone.
    pub fn turn(&self) -> Stone {
        self.colour_at(self.moves.len())
    }

    /// Returns the colour of the player who acts next. Only in an opening can it differ from [`Self::turn`].
    pub fn actor(&self) -> Stone {
        self.opening.actor().unwrap_or(self.turn())
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Whether the player to move may play there.
    pub fn check(&self, point: Point) -> Result<(), Refusal> {
        if self.outcome.is_some() {
            Err(Refusal::Over)
        } else if !self.size().contains(point) {
            Err(Refusal::OffBoard)
        } else if self.board.get(point).is_some() {
            Err(Refusal::Occupied)
        } else if self.opening.stage().is_some() {
            // An opening has too few stones for a forbidden move.
            self.opening.check(point, &self.moves, self.size())
        } else if self.rule.restricts(self.turn()) {
            self.board.foul(point).map_or(Ok(()), |foul| Err(Refusal::Forbidden(foul)))
        } else {
            Ok(())
        }
    }

    pub fn legal_moves(&self) -> impl Iterator<Item = Point> {
        self.size().points().filter(|&point| self.check(point).is_ok())
    }

    /// Makes a move for the player who acts next. At some stages of an opening, this offers or keeps a fifth move.
    pub fn play(&mut self, point: Point) -> Result<(), Refusal> {
        self.check(point)?;
        if !self.opening.take_point(point) {
            return Ok(());
        }
        let stone = self.turn();
        self.board.set(point, Some(stone));
        self.moves.push(point);
        if self.board.makes_five(self.rule, point, stone) {
            self.outcome = Some(Outcome::Five(stone));
        } else if self.opening.stage().is_none() && self.legal_moves().next().is_none() {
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
        self.play(self.size().point(column, row).ok_or(Refusal::OffBoard)?)
    }

    /// Ends the game away from the board, as by resignation. An ending on the board cannot be claimed.
    pub fn concede(&mut self, outcome: Outcome) -> Result<(), Refusal> {
        if self.outcome.is_some() {
            return Err(Refusal::Over);
        }
        self.outcome = Some(outcome).filter(|outcome| !outcome.is_on_board());
        Ok(())
    }

    /// Returns the game as it was after the given number of moves, without any resignation or opening rule.
    pub fn after(&self, moves: usize) -> Self {
        let mut game = Self { opening: Progress::default(), ..self.clone() };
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
