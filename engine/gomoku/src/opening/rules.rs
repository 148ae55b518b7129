//! The stages of each opening rule.

use serde::{Deserialize, Serialize};

use super::Choice;
use crate::Stone::{self, Black, White};
use crate::{Point, Rule, Size};

/// Yamaguchi's rule sets no limit, but no opening is even with more fifth moves than this.
const MOST_YAMAGUCHI_OFFERS: u8 = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OpeningRule {
    #[default]
    Free,
    Swap,
    Swap2,
    Pro,
    LongPro,
    Rif,
    Yamaguchi,
    Soosyrv8,
    Taraguchi10,
}

/// Where a stone may go. A number is the side of a square around the centre, in points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    Anywhere,
    Inside(i32),
    Outside(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The player places the next stone, whichever its colour is.
    Place(Area),
    /// The player takes a colour, or makes the other choice if there is one.
    ChooseColour(Option<Choice>),
    /// The player names the number of fifth moves, from one to this.
    NameNumber(u8),
    /// Black offers fifth moves, of which no two are symmetric.
    Offer,
    /// White keeps one of the offered moves.
    Keep,
}

/// Each stage comes with the colour whose holder acts in it.
pub(super) type Stages = &'static [(Stone, Stage)];

const ANYWHERE: Stage = Stage::Place(Area::Anywhere);
const CENTRE: Stage = inside(1);
const COLOUR: Stage = Stage::ChooseColour(None);

const fn inside(side: i32) -> Stage {
    Stage::Place(Area::Inside(side))
}

impl Area {
    pub fn contains(self, point: Point, size: Size) -> bool {
        let is_inside = |side: i32| point.distance(size.centre()) <= side / 2;
        match self {
            Self::Anywhere => true,
            Self::Inside(side) => is_inside(side),
            Self::Outside(side) => !is_inside(side),
        }
    }
}

impl Stage {
    /// Lists what a player can choose at this stage. The list is empty if the stage asks for a point.
    pub fn choices(self) -> Vec<Choice> {
        match self {
            Self::ChooseColour(other) => Stone::BOTH.map(Choice::Colour).into_iter().chain(other).collect(),
            Self::NameNumber(most) => (1..=most).map(Choice::Number).collect(),
            Self::Place(_) | Self::Offer | Self::Keep => Vec::new(),
        }
    }
}

impl Choice {
    /// Returns the stages that replace the remaining ones after this choice.
    pub(super) fn other_stages(self) -> Option<Stages> {
        match self {
            Self::AddTwo => Some(&[(White, ANYWHERE), (White, ANYWHERE), (Black, COLOUR)]),
            Self::OfferTen => Some(&[(Black, Stage::Offer), (White, Stage::Keep)]),
            Self::Colour(_) | Self::Number(_) => None,
        }
    }
}

impl OpeningRule {
    pub const ALL: [Self; 9] = {
        use OpeningRule::*;
        [Free, Swap, Swap2, Pro, LongPro, Rif, Yamaguchi, Soosyrv8, Taraguchi10]
    };

    pub fn id(self) -> &'static str {
        ["free", "swap", "swap2", "pro", "longpro", "rif", "yamaguchi", "soosyrv8", "taraguchi10"][self as usize]
    }

    pub fn named(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.id() == id)
    }

    /// Lists the opening rules that are played with a rule set. The free opening comes first.
    pub fn usual_with(rule: Rule) -> &'static [Self] {
        match rule {
            Rule::Renju => &[Self::Free, Self::Rif, Self::Yamaguchi, Self::Soosyrv8, Self::Taraguchi10],
            Rule::Freestyle | Rule::Exact => &[Self::Free, Self::Swap, Self::Swap2, Self::Pro, Self::LongPro],
        }
    }

    pub fn lets_colours_change(self) -> bool {
        self.stages().iter().any(|(_, stage)| matches!(stage, Stage::ChooseColour(_)))
    }

    pub(super) fn stages(self) -> Stages {
        const SQUARE_3: Stage = inside(3);
        const SQUARE_5: Stage = inside(5);
        const SQUARE_7: Stage = inside(7);
        const SQUARE_9: Stage = inside(9);
        match self {
            Self::Free => &[],
            Self::Swap => &[(Black, ANYWHERE), (Black, ANYWHERE), (Black, ANYWHERE), (White, COLOUR)],
            Self::Swap2 => &[
                (Black, ANYWHERE),
                (Black, ANYWHERE),
                (Black, ANYWHERE),
                (White, Stage::ChooseColour(Some(Choice::AddTwo))),
            ],
            Self::Pro => &[(Black, CENTRE), (White, ANYWHERE), (Black, Stage::Place(Area::Outside(5)))],
            Self::LongPro => &[(Black, CENTRE), (White, ANYWHERE), (Black, Stage::Place(Area::Outside(7)))],
            Self::Rif => &[
                (Black, CENTRE),
                (Black, SQUARE_3),
                (Black, SQUARE_5),
                (White, COLOUR),
                (White, ANYWHERE),
                (Black, Stage::Offer),
                (White, Stage::Keep),
            ],
            Self::Yamaguchi => &[
                (Black, CENTRE),
                (Black, SQUARE_3),
                (Black, SQUARE_5),
                (Black, Stage::NameNumber(MOST_YAMAGUCHI_OFFERS)),
                (White, COLOUR),
                (White, ANYWHERE),
                (Black, Stage::Offer),
                (White, Stage::Keep),
            ],
            Self::Soosyrv8 => &[
                (Black, CENTRE),
                (Black, SQUARE_3),
                (Black, SQUARE_5),
                (White, COLOUR),
                (White, ANYWHERE),
                (White, Stage::NameNumber(8)),
                (Black, COLOUR),
                (Black, Stage::Offer),
                (White, Stage::Keep),
            ],
            Self::Taraguchi10 => &[
                (Black, CENTRE),
                (White, COLOUR),
                (White, SQUARE_3),
                (Black, COLOUR),
                (Black, SQUARE_5),
                (White, COLOUR),
                (White, SQUARE_7),
                (Black, Stage::ChooseColour(Some(Choice::OfferTen))),
                (Black, SQUARE_9),
                (White, COLOUR),
            ],
        }
    }
}
