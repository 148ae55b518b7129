//! A skin decides how a level looks. It is a built-in style, with colours and images that replace parts of it.

mod colour;
mod image_file;
mod sprite;
mod style;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use colour::Colour;
pub use image_file::{ImageError, MAX_FILE_BYTES, MAX_FILE_PIXELS, Size, plain_png, size_of};
pub use sprite::{Fitting, MAX_FRAMES, Sprite};
pub use style::Style;

/// A tint is a part of the picture whose colour the player can choose.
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
    /// Each image is a PNG file.
    pub images: BTreeMap<Sprite, Rc<[u8]>>,
}

impl Skin {
    pub fn new(style: Style) -> Self {
        Self { style, ..Self::default() }
    }
}
