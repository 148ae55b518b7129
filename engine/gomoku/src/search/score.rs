//! What a position is worth to the player to move.

/// An estimate is a logarithm of the odds of winning. Wins and losses lie beyond all estimates, and the sooner one
/// comes, the further from zero it is.
pub type Score = i32;

/// At this score, the odds are e to 1.
pub(super) const SCORE_PER_NAT: Score = 200;
pub(super) const MAX_ESTIMATE: Score = 4_000;
/// This is the score of a five on the board. Each ply before the five takes one off.
pub const WIN: Score = 30_000;

pub fn is_win(score: Score) -> bool {
    score > MAX_ESTIMATE * 2
}

pub fn is_decided(score: Score) -> bool {
    is_win(score.abs())
}

/// The share of the point that the player can expect, from 0 to 1.
pub fn expectation(score: Score) -> f32 {
    1.0 / (1.0 + (-score as f32 / SCORE_PER_NAT as f32).exp())
}
