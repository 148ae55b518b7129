//! Why the server has not carried out an act. A refusal is final.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    #[error("there is no player with that name")]
    UnknownUser,
    #[error("that is your own name")]
    Yourself,
    /// A player who is blocked gets this too.
    #[error("that player takes challenges and messages only from friends")]
    NotFriends,
    #[error("there is no such game, challenge or invitation")]
    NotFound,
    #[error("the challenge has been answered or withdrawn")]
    Closed,
    #[error("you have sent too many requests; try again in a few minutes")]
    Throttled,
    #[error("one of you has reached the limit of friends, games or challenges")]
    TooMany,
    #[error("days_per_move is from 1 to 14, or null, and the game is gomoku")]
    InvalidTerms,
    #[error("another move has been played in that position")]
    OtherMove,
    #[error("the game has moved on")]
    MovedOn,
    #[error("it is the other player's turn")]
    OutOfTurn,
    #[error("the rules do not allow that")]
    Illegal,
    #[error("the game is over")]
    GameOver,
    #[error("a chat line has 1 to 500 characters")]
    InvalidLine,
    #[error("a player may write 100 lines in one game")]
    ChatFull,
    #[error("the result is invalid, is larger than 1 MiB, or is not one that can be raced")]
    InvalidRun,
    #[error("the result is from another course, or is a copy of the challenger's")]
    OtherRun,
    #[error("the server, or a proxy before it, takes no request of that size")]
    TooLarge,
    #[error("the server does not know this action")]
    #[serde(other)]
    Unknown,
}
