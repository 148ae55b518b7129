//! This module defines colours and the ways of mixing them.

use std::fmt;

/// A colour holds red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colour(pub [u8; 4]);

const BLACK: Colour = Colour([0, 0, 0, 255]);
const WHITE: Colour = Colour([255; 4]);

impl Colour {
    /// Reads `#rrggbb` or `#rrggbbaa`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').filter(|it| matches!(it.len(), 6 | 8) && !it.starts_with('+'))?;
        let number = u32::from_str_radix(digits, 16).ok()?;
        Some(Self(if digits.len() == 6 { number << 8 | 255 } else { number }.to_be_bytes()))
    }

    fn map(self, change: impl Fn(usize, f32) -> f32) -> Self {
        let channel = |index: usize| change(index, self.0[index].into()).round() as u8;
        Self([channel(0), channel(1), channel(2), self.0[3]])
    }

    /// Mixes in a share of another colour, and keeps this colour's opacity.
    pub fn towards(self, other: Self, share: f32) -> Self {
        self.map(|index, own| own + (f32::from(other.0[index]) - own) * share)
    }

    /// The lightness runs from 0 to 1.
    pub(super) fn lightness(self) -> f32 {
        self.0.into_iter().zip([0.3, 0.59, 0.11]).map(|(channel, weight)| weight * f32::from(channel)).sum::<f32>()
            / 255.0
    }

    /// Returns this colour, made as much lighter or darker as `shade` is than `main`.
    pub fn shaded_like(self, shade: Self, main: Self) -> Self {
        let shade_lightness = shade.lightness();
        let main_lightness = main.lightness();
        let (end, room) =
            if shade_lightness < main_lightness { (BLACK, main_lightness) } else { (WHITE, 1.0 - main_lightness) };
        let [red, green, blue, _] = self.towards(end, (shade_lightness - main_lightness).abs() / room.max(0.01)).0;
        Self([red, green, blue, shade.0[3]])
    }

    /// Returns the same hue, purer and as bright as it can be.
    pub(super) fn glowing(self) -> Self {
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
