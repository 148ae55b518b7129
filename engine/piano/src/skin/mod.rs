//! How the land looks: a built-in style, and the colours and images that replace parts of it.

mod colour;
mod sprite;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use colour::{Colour, Style};
pub use sprite::{Fitting, ImageError, MAX_FILE_BYTES, MAX_FILE_PIXELS, MAX_FRAMES, Size, Sprite, plain_png, size_of};

/// A part whose colour can be chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tint {
    Sky,
    Horizon,
    Far,
    Middle,
    Near,
    Surface,
    Block,
    Stone,
    Monster,
    Coat,
    Scarf,
    Face,
}

impl Tint {
    pub const ALL: [Self; 12] = {
        use Tint::*;
        [Sky, Horizon, Far, Middle, Near, Surface, Block, Stone, Monster, Coat, Scarf, Face]
    };
    pub const LAYERS: [Self; 3] = [Self::Far, Self::Middle, Self::Near];

    pub fn id(self) -> &'static str {
        ["sky", "horizon", "far", "middle", "near", "surface", "block", "stone", "monster", "coat", "scarf", "face"]
            [self as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Skin {
    pub style: Style,
    pub colours: BTreeMap<Tint, Colour>,
    /// PNG files.
    pub images: BTreeMap<Sprite, Rc<[u8]>>,
}

impl Skin {
    pub fn new(style: Style) -> Self {
        Self { style, ..Self::default() }
    }
}
