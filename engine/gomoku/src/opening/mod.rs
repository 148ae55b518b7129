//! Opening rules, which take away the first player's advantage.
//!
//! Each rule is a list of stages, and a [`Step`] completes a stage or a part of one. Colours can change hands, so a stage
//! belongs to whoever has a given colour at that moment. The player who opens has Black at first.

mod names;
mod progress;
mod rules;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Point, Stone};

pub use names::NamedOpening;
pub(crate) use progress::Progress;
pub use rules::{Area, OpeningRule, Stage};

/// What a player decides in an opening, other than a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    /// The player takes this colour, and the opponent gets the other.
    Colour(Stone),
    /// In Swap2, the player adds two stones and lets the opponent choose.
    AddTwo,
    /// In Taraguchi-10, Black offers ten fifth moves, and there are no more swaps.
    OfferTen,
    /// Black will have to offer this many fifth moves.
    Number(u8),
}

/// One thing that a player does. A point is a move, unless the opening is at a stage where it offers a fifth move or
/// keeps one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Point(Point),
    Choice(Choice),
}

const WORDS: [(Choice, &str); 4] = [
    (Choice::Colour(Stone::Black), "black"),
    (Choice::Colour(Stone::White), "white"),
    (Choice::AddTwo, "two"),
    (Choice::OfferTen, "ten"),
];

impl Step {
    /// Reads a step as it is displayed.
    pub fn named(word: &str) -> Option<Self> {
        let choice = WORDS.iter().find(|it| it.1 == word).map(|it| it.0).or(word.parse().ok().map(Choice::Number));
        choice.map(Self::Choice).or(Point::named(word).map(Self::Point))
    }

    pub fn point(self) -> Option<Point> {
        if let Self::Point(point) = self { Some(point) } else { None }
    }
}

impl From<Point> for Step {
    fn from(point: Point) -> Self {
        Self::Point(point)
    }
}

impl From<Choice> for Step {
    fn from(choice: Choice) -> Self {
        Self::Choice(choice)
    }
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Point(point) => point.fmt(out),
            Self::Choice(Choice::Number(number)) => number.fmt(out),
            Self::Choice(choice) => out.write_str(WORDS.iter().find(|it| it.0 == *choice).map_or("", |it| it.1)),
        }
    }
}
