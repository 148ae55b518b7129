//! Colours, and the built-in styles, each of which is a way of colouring the same drawings.

use std::fmt;

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colour(pub [u8; 4]);

const BLACK: Colour = Colour([0, 0, 0, 255]);
const WHITE: Colour = Colour([255; 4]);
const SOOT: Colour = Colour([0x2b, 0x26, 0x22, 255]);
const RICE_PAPER: Colour = Colour([0xfa, 0xf4, 0xe4, 255]);
const VERMILION: Colour = Colour([0xd0, 0x43, 0x2e, 255]);
const NIGHT: Colour = Colour([0x08, 0x04, 0x1a, 255]);

impl Colour {
    /// `#rrggbb` or `#rrggbbaa`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').filter(|it| matches!(it.len(), 6 | 8) && !it.starts_with('+'))?;
        let number = u32::from_str_radix(digits, 16).ok()?;
        Some(Self(if digits.len() == 6 { number << 8 | 255 } else { number }.to_be_bytes()))
    }

    fn map(self, change: impl Fn(usize, f32) -> f32) -> Self {
        let channel = |index: usize| change(index, self.0[index].into()).round() as u8;
        Self([channel(0), channel(1), channel(2), self.0[3]])
    }

    /// Goes a share of the way to another, and keeps its opacity.
    pub fn towards(self, other: Self, share: f32) -> Self {
        self.map(|index, own| own + (f32::from(other.0[index]) - own) * share)
    }

    /// From 0 to 1.
    fn lightness(self) -> f32 {
        self.0.into_iter().zip([0.3, 0.59, 0.11]).map(|(channel, weight)| weight * f32::from(channel)).sum::<f32>()
            / 255.0
    }

    /// This colour, as much lighter or darker as `shade` is than `main`.
    pub fn shaded_like(self, shade: Self, main: Self) -> Self {
        let (shade_is, main_is) = (shade.lightness(), main.lightness());
        let (end, room) = if shade_is < main_is { (BLACK, main_is) } else { (WHITE, 1.0 - main_is) };
        let [red, green, blue, _] = self.towards(end, (shade_is - main_is).abs() / room.max(0.01)).0;
        Self([red, green, blue, shade.0[3]])
    }

    /// The same hue, as bright as it can be, and purer.
    fn glowing(self) -> Self {
        let (least, most) =
            self.0[..3].iter().fold((255.0f32, 0.0f32), |(a, b), &it| (a.min(it.into()), b.max(it.into())));
        let taken = least * ((most - least) / 48.0).min(0.85);
        self.map(|_, own| 255.0 * (own - taken + 1.0) / (most - taken + 1.0))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let number = u32::from_be_bytes(self.0);
        if self.0[3] == 255 { write!(out, "#{:06x}", number >> 8) } else { write!(out, "#{number:08x}") }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// Flat colours.
    #[default]
    Storybook,
    /// Brush lines and washes on paper, with a seal's red.
    Ink,
    /// Bright outlines in the dark.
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

    /// What becomes of a colour of the drawings. One that the player has chosen stays as it is.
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

    /// The inside of a shape of some colour.
    pub fn fill(self, colour: Colour) -> Colour {
        if self == Self::Neon { colour.glowing().towards(NIGHT, 0.86) } else { colour }
    }

    pub fn line(self, colour: Colour) -> Colour {
        if self == Self::Neon { colour.glowing() } else { colour }
    }

    /// The outline of a shape of some colour.
    pub fn edge(self, colour: Colour) -> Option<Colour> {
        match self {
            Self::Storybook => None,
            Self::Ink => Some(colour.towards(SOOT, 0.85)),
            Self::Neon => Some(colour.glowing()),
        }
    }
}
