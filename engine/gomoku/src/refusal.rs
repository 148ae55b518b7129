//! The reasons for which a game refuses a step.

use crate::Foul;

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
    #[error("the opening rule does not allow this stone there")]
    OutsideArea,
    #[error("the opening rule asks for a choice first")]
    ChoiceAwaited,
    #[error("the opening rule does not offer that choice now")]
    NoSuchChoice,
    #[error("that fifth move, or one that is symmetric to it, has been offered already")]
    OfferedAlready,
    #[error("that is none of the offered fifth moves")]
    NotOffered,
}
