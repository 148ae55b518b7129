//! Each built-in style is a way of colouring the same drawings.

use super::colour::Colour;

const SOOT: Colour = Colour([0x2b, 0x26, 0x22, 255]);
const RICE_PAPER: Colour = Colour([0xfa, 0xf4, 0xe4, 255]);
const VERMILION: Colour = Colour([0xd0, 0x43, 0x2e, 255]);
const NIGHT: Colour = Colour([0x08, 0x04, 0x1a, 255]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// This style has flat colours.
    #[default]
    Storybook,
    /// This style has brush lines and washes on paper, with the red of a seal.
    Ink,
    /// This style has bright outlines on a dark ground.
    Neon,
}

impl Style {
    pub const ALL: [Self; 3] = [Self::Storybook, Self::Ink, Self::Neon];

    pub fn id(self) -> &'static str {
        ["storybook", "ink", "neon"][self as usize]
    }

    pub fn named(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|style| style.id() == id)
    }

    /// Converts a colour of the built-in drawings to this style. It is not meant for colours that the player has
    /// chosen.
    pub fn tone(self, colour: Colour) -> Colour {
        let [red, _, blue, _] = colour.0;
        match self {
            Self::Ink if red > 210 && blue < 140 && red - blue > 80 => colour.towards(VERMILION, 1.0),
            Self::Ink => {
                colour.towards(SOOT.towards(RICE_PAPER, (1.5 * colour.lightness() - 0.2).clamp(0.0, 1.0).sqrt()), 1.0)
            }
            _ => colour,
        }
    }

    /// Returns the colour that fills a shape of the given colour.
    pub fn fill(self, colour: Colour) -> Colour {
        if self == Self::Neon { colour.glowing().towards(NIGHT, 0.86) } else { colour }
    }

    pub fn line(self, colour: Colour) -> Colour {
        if self == Self::Neon { colour.glowing() } else { colour }
    }

    /// Returns the colour of the outline around a shape of the given colour, if this style draws outlines.
    pub fn edge(self, colour: Colour) -> Option<Colour> {
        match self {
            Self::Storybook => None,
            Self::Ink => Some(colour.towards(SOOT, 0.85)),
            Self::Neon => Some(colour.glowing()),
        }
    }
}
