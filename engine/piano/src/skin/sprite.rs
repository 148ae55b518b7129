//! A sprite is a slot for one of a skin's images. This module says how large each may be, and how files are fitted into
//! one.

use super::image_file::{ImageError, Size, is_plain_png, size_of};
use crate::Hazard;
use crate::hero::Action;
use crate::terrain::Tile;

pub const MAX_FRAMES: u32 = 8;
/// A block and a frame of the hero are squares with sides of this many pixels.
const CELL_PIXELS: u32 = 128;
const IDS: [&str; 23] = [
    "stand",
    "run",
    "jump",
    "land",
    "stumble",
    "attack",
    "slide",
    "shield",
    "fall",
    "cheer",
    "single",
    "left-cap",
    "middle",
    "right-cap",
    "stone-a",
    "stone-b",
    "monster",
    "beam",
    "volley",
    "boss",
    "far-layer",
    "middle-layer",
    "near-layer",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sprite {
    /// The hero's image is a row of square frames.
    Hero(Action),
    Block(Tile),
    Foe(Hazard),
    Boss,
    /// The background layers are numbered from 0, which is the farthest.
    Layer(usize),
}

/// A fitting says how some files are drawn into one image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fitting {
    pub size: Size,
    /// Each file has a top left corner and a size.
    pub places: Vec<(Size, Size)>,
}
/// Shrinks a size until it fits, keeping its shape. Nothing is enlarged.
fn shrunk_to_fit((width, height): Size, limit: Size) -> Size {
    let scale = (f64::from(limit.0) / f64::from(width)).min(f64::from(limit.1) / f64::from(height)).min(1.0);
    let scaled = |side: u32| ((f64::from(side) * scale).round() as u32).max(1);
    (scaled(width), scaled(height))
}

impl Sprite {
    pub fn all() -> impl Iterator<Item = Self> {
        let hero = Action::ALL.map(Self::Hero);
        let blocks = Tile::ALL.map(Self::Block);
        hero.into_iter()
            .chain(blocks)
            .chain(Hazard::ALL.map(Self::Foe))
            .chain([Self::Boss])
            .chain((0..3).map(Self::Layer))
    }

    /// Returns the sprite's index in [`Self::all`].
    pub fn index(self) -> usize {
        Self::all().position(|it| it == self).unwrap_or(0)
    }

    pub fn id(self) -> &'static str {
        IDS[self.index()]
    }

    pub fn largest(self) -> Size {
        match self {
            Self::Hero(_) => (MAX_FRAMES * CELL_PIXELS, CELL_PIXELS),
            Self::Block(_) | Self::Foe(_) => (CELL_PIXELS, CELL_PIXELS),
            Self::Boss => (2 * CELL_PIXELS, 2 * CELL_PIXELS),
            Self::Layer(_) => (1600, 400),
        }
    }

    /// Tells whether a file may be stored as this sprite. Decoding such a file never makes more pixels than
    /// [`Self::largest`] allows.
    pub fn admits(self, png: &[u8]) -> bool {
        is_plain_png(png) && size_of(png).is_ok_and(|size| shrunk_to_fit(size, self.largest()) == size)
    }

    /// Lays files out as this sprite. The hero takes one file for each frame, or a single file that is a row of
    /// squares. Every other sprite takes only the first file.
    pub fn fit(self, files: &[Size]) -> Result<Fitting, ImageError> {
        let &(width, height) = files.first().ok_or(ImageError::NotAnImage)?;
        let whole = |size| Ok(Fitting { size, places: vec![((0, 0), size)] });
        if !matches!(self, Self::Hero(_)) {
            return whole(shrunk_to_fit((width, height), self.largest()));
        }
        let in_a_row = Some(width / height).filter(|_| files.len() == 1 && width.is_multiple_of(height));
        let frames = in_a_row.unwrap_or(files.len() as u32);
        if frames > MAX_FRAMES {
            return Err(ImageError::TooManyFrames);
        } else if in_a_row.is_some() {
            return whole((frames * height.min(CELL_PIXELS), height.min(CELL_PIXELS)));
        }
        // All frames get the same scale, and each is centred on the bottom edge of its square.
        let longest = files.iter().fold(1, |longest, file| longest.max(file.0).max(file.1));
        let side = longest.min(CELL_PIXELS);
        let scaled = |length: u32| (u64::from(length) * u64::from(side) / u64::from(longest)).max(1) as u32;
        let sizes = files.iter().map(|file| (scaled(file.0), scaled(file.1)));
        let places = sizes.zip(0..).map(|(size, frame)| ((frame * side + (side - size.0) / 2, side - size.1), size));
        Ok(Fitting { size: (frames * side, side), places: places.collect() })
    }
}
