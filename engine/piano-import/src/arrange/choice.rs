//! A choice holds what the player decides about an arrangement.

use serde::{Deserialize, Serialize};

/// A part says what a track is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Off,
    /// The track's notes are split between the hands.
    Both,
    Right,
    Left,
}

impl Part {
    pub const ALL: [Self; 4] = [Self::Off, Self::Both, Self::Right, Self::Left];
}

/// The depth says how much of the music is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    Easy,
    Normal,
    Full,
}

impl Depth {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Full];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Keyboard {
    Phone,
    Computer,
    Keys25,
    Keys49,
    Keys61,
    Keys88,
}

impl Keyboard {
    pub const ALL: [Self; 6] = [Self::Phone, Self::Computer, Self::Keys25, Self::Keys49, Self::Keys61, Self::Keys88];
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    /// There is one part for each track.
    pub parts: Vec<Part>,
    pub depth: Depth,
    pub keyboard: Keyboard,
    /// The key signature has from -7 to 7 sharps. Flats count as negative.
    pub sharps: i32,
}
