//! Why a game file is refused, and what its reader is told if it is not read exactly as it stands.

use crate::{Foul, Point, Refusal, Rule};

/// What is wrong with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    #[error("that is not a move")]
    Unreadable,
    #[error("passing is not allowed")]
    Pass,
    #[error("stones can be set up only before the first move")]
    LateSetUp,
    #[error(transparent)]
    Refused(#[from] Refusal),
}

/// These formats are recognised, but [`super::read`] does not read them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OtherFormat {
    #[error("it is a RenjuNet database, whose terms keep its games out of anything that syncs")]
    RenjuNet,
    #[error("it is a compressed archive, which must be unpacked first")]
    Archive,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("the file is larger than the limit of 1 MiB")]
    TooLarge,
    #[error("there are no moves in it")]
    Empty,
    #[error("move {number} ({text}): {flaw}")]
    Move { number: usize, text: String, flaw: MoveError },
    #[error("the board is {0}, and only square boards of 9 to 20 lines are played")]
    Size(String),
    #[error("it is a record of another game, {0}")]
    OtherGame(String),
    #[error(transparent)]
    OtherFormat(OtherFormat),
    #[error("its rule \"{0}\" is not known to be freestyle, exactly five or Renju")]
    UnknownRule(String),
    #[error("it holds more than one game")]
    SeveralGames,
    #[error("its set-up stones are no position that alternating moves lead to")]
    Setup,
    #[error("its set-up stone \"{0}\" is not on the board")]
    SetUpPoint(String),
    #[error("line {line}: the file is broken or cut short there")]
    Syntax { line: usize },
    #[error("line {line}: a backslash hides the end of a value; the file may need a CA property for its encoding")]
    HiddenBracket { line: usize },
    #[error("the file is larger than the limit of 8 MiB")]
    StudyTooLarge,
    #[error("it has more than the limit of 100,000 moves and marks")]
    TooManyMoves,
    #[error("the file is cut short")]
    CutShort,
    #[error("the stated result is not what the moves come to")]
    Result,
    #[error("the stated opening does not lead to the moves")]
    Opening,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Warning {
    #[error("its rule \"{stated}\" is none of the three, so it was read as {}", used.id())]
    RuleAssumed { stated: String, used: Rule },
    #[error("it has variations, and only the main line was read")]
    Variations,
    #[error("its comments and labels were left out")]
    Comments,
    #[error("{count} variation(s) with an illegal move were cut short, the first at move {number} ({text}): {flaw}")]
    IllegalMoves { count: usize, number: usize, text: String, flaw: MoveError },
    #[error("Black's last move, {point}, is a forbidden {foul}, so the game ends before it and White wins")]
    LostByFoul { point: Point, foul: Foul },
    #[error("its stated result is not what the moves come to, and was left out")]
    OtherResult,
    #[error("\"{0}\" was not understood, and was left out")]
    Unread(String),
    #[error("a player's name is not valid text in the file's encoding")]
    DamagedName,
}
