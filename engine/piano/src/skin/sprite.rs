//! The images of a skin: their places, their bounds, and how a file is fitted to one.

use crate::Hazard;
use crate::hero::Action;
use crate::terrain::Tile;

pub const MAX_FILE_BYTES: usize = 32 << 20;
pub const MAX_FRAMES: u32 = 8;
pub const MAX_FILE_PIXELS: u64 = 64_000_000;
/// The side of a frame of the hero, and of a block.
const CELL: u32 = 128;
const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// Anything else is an animation, a colour profile or words about the picture.
const PLAIN_CHUNKS: [&[u8]; 5] = [b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"];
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

/// Width and height, in pixels.
pub type Size = (u32, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sprite {
    /// Square frames in a row.
    Hero(Action),
    Block(Tile),
    Foe(Hazard),
    Boss,
    /// From 0, the farthest.
    Layer(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageError {
    TooManyBytes,
    TooManyPixels,
    NotAnImage,
    TooManyFrames,
}

/// How some files are drawn into one image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fitting {
    pub size: Size,
    /// For each file, its top left corner and its size.
    pub places: Vec<(Size, Size)>,
}

/// From a file's header, so that a huge picture is refused before it is decoded.
pub fn size_of(file: &[u8]) -> Result<Size, ImageError> {
    if file.len() > MAX_FILE_BYTES {
        return Err(ImageError::TooManyBytes);
    }
    let size = imagesize::blob_size(file).map_err(|_| ImageError::NotAnImage)?;
    match (size.width as u64).saturating_mul(size.height as u64) {
        0 => Err(ImageError::NotAnImage),
        1..=MAX_FILE_PIXELS => Ok((size.width as u32, size.height as u32)),
        _ => Err(ImageError::TooManyPixels),
    }
}

/// Each whole chunk of a PNG file, with its length and its checksum. `None` if they do not fill it.
fn chunks(png: &[u8]) -> Option<Vec<&[u8]>> {
    let (mut rest, mut chunks) = (png.strip_prefix(SIGNATURE)?, Vec::new());
    while let Some(&length) = rest.first_chunk() {
        chunks.push(rest.split_off(..(u32::from_be_bytes(length) as usize).checked_add(12)?)?);
    }
    rest.is_empty().then_some(chunks)
}

/// A PNG file with nothing but its pixels.
pub fn plain_png(png: &[u8]) -> Option<Vec<u8>> {
    let plain = chunks(png)?.into_iter().filter(|chunk| PLAIN_CHUNKS.contains(&&chunk[4..8]));
    Some([SIGNATURE].into_iter().chain(plain).collect::<Vec<_>>().concat())
}

/// As large as fits, in the same shape. Nothing is enlarged.
fn within((width, height): Size, room: Size) -> Size {
    let scale = (f64::from(room.0) / f64::from(width)).min(f64::from(room.1) / f64::from(height)).min(1.0);
    let scaled = |side: u32| ((f64::from(side) * scale).round() as u32).max(1);
    (scaled(width), scaled(height))
}

impl Sprite {
    pub fn all() -> impl Iterator<Item = Self> {
        let (hero, blocks) = (Action::ALL.map(Self::Hero), Tile::ALL.map(Self::Block));
        hero.into_iter()
            .chain(blocks)
            .chain(Hazard::ALL.map(Self::Foe))
            .chain([Self::Boss])
            .chain((0..3).map(Self::Layer))
    }

    /// Its place in [`Self::all`].
    pub fn index(self) -> usize {
        Self::all().position(|it| it == self).unwrap_or(0)
    }

    pub fn id(self) -> &'static str {
        IDS[self.index()]
    }

    pub fn largest(self) -> Size {
        match self {
            Self::Hero(_) => (MAX_FRAMES * CELL, CELL),
            Self::Block(_) | Self::Foe(_) => (CELL, CELL),
            Self::Boss => (2 * CELL, 2 * CELL),
            Self::Layer(_) => (1600, 400),
        }
    }

    /// Whether a file may be stored here. A browser that decodes it then makes no more pixels than the bounds allow.
    pub fn admits(self, png: &[u8]) -> bool {
        let (Some(chunks), Ok((width, height))) = (chunks(png), size_of(png)) else { return false };
        let names: Vec<&[u8]> = chunks.iter().map(|chunk| &chunk[4..8]).collect();
        let is_plain = matches!(&names[..], [b"IHDR", .., b"IDAT", b"IEND"])
            && names[1..].iter().all(|name| PLAIN_CHUNKS[1..].contains(name));
        is_plain && within((width, height), self.largest()) == (width, height)
    }

    /// The hero takes a file for each frame, or one file that is a row of squares. Any other takes the first file.
    pub fn fit(self, files: &[Size]) -> Result<Fitting, ImageError> {
        let &(width, height) = files.first().ok_or(ImageError::NotAnImage)?;
        let whole = |size| Ok(Fitting { size, places: vec![((0, 0), size)] });
        if !matches!(self, Self::Hero(_)) {
            return whole(within((width, height), self.largest()));
        }
        let in_a_row = Some(width / height).filter(|_| files.len() == 1 && width.is_multiple_of(height));
        let frames = in_a_row.unwrap_or(files.len() as u32);
        if frames > MAX_FRAMES {
            return Err(ImageError::TooManyFrames);
        } else if in_a_row.is_some() {
            return whole((frames * height.min(CELL), height.min(CELL)));
        }
        // All frames get one scale, and stand on the middle of their squares' feet.
        let longest = files.iter().fold(1, |longest, file| longest.max(file.0).max(file.1));
        let side = longest.min(CELL);
        let scaled = |length: u32| (u64::from(length) * u64::from(side) / u64::from(longest)).max(1) as u32;
        let sizes = files.iter().map(|file| (scaled(file.0), scaled(file.1)));
        let places = sizes.zip(0..).map(|(size, frame)| ((frame * side + (side - size.0) / 2, side - size.1), size));
        Ok(Fitting { size: (frames * side, side), places: places.collect() })
    }
}
